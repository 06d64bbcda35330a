"""Measures a model against labelled text."""

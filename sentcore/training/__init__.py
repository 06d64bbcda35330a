"""Builds the models that ship. Only this package imports torch."""

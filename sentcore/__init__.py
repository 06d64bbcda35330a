"""Sentence- and entity-level sentiment for whole corpora."""

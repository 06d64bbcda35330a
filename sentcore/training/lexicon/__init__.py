"""Learns the lexicon: a classifier over WordNet's words and glosses, trained on public word lists."""

from sentcore.training.lexicon.learn import build

__all__ = ["build"]

"""Fine-tunes the teacher of reviews: a larger one, which also learns which words name an aspect."""

import random
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sentcore.corpora import catalog
from sentcore.corpora.example import Example
from sentcore.document import Ints
from sentcore.segmenting import segment
from sentcore.training.lessons import ASPECT, aspect_tags, document_words, polarity_weights
from sentcore.training.schedule import draw
from sentcore.training.sentiment_teacher import sentiment_loss
from sentcore.training.teacher import LARGE, Exercise, fine_tune, span_means

# Sentences drawn from each set. A quota above a set's size goes round it again.
QUOTAS = {
    "laptops": 8000, "restaurants": 4000, "written-aspects": 3000, "mams": 3000, "huliu": 1000,
    "opener": 700, "dynasent-1": 3100, "written": 5000,
}  # fmt: skip
# The sets that mark every aspect, so that an unmarked word is none.
EXHAUSTIVE = ("laptops", "restaurants", "written-aspects")
ASPECT_WEIGHT = 0.15  # of a word, beside a target's 1


def _loss(example: Example, weights: Tensor, tagged: Ints | None, logits: Tensor, offsets: Tensor) -> Tensor:
    """`tagged` has a row for each word: its start, end and aspect tag."""
    loss = sentiment_loss(example, weights, logits, offsets)
    if tagged is not None:
        spans = torch.from_numpy(tagged)
        by_word = span_means(logits.unflatten(-1, (-1, 3))[:, ASPECT], offsets, spans)
        loss = loss + ASPECT_WEIGHT * functional.cross_entropy(by_word, spans[:, 2], reduction="sum")
    return loss


def _exercises(pool: list[Example], exhaustive: bool) -> list[Exercise]:
    words, weights = segment([e.text for e in pool]), torch.from_numpy(polarity_weights(pool))
    exercises = []
    for document, example in enumerate(pool):
        own = document_words(words, document)
        start, end = words.start[own], words.end[own]
        tagged = np.column_stack((start, end, aspect_tags(example, start, end))) if exhaustive else None
        if exhaustive or example.polarity is not None or example.targets:
            exercises.append(Exercise(example.text, partial(_loss, example, weights, tagged)))
    return exercises


def train(data: Path, checkpoint: Path) -> None:
    rng, drawn = random.Random(0), list[Exercise]()
    for name, quota in QUOTAS.items():
        pool = _exercises(catalog.load(data, name, "train"), name in EXHAUSTIVE)
        drawn += draw(pool, quota, rng)
    fine_tune(LARGE, 12, [drawn], checkpoint, rng)

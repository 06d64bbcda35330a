"""Fine-tunes the teacher of sentiment, with a sentence, a phrase and a target head on every piece."""

import random
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from sentcore.corpora import catalog
from sentcore.corpora.example import Example, Labelled
from sentcore.training.lessons import PHRASE, SENTENCE, TARGET, polarity_weights
from sentcore.training.schedule import draw
from sentcore.training.teacher import BASE, Exercise, fine_tune, span_means

# Sentences drawn from each set. A quota above a set's size goes round it again.
QUOTAS = {
    "sst": 5000, "dynasent-1": 6200, "dynasent-2": 1260, "tweeteval": 3200, "nyt": 5500, "vader-tweets": 1500,
    "pros-cons": 300, "restaurants": 4000, "laptops": 4000, "mams": 4300, "newsmtsc-rw": 8500,
    "sentfin": 9000, "dong": 800, "opener": 700, "huliu": 1000, "written": 9000,
}  # fmt: skip


def sentiment_loss(example: Example, weights: Tensor, logits: Tensor, offsets: Tensor) -> Tensor:
    whole = () if example.polarity is None else (Labelled(0, len(example.text), example.polarity),)
    logits, total = logits.unflatten(-1, (-1, 3)), logits.new_zeros(())
    for head, labelled in ((SENTENCE, whole), (PHRASE, example.phrases), (TARGET, example.targets)):
        if labelled:
            spans = torch.tensor(labelled)
            losses = nn.functional.cross_entropy(
                span_means(logits[:, head], offsets, spans), spans[:, 2], reduction="none"
            )
            if head == PHRASE:
                total = total + losses.mean()
            else:
                total = total + (losses * weights[spans[:, 2]]).sum() / len(spans) ** 0.5
    return total


def train(data: Path, checkpoint: Path) -> None:
    rng, exercises = random.Random(0), []
    for name, quota in QUOTAS.items():
        pool = [e for e in catalog.load(data, name, "train") if e.polarity is not None or e.targets]
        weights = torch.from_numpy(polarity_weights(pool))
        drawn = draw(pool, quota, rng)
        exercises += [Exercise(e.text, partial(sentiment_loss, e, weights)) for e in drawn]
    fine_tune(BASE, 9, [exercises], checkpoint, rng)

"""Prunes MiniLM to size while it learns syntax, names and sentiment from the labelled sets.

It reads neither the lexicon nor the teachers, so a change to those repeats only the second stage.
"""

import random
from pathlib import Path

import torch

from sentcore.corpora import catalog, treebanks
from sentcore.polarity import NTR
from sentcore.training import lessons, network
from sentcore.training.fitting import fit
from sentcore.training.lessons import Lesson
from sentcore.training.schedule import draw

BUDGET = 5800  # as `pruning.cost`; MiniLM has 14,700. The second stage's last round goes further.
# The share of each set in one pass.
SYNTAX_SHARES = {"ewt": 1.0, "gum": 0.75, "tweets": 0.2, "wikigold": 0.6}
SENTIMENT_SHARES = {
    "sst": 0.5, "dynasent-1": 0.5, "dynasent-2": 0.5, "tweeteval": 0.5, "nyt": 0.5, "vader-tweets": 0.5,
    "pros-cons": 0.08, "restaurants": 0.5, "laptops": 0.5, "mams": 0.5, "newsmtsc-rw": 0.5, "sentfin": 0.5,
    "dong": 0.15, "opener": 0.5, "huliu": 0.5,
}  # fmt: skip


def lemma_rules(data: Path) -> list[str]:
    return lessons.lemma_rules(
        treebanks.ewt(data, "train") + treebanks.gum(data, "train"), network.LEMMA_RULES
    )


def syntax_lessons(data: Path) -> dict[str, list[Lesson]]:
    rules = lemma_rules(data)
    sets = {
        "ewt": treebanks.ewt(data, "train"),
        "gum": treebanks.gum(data, "train"),
        "tweets": treebanks.tweets_with_names(data),
        "wikigold": treebanks.wikigold(data),
    }
    return {name: lessons.from_annotated(sentences, rules) for name, sentences in sets.items()}


def deal(sets: list[tuple[list[Lesson], float]], passes: int, rng: random.Random) -> list[list[Lesson]]:
    """Each pass takes its share of each set, going on from where the last pass stopped."""
    dealt: list[list[Lesson]] = [[] for _ in range(passes)]
    for pool, share in sets:
        size = int(share * len(pool))
        drawn = draw(pool, passes * size, rng)
        for number, hand in enumerate(dealt):
            hand += drawn[number * size : (number + 1) * size]
    return dealt


def train(data: Path, checkpoint: Path) -> None:
    torch.manual_seed(0)
    sentiment = [
        (lessons.from_examples(catalog.load(data, n, "train")), s) for n, s in SENTIMENT_SHARES.items()
    ]
    syntax = [(pool, SYNTAX_SHARES[name]) for name, pool in syntax_lessons(data).items()]
    passes = deal(syntax + sentiment, 3, random.Random(0))
    pruned = network.pretrained()
    pruned.valences.requires_grad_(False)
    fit(pruned, passes, lambda form: NTR, checkpoint, peak_rate=3e-4, budget=BUDGET)

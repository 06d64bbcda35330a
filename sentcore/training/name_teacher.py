"""Fine-tunes the teacher of names. The sets disagree on what a name is, so Universal NER comes last."""

import random
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from sentcore.corpora import treebanks
from sentcore.corpora.example import detokenize
from sentcore.corpora.treebanks import Annotated
from sentcore.document import NAME_TAGS
from sentcore.training.augment import case_change
from sentcore.training.teacher import BASE, Exercise, fine_tune, span_means

# The share of each set in each pass. Sentences that have neither a name nor a capital inside give fewer.
PASSES = (
    {"uner": 1.0, "gum": 0.6, "tweets": 0.3, "wikigold": 1.0},
    {"uner": 1.0, "gum": 0.15, "tweets": 0.1, "wikigold": 0.4},
    {"uner": 1.0},
)
PLAIN_SHARE = 0.15


def _loss(spans: Tensor, tags: Tensor, logits: Tensor, offsets: Tensor) -> Tensor:
    return 0.2 * functional.cross_entropy(span_means(logits, offsets, spans), tags, reduction="sum")


def _is_plain(sentence: Annotated) -> bool:
    return not any(sentence.names or ()) and not any(form.istitle() for form in sentence.forms[1:])


def train(data: Path, checkpoint: Path) -> None:
    rng = random.Random(0)
    sets = {
        "uner": treebanks.uner(data, "train"),
        "gum": treebanks.gum(data, "train"),
        "tweets": treebanks.tweets_with_names(data),
        "wikigold": treebanks.wikigold(data),
    }
    passes: list[list[Exercise]] = [[] for _ in PASSES]
    for exercises, shares in zip(passes, PASSES, strict=True):
        for name, share in shares.items():
            for sentence in sets[name]:
                if rng.random() < share * (PLAIN_SHARE if _is_plain(sentence) else 1):
                    text, spans = detokenize(list(map(case_change(rng), sentence.forms)))
                    loss = partial(_loss, torch.tensor(spans), torch.tensor(sentence.names))
                    exercises.append(Exercise(text, loss))
    fine_tune(BASE, len(NAME_TAGS), passes, checkpoint, rng)

"""The peer's accuracy on the sentiment test sets. Usage: peer_accuracy.py DATA MODEL"""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from peer import load, score

from sentcore.corpora.example import Example
from sentcore.evaluation.accuracy import Outcomes
from sentcore.evaluation.scorecard import sentiment
from sentcore.polarity import NEG, NTR, POS

THRESHOLD = 0.05  # VADER's own


def polarity_of(value: float) -> int:
    return POS if value >= THRESHOLD else NEG if value <= -THRESHOLD else NTR


def answer(model: str, examples: list[Example]) -> Outcomes:
    """A target gets its sentence's score, whether or not the peer finds a mention there."""
    vader = load(model)[1]
    pairs = [
        (e.polarity, vader.polarity_scores(e.text)["compound"]) for e in examples if e.polarity is not None
    ]
    sentences = defaultdict(list)
    for text, kind, _, end, _, _, value in score(model, ((e.text, e.text) for e in examples if e.targets)):
        if kind == "sentence":
            sentences[text].append((end, value))
    for example in examples:
        for target in example.targets:
            pairs.append(
                (target.polarity, next(v for end, v in sentences[example.text] if end > target.start))
            )
    answers = [polarity_of(value) for _, value in pairs]
    return Outcomes(np.array([gold for gold, _ in pairs]), np.eye(3)[answers])


if __name__ == "__main__":
    print(*sentiment(Path(sys.argv[1]), partial(answer, sys.argv[2])), sep="\n")

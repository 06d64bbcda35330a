"""How well a model's answers agree with gold polarities."""

from typing import NamedTuple

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.corpora.example import Example
from sentcore.document import Floats, Ints, calls
from sentcore.evaluation.matching import answers, match_targets, match_texts
from sentcore.results import Analysis

CALIBRATION_BINS = 15


class Outcomes(NamedTuple):
    """Every array is by label: those of whole texts first, then those of targets."""

    gold: Ints
    probabilities: Floats

    @property
    def confusion(self) -> Ints:
        """Counts by gold and answered polarity."""
        return np.bincount(3 * self.gold + self.probabilities.argmax(1), minlength=9).reshape(3, 3)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / len(self.gold))

    @property
    def macro_f1(self) -> float:
        """Over the polarities that the gold labels use."""
        counts = self.confusion
        used = counts.sum(1) > 0
        return float((2 * counts.diagonal()[used] / (counts.sum(0) + counts.sum(1))[used]).mean())

    @property
    def calibration_error(self) -> float:
        """The mean gap between the answer's probability and how often such answers are right."""
        confidence = self.probabilities.max(1)
        gap = confidence - (self.probabilities.argmax(1) == self.gold)
        return float(np.abs(np.bincount((confidence * CALIBRATION_BINS).astype(int), gap)).sum() / len(gap))


def pooled(parts: list[Outcomes]) -> Outcomes:
    return Outcomes(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _by_kind(analysis: Analysis, examples: list[Example]) -> list[Outcomes]:
    return [
        Outcomes(matches.gold, answers(matches, probabilities))
        for matches, probabilities in (
            (match_texts(examples), analysis.document_probabilities),
            (match_targets(analysis, examples), analysis.mention_probabilities),
        )
    ]


def outcomes(analysis: Analysis, examples: list[Example]) -> Outcomes:
    return pooled(_by_kind(analysis, examples))


def measure(analyzer: Analyzer, examples: list[Example]) -> Outcomes:
    """From raw text, as users get it."""
    texts = [example.text for example in examples]
    parts = [_by_kind(analyzer.analyze(texts[part]), examples[part]) for part in calls(texts)]
    return pooled([part[kind] for kind in range(2) for part in parts])

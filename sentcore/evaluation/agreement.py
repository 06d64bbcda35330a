"""The papers' measures (2010, section 4.2; 2009, section 4.3), from counts by gold and answered polarity."""

from typing import Any, NamedTuple, Self

import numpy as np

from sentcore.document import Floats, Ints
from sentcore.evaluation.accuracy import Outcomes
from sentcore.polarity import NEG, NTR, POS


def _share(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else float("nan")


class Agreement(NamedTuple):
    counts: Ints

    def two_way(self) -> Self:
        """Without the cases that either side calls neutral."""
        polar = np.arange(3) != NTR
        return self._replace(counts=self.counts * np.outer(polar, polar))

    @property
    def answered(self) -> float:
        """The share of the polar cases that the two-way condition keeps."""
        return _share(self.two_way().counts.sum(), self.counts[[POS, NEG]].sum())

    @property
    def accuracy(self) -> float:
        return _share(self.counts.trace(), self.counts.sum())

    def accuracy_of(self, polarity: int) -> float:
        """Of the decision between one polarity and the rest."""
        wrong = (
            self.counts[polarity].sum() + self.counts[:, polarity].sum() - 2 * self.counts[polarity, polarity]
        )
        return 1 - _share(wrong, self.counts.sum())

    def precision(self, polarity: int) -> float:
        return _share(self.counts[polarity, polarity], self.counts[:, polarity].sum())

    def recall(self, polarity: int) -> float:
        return _share(self.counts[polarity, polarity], self.counts[polarity].sum())

    @property
    def kappa(self) -> float:
        chance = _share(self.counts.sum(0) @ self.counts.sum(1), self.counts.sum() ** 2)
        return _share(self.accuracy - chance, 1 - chance)

    @property
    def pearson(self) -> float:
        gold, answer = np.indices((3, 3)).reshape(2, 9)
        covariance = np.cov(gold, answer, fweights=self.counts.ravel(), ddof=0)
        return _share(covariance[0, 1], np.sqrt(covariance.diagonal().prod()))

    @property
    def krippendorff(self) -> float:
        """Alpha, for two coders and nominal values."""
        pooled = self.counts.sum(0) + self.counts.sum(1)
        expected = _share(pooled.sum() ** 2 - pooled @ pooled, pooled.sum() * (pooled.sum() - 1))
        return 1 - _share(1 - self.accuracy, expected)

    @property
    def errors(self) -> dict[str, float]:
        """Each kind's share of all errors: the opposite sign, a sign for a neutral case, and the reverse."""
        counts, polar = self.counts, [POS, NEG]
        kinds = {
            "FATAL": counts[POS, NEG] + counts[NEG, POS],
            "GREEDY": counts[NTR, polar].sum(),
            "LAZY": counts[polar, NTR].sum(),
        }
        return {kind: _share(count, sum(kinds.values())) for kind, count in kinds.items()}


def rank_shares(outcomes: Outcomes) -> Floats:
    """How often the gold polarity has the highest, the second and the lowest score (2009, section 4.4)."""
    order = np.argsort(-outcomes.probabilities, axis=1, kind="stable")
    return (order == outcomes.gold[:, None]).mean(0)

"""Finds mentions, scores them through their (sub)contexts, and gathers them into entities."""

from typing import Protocol

from sentcore.document import Composition, Floats, Mentions, Parsed, Priors, Steps


class Scorer(Protocol):
    def score(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> Floats:
        """Positive : neutral : negative for each mention, summing to one."""

    def shares(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> dict[str, Floats]:
        """By feature group, mention and polarity: what sums to the decision values."""

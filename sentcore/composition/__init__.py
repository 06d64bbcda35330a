"""Composes sentiment up each sentence's tree, one step at a time."""

from typing import Protocol

from sentcore.document import Composition, Floats, Parsed, Priors, Steps


class Composer(Protocol):
    def compose(self, parsed: Parsed, priors: Priors, steps: Steps) -> Composition: ...

    def shares(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        """By feature group, node and polarity: what sums to the decision values. Empty for rules."""

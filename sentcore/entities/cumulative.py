"""Measures each (sub)context of a marker's stack, and adds up by weight (2009, section 3.3)."""

from collections.abc import Callable

import numpy as np

from sentcore.document import Composition, Floats, Ints, Mentions, Parsed, Priors, Steps
from sentcore.entities.stack import Stacks, build_stacks

# Given each node's polarity, the distribution D of each (sub)context of each stack.
Measure = Callable[[Parsed, Priors, Steps, Ints, Stacks], Floats]


def compos(parsed: Parsed, priors: Priors, steps: Steps, polarity: Ints, stacks: Stacks) -> Floats:
    """The paper's baseline: a (sub)context's own polarity."""
    return np.eye(3)[polarity[stacks.node]]


class CumulativeScorer:
    """With several measures, as in `dist+svm`, each has an equal share."""

    def __init__(self, measures: dict[str, Measure]) -> None:
        self.measures = measures

    def score(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> Floats:
        return np.sum(list(self.shares(parsed, priors, steps, composition, mentions).values()), axis=0)

    def shares(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> dict[str, Floats]:
        stacks = build_stacks(mentions.marker, parsed.trees.word_class, steps, composition.polarity)
        return {
            name: stacks.add_up(measure(parsed, priors, steps, composition.polarity, stacks))
            / len(self.measures)
            for name, measure in self.measures.items()
        }

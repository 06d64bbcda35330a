"""A marker's stack of (sub)contexts, and their weights (2009, sections 3 and 3.3)."""

from typing import NamedTuple

import numpy as np
from numba import njit

from sentcore.document import WORD_CLASSES, Floats, Ints, Steps, bounds_of

# The paper's v: a (sub)context that changes the polarity counts this much more.
CHANGE_BOOST = 1.75


class Stacks(NamedTuple):
    """The nodes that hold each marker, from the word itself up to its sentence."""

    bounds: Ints  # by marker
    node: Ints
    weight: Floats  # g * beta * v / length

    def add_up(self, distributions: Floats) -> Floats:
        """The paper's scr(p) as shares, given a distribution for each (sub)context of each stack."""
        totals = np.zeros((len(self.bounds) - 1, 3))
        if len(totals):
            totals = np.add.reduceat(distributions * self.weight[:, None], self.bounds[:-1])
        return totals / totals.sum(1, keepdims=True).clip(min=1e-12)


def build_stacks(markers: Ints, word_class: Ints, steps: Steps, polarity: Ints) -> Stacks:
    words_before = bounds_of((word_class != WORD_CLASSES.index("PUNCT")).astype(np.int32))
    lengths = (words_before[steps.last] - words_before[steps.first]).clip(min=1)
    return Stacks(*_climb(markers, steps.parent, lengths, polarity))


@njit(cache=True)
def _climb(markers: Ints, parent: Ints, lengths: Ints, polarity: Ints) -> tuple[Ints, Ints, Floats]:
    bounds = np.zeros(len(markers) + 1, np.int32)
    for i, node in enumerate(markers):
        bounds[i + 1] = bounds[i]
        while node >= 0:
            bounds[i + 1] += 1
            node = parent[node]
    nodes, weights = np.empty(bounds[-1], np.int32), np.empty(bounds[-1])
    for i, node in enumerate(markers):
        below = -1
        for place in range(bounds[i], bounds[i + 1]):
            gain = lengths[node] - (lengths[below] if below >= 0 else 0)
            changed = below >= 0 and polarity[node] != polarity[below]
            nodes[place], weights[place] = node, gain * (CHANGE_BOOST if changed else 1.0)
            below, node = node, parent[node]
        # beta is the (sub)context's share of the sentence, so its own length cancels out.
        weights[bounds[i] : bounds[i + 1]] /= lengths[below]
    return bounds, nodes, weights

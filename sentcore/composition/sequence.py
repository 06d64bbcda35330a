"""The linear SVM over compressed polarity sequences (2010, section 2), made fully recursive.

A node's sequence has a slice for its head word and one for each dependent joined so far. A
dependent's slice is the SVM's own decision for it, not its words' priors.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from sentcore.document import WORD_CLASSES, Composition, Floats, Ints, Parsed, Priors, Steps
from sentcore.linear import project, softmax, span_means
from sentcore.polarity import NTR, REV

NO_SLICE = 4
MAX_SLICES = 8
# The `pol` features: each slice's polarity by position, and then the two decisions just below,
# by which side the dependent is on.
_PAIRS = MAX_SLICES * 4
PAIR_COUNT = 5 * 5
POL_FEATURES = _PAIRS + PAIR_COUNT * 2


class SequenceWeights(NamedTuple):
    """Each array ends in an axis of polarities.

    Roots have their own: `ctx` has read the whole sentence, which suits a root and misleads a part.
    """

    step_pol: Floats  # by feature
    step_ctx: Floats  # by component of ctx
    step_bias: Floats
    root_pol: Floats
    root_ctx: Floats
    root_bias: Floats


class Trace(NamedTuple):
    """How each node was decided."""

    features: Ints  # by node: its `pol` features, padded with -1
    ctx: Floats  # by node: the share of `ctx` in the decision
    bias: Floats
    decisions: Floats


def word_slices(word_class: Ints, priors: Priors) -> Ints:
    # A polar reverser makes a slice of its polarity, as "lost" and "destroyed" do in the paper's example 2.
    slices = np.where(priors.reverser & (priors.polarity == NTR), REV, priors.polarity).astype(np.int8)
    # Emoticons are often tagged as punctuation, and do make a slice.
    slices[(word_class == WORD_CLASSES.index("PUNCT")) & (slices == NTR)] = NO_SLICE
    return slices


def labelled(decisions: Floats, steps: Steps) -> Composition:
    """What an SVM's decision values come to."""
    return Composition(decisions.argmax(1).astype(np.int8), decisions, softmax(decisions[steps.root]))


class SequenceComposer:
    def __init__(self, weights: SequenceWeights) -> None:
        self.weights = weights

    def compose(self, parsed: Parsed, priors: Priors, steps: Steps) -> Composition:
        return labelled(self.trace(parsed, priors, steps).decisions, steps)

    def shares(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        trace = self.trace(parsed, priors, steps)
        return {"pol": trace.decisions - trace.ctx - trace.bias, "ctx": trace.ctx, "bias": trace.bias}

    def trace(self, parsed: Parsed, priors: Priors, steps: Steps) -> Trace:
        weights, bounds = self.weights, parsed.words.sentence_bounds
        ctx = span_means(project(parsed.ctx, weights.step_ctx), bounds, steps.first, steps.last)
        ctx[steps.root] = span_means(project(parsed.ctx, weights.root_ctx), bounds, bounds[:-1], bounds[1:])
        bias = np.where((steps.parent < 0)[:, None], weights.root_bias, weights.step_bias)
        decisions = ctx + bias
        slices = word_slices(parsed.trees.word_class, priors)
        no_tags, root = np.empty((len(steps.head), 0), np.int32), steps.root
        features = decide(slices, steps, no_tags, False, weights.step_pol, decisions)
        decisions[root] = ctx[root] + bias[root] + weigh(features[root], weights.root_pol)
        return Trace(features, ctx, bias, decisions)


def weigh(features: Ints, weights: Floats) -> Floats:
    return np.vstack((weights, np.zeros(3, np.float32)))[features].sum(1)


@njit(cache=True)
def decide(
    word_slice: Ints, steps: Steps, tags: Ints, bypass: bool, weights: Floats, decisions: Floats
) -> Ints:
    """Adds the features' weights to each node's decision, bottom-up, and returns the features.

    Each of a step's `tags` opens a block of PAIR_COUNT features, one for each pair of decisions below.
    With `bypass`, a word keeps the decision that it came with, and punctuation changes none.
    """
    words = len(word_slice)
    features = np.full((len(decisions), MAX_SLICES + 1 + tags.shape[1]), -1, np.int16)
    as_slice = np.empty(len(decisions), np.int8)  # how each node reads to the step above it
    for node in range(len(decisions)):
        row, step = features[node], node - words
        if step < 0:
            head = node
            row[0] = word_slice[node] if word_slice[node] != NO_SLICE else -1
        else:
            head, inner = steps.head[step], steps.head_node[step]
            joined, before = as_slice[steps.dependent_node[step]], steps.dependent[step] < head
            _extend(features[inner], joined, before, row)
            pair = as_slice[inner] * 5 + joined
            row[MAX_SLICES] = _PAIRS + pair * 2 + before
            for group in range(tags.shape[1]):
                row[MAX_SLICES + 1 + group] = tags[step, group] + pair
            if bypass and joined == NO_SLICE:
                row[:], decisions[node], as_slice[node] = features[inner], decisions[inner], as_slice[inner]
                continue
        for feature in row:
            if feature >= 0 and not (bypass and step < 0):
                for polarity in range(3):
                    decisions[node, polarity] += weights[feature, polarity]
        label = np.argmax(decisions[node])
        # A reverser reverses until it has taken in something polar: "no one", but not "no talent".
        unspent = word_slice[head] == REV and (step < 0 or label == NTR)
        as_slice[node] = NO_SLICE if row[0] < 0 else REV if unspent else label
    return features


@njit(cache=True)
def _extend(inner: Ints, joined: int, before: bool, row: Ints) -> None:
    """Writes the sequence `inner` with one more slice. Like neighbours merge (2010, section 2.1)."""
    size, previous = 0, NO_SLICE
    for place in range(-1, MAX_SLICES + 1):
        if 0 <= place < MAX_SLICES:
            polarity = inner[place] % 4 if inner[place] >= 0 else NO_SLICE
        else:
            polarity = joined if before == (place < 0) else NO_SLICE
        if polarity != NO_SLICE and polarity != previous and size < MAX_SLICES:
            row[size] = size * 4 + polarity
            size, previous = size + 1, polarity

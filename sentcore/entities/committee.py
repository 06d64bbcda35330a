"""Syntactic scoring (2009, section 3.2): five SVMs with a polynomial kernel vote in each (sub)context.

Each binary feature of the template is one value of one slot. So an example is a row of slots, and
the dot product of two examples is the number of slots in which they agree.
"""

import zlib
from typing import NamedTuple

import numpy as np
from numba import njit

from sentcore.document import RELATIONS, Floats, Ints, Parsed, Priors, Steps, bounds_of, owners
from sentcore.entities.stack import Stacks
from sentcore.polarity import NEG, NTR, POS

WINDOW = 3
DEGREE, OFFSET = 3, 0.5  # the kernel is (the share of slots that agree + OFFSET) ** DEGREE
OUTSIDE = -1  # a slot whose word is not in the (sub)context; it agrees with nothing
# Each member is three SVMs, one against one. A positive decision is a vote for the first of a pair.
PAIRS = np.array([(POS, NTR), (POS, NEG), (NTR, NEG)])
_GRAMMATICAL_RELATIONS = (
    "nsubj csubj expl", "obj iobj", "ccomp xcomp", "obl advcl advmod", "amod nmod acl compound nummod appos",
    "det case mark cc aux cop", "conj parataxis list", "root",
)  # fmt: skip
_GRAMMATICAL_RELATION = np.array(
    [
        sum(i for i, group in enumerate(_GRAMMATICAL_RELATIONS, 1) if r.split(":")[0] in group.split())
        for r in RELATIONS
    ]
)


def template(parsed: Parsed, priors: Priors, steps: Steps, polarity: Ints, marker: Ints, node: Ints) -> Ints:
    """The slots of Table 2 for each marker in its (sub)context."""
    words, trees = parsed.words, parsed.trees
    unigram = np.array([zlib.crc32(form.lower().encode()) & 0x7FFF for form in words.forms], np.int16)
    side = np.where(
        trees.head < 0, 0, 1 + (trees.head < np.arange(len(words)))
    )  # root, pre-head or post-head
    by_word = np.column_stack(
        (
            *priors,
            unigram[words.form],
            trees.word_class,
            trees.relation,
            _GRAMMATICAL_RELATION[trees.relation],
            side,
        )
    ).astype(np.int16)
    near = marker[:, None] + np.arange(-WINDOW, WINDOW + 1)
    inside = (near >= steps.first[node, None]) & (near < steps.last[node, None])
    slots = np.where(inside[..., None], by_word[near * inside], np.int16(OUTSIDE))
    width = near.shape[1] * by_word.shape[1]
    return np.column_stack((slots.reshape(len(node), width), polarity[node].astype(np.int16)))


@njit(cache=True)
def kernel_row(slots: Ints, others: Ints) -> Floats:
    """The polynomial kernel between one example and many. `others` is by slot and example."""
    agreed = np.zeros(others.shape[1], np.int16)
    for slot in range(len(slots)):
        if slots[slot] != OUTSIDE:
            value, column = slots[slot], others[slot]
            for other in range(len(column)):
                agreed[other] += np.int16(column[other] == value)
    return (agreed.astype(np.float32) / np.float32(len(slots)) + np.float32(OFFSET)) ** DEGREE


class Committee(NamedTuple):
    support: Ints  # by slot and support vector
    coefficients: Floats  # by pair and support vector
    intercepts: Floats  # by member and pair
    bounds: Ints  # by member, into the support vectors

    def __call__(
        self, parsed: Parsed, priors: Priors, steps: Steps, polarity: Ints, stacks: Stacks
    ) -> Floats:
        """svmvote(p) for each (sub)context of each stack."""
        marker = stacks.node[stacks.bounds[:-1]][owners(stacks.bounds)]
        polar_before = bounds_of((priors.polarity != NTR).astype(np.int32))
        # The axiom: a (sub)context without a polar word is neutral, whatever the members would say.
        asked = polar_before[steps.last[stacks.node]] > polar_before[steps.first[stacks.node]]
        votes = np.zeros((len(marker), 3))
        votes[~asked, NTR] = len(self.intercepts)
        votes[asked] = _vote(
            template(parsed, priors, steps, polarity, marker[asked], stacks.node[asked]), *self
        )
        return votes


@njit(cache=True, fastmath={"reassoc"})
def _vote(rows: Ints, support: Ints, coefficients: Floats, intercepts: Floats, bounds: Ints) -> Ints:
    votes = np.zeros((len(rows), 3), np.int32)
    for row in range(len(rows)):
        if row and (rows[row] == rows[row - 1]).all():  # the stack has outgrown the window
            votes[row] = votes[row - 1]
            continue
        kernel = kernel_row(rows[row], support)
        for member in range(len(intercepts)):
            low, high = bounds[member], bounds[member + 1]
            wins = np.zeros(3)
            wins[NTR] = 0.5  # a circle of wins is no opinion
            for pair in range(len(PAIRS)):
                own, weights, decision = kernel[low:high], coefficients[pair, low:high], np.float32(0)
                for vector in range(len(own)):
                    decision += own[vector] * weights[vector]
                wins[PAIRS[pair, int(decision + intercepts[member, pair] <= 0)]] += 1
            votes[row, np.argmax(wins)] += 1
    return votes

"""The short span that decided each polar mention."""

import numpy as np
from numba import njit

from sentcore.document import WORD_CLASSES, Composition, Flags, Floats, Ints, Mentions, Parsed, Priors, Trees
from sentcore.polarity import NEG, NTR, POS

# What a word's leaning loses for each arc between it and the marker.
DISTANCE_COST = 1.5
# What it loses if the lexicon has it as neutral.
PLAIN_COST = 2.0
NEGATORS = frozenset(("not", "n't", "no", "never", "hardly", "barely", "without"))
REACH = 3  # words, from a negator to its head
_CONTENT = np.isin(WORD_CLASSES, ("ADJ", "ADV", "INTJ", "NOUN", "NUM", "SYM", "VERB", "X"))


def find_evidence(
    parsed: Parsed, priors: Priors, composition: Composition, mentions: Mentions, polarity: Ints
) -> tuple[Flags, Ints, Ints]:
    """Which mentions are polar; and for each of those, its evidence's first word and one past its last."""
    words, polar = parsed.words, polarity != NTR
    marker = mentions.marker[polar]
    sentence = words.sentence[marker]
    leaning = composition.decisions[: len(words), POS] - composition.decisions[: len(words), NEG]
    sign = np.where(polarity[polar] == POS, 1.0, -1.0)
    low, high = words.sentence_bounds[sentence], words.sentence_bounds[sentence + 1]
    # Every word has read the whole sentence, so even "the" leans; but it shows a reader nothing.
    telling = (priors.polarity != NTR) | priors.reverser
    cost = np.where(telling, 0.0, np.where(_CONTENT[parsed.trees.word_class], PLAIN_COST, 100.0))
    anchor = _strongest(leaning.astype(np.float64), cost, parsed.trees.head, marker, sign, low, high)
    head = parsed.trees.head[anchor]
    takes_head = priors.reverser[anchor] & (head >= 0) & (np.abs(head - anchor) <= REACH)
    other = np.where(takes_head, head, anchor)
    first = np.minimum(anchor, other)
    return polar, np.minimum(first, _negators(parsed.trees)[anchor]), np.maximum(anchor, other) + 1


def _negators(trees: Trees) -> Ints:
    """By word: the negator just before it that depends on it, or else the word itself."""
    first = np.arange(len(trees.head))
    negates = trees.has_lemma(NEGATORS)
    near = negates & (trees.head > first) & (trees.head - first <= REACH)
    first[trees.head[near]] = first[near]
    return first


@njit(cache=True)
def _strongest(
    leaning: Floats, cost: Floats, head: Ints, marker: Ints, sign: Floats, low: Ints, high: Ints
) -> Ints:
    anchors = marker.copy()
    above = np.full(len(head), -1, np.int32)  # arcs from the marker up to each of its ancestors
    for mention in range(len(marker)):
        word, arcs = marker[mention], 0
        while word >= 0:
            above[word], word, arcs = arcs, head[word], arcs + 1
        best = -np.inf
        for candidate in range(low[mention], high[mention]):
            word, arcs = candidate, 0
            while above[word] < 0:
                word, arcs = head[word], arcs + 1
            strength = (
                sign[mention] * leaning[candidate] - cost[candidate] - DISTANCE_COST * (arcs + above[word])
            )
            if strength > best:
                anchors[mention], best = candidate, strength
        above[low[mention] : high[mention]] = -1
    return anchors

"""The polarity that each word displays, and the second pass over gaps and islands (2010, section 3.3)."""

import numpy as np
from numba import njit

from sentcore.document import RELATIONS, Flags, Ints, Parsed, Steps
from sentcore.polarity import NEG, NTR, POS

# Our trees have one root. What the paper's parser would leave stranded hangs on by these relations.
_STRANDED = np.isin(RELATIONS, ("dep", "list", "parataxis"))
# A longer run of words that disagrees with its sentence is a statement of its own, not an island.
LONGEST_ISLAND = 2


def displayed(parsed: Parsed, steps: Steps, polarity: Ints) -> Ints:
    """By word, after the first pass: the polarity of the largest non-neutral node of its fragment."""
    fragment = np.zeros(len(polarity), dtype=np.bool_)
    fragment[steps.dependent_node] = _STRANDED[parsed.trees.relation[steps.dependent]]
    return _hand_down(polarity, steps.parent, fragment)[: len(parsed.words)]


def majority(shown: Ints, owner: Ints, groups: int) -> Ints:
    """By group of words: whether more of them are positive or negative. A tie is neutral."""
    return NTR - np.sign(np.bincount(owner, NTR - shown, groups)).astype(np.int8)


@njit(cache=True)
def _hand_down(polarity: Ints, parent: Ints, fragment: Flags) -> Ints:
    shown = polarity.copy()
    for node in range(len(shown) - 1, -1, -1):
        if parent[node] >= 0 and not fragment[node] and shown[parent[node]] != NTR:
            shown[node] = shown[parent[node]]
    return shown


@njit(cache=True)
def mask_gaps_and_islands(shown: Ints, sentence_bounds: Ints) -> Ints:
    """An island takes its sentence's polarity; then a gap takes its neighbours', unless the two differ."""
    masked = shown.copy()
    for sentence in range(len(sentence_bounds) - 1):
        words = masked[sentence_bounds[sentence] : sentence_bounds[sentence + 1]]
        lead = (words == POS).sum() - (words == NEG).sum()
        if abs(lead) > LONGEST_ISLAND:
            _mask_runs(words, NEG if lead > 0 else POS)
        _mask_runs(words, NTR)
    return masked


@njit(cache=True)
def _mask_runs(words: Ints, odd: int) -> None:
    start = 0
    for end in range(1, len(words) + 1):
        if end < len(words) and words[end] == words[start]:
            continue
        if words[start] == odd == NTR:
            before, after = words[start - 1] if start else NTR, words[end] if end < len(words) else NTR
            if before in (after, NTR) or after == NTR:
                words[start:end] = after if before == NTR else before
        elif words[start] == odd and end - start <= LONGEST_ISLAND:
            words[start:end] = NEG - odd
        start = end

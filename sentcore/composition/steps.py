"""The fixed order of steps (2010, section 3.3; 2009, figure 1).

A head joins its post-head dependents, nearest first, and then its pre-head ones, nearest first.
"""

import numpy as np
from numba import njit

from sentcore.document import Ints, Steps


def plan_steps(head: Ints, sentence_bounds: Ints) -> Steps:
    """The steps of projective trees."""
    return Steps(*_plan(head, sentence_bounds))


@njit(cache=True)
def _plan(head: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints, Ints, Ints]:
    words, sentences = len(head), len(bounds) - 1
    step_head, dependent, head_node, dependent_node = np.empty((4, words - sentences), np.int32)
    first = np.arange(2 * words - sentences).astype(np.int32)
    last = first + np.int32(1)
    parent = np.full(len(first), -1, np.int32)
    root = np.empty(sentences, np.int32)
    grown = first[:words].copy()  # by word: the largest node that it heads so far
    path = np.empty(words, np.int32)  # the heads that wait for a dependent to be finished
    step = 0
    for sentence in range(sentences):
        low, high = bounds[sentence], bounds[sentence + 1]
        path[0], depth = low + np.argmin(head[low:high]), 0
        while True:
            word = path[depth]
            child = _next_dependent(head, word, first[grown[word]], last[grown[word]], low, high)
            if child >= 0:
                depth += 1
                path[depth] = child
                continue
            if depth == 0:
                break
            depth -= 1
            node, inner, outer = words + step, grown[path[depth]], grown[word]
            step_head[step], dependent[step] = path[depth], word
            head_node[step], dependent_node[step] = inner, outer
            first[node], last[node] = min(first[inner], first[outer]), max(last[inner], last[outer])
            parent[inner] = parent[outer] = grown[path[depth]] = node
            step += 1
        root[sentence] = grown[path[0]]
    return step_head, dependent, head_node, dependent_node, first, last, parent, root


@njit(cache=True)
def _next_dependent(head: Ints, word: int, first: int, last: int, low: int, high: int) -> int:
    """The nearest dependent outside the span that `word` heads so far, or -1."""
    for other in range(last, high):
        if head[other] == word:
            return other
    for other in range(first - 1, low - 1, -1):
        if head[other] == word:
            return other
    return -1

"""Eisner's (1996) algorithm. Its trees have no crossing arcs, so every step is one span."""

import numpy as np
from numba import njit

from sentcore.document import Floats, Ints

# A span is headed from its left or right end. It is open while its far end can still take dependents.
_LEFT_OPEN, _RIGHT_OPEN, _LEFT_CLOSED, _RIGHT_CLOSED = range(4)


@njit(cache=True)
def best_trees(arcs: Floats) -> Ints:
    """The heads in each sentence's best tree with one root, counted from 0, the root's being -1.

    `arcs` is by sentence, dependent and head, where position 0 is the root's head.
    """
    size = arcs.shape[1] - 1
    heads = np.empty((len(arcs), size), np.int32)
    score = np.zeros((4, size, size), np.float32)
    split = np.zeros((4, size, size), np.int32)
    for sentence in range(len(arcs)):
        _fill_chart(arcs[sentence], score, split)
        root, best = 0, -np.inf
        for word in range(size):
            total = (
                arcs[sentence, word + 1, 0] + score[_RIGHT_CLOSED, 0, word] + score[_LEFT_CLOSED, word, -1]
            )
            if total > best:
                root, best = word, total
        _read_chart(split, root, heads[sentence])
    return heads


@njit(cache=True)
def _fill_chart(arcs: Floats, score: Floats, split: Ints) -> None:
    size = score.shape[1]
    for width in range(1, size):
        for left in range(size - width):
            right = left + width
            best, cut = _best_cut(score, _LEFT_CLOSED, _RIGHT_CLOSED, left, right, left, 1)
            score[_LEFT_OPEN, left, right] = best + arcs[right + 1, left + 1]
            score[_RIGHT_OPEN, left, right] = best + arcs[left + 1, right + 1]
            split[_LEFT_OPEN, left, right] = split[_RIGHT_OPEN, left, right] = cut
            best, cut = _best_cut(score, _LEFT_OPEN, _LEFT_CLOSED, left, right, left + 1, 0)
            score[_LEFT_CLOSED, left, right], split[_LEFT_CLOSED, left, right] = best, cut
            best, cut = _best_cut(score, _RIGHT_CLOSED, _RIGHT_OPEN, left, right, left, 0)
            score[_RIGHT_CLOSED, left, right], split[_RIGHT_CLOSED, left, right] = best, cut


@njit(cache=True, inline="always")
def _best_cut(
    score: Floats, a: int, b: int, left: int, right: int, first: int, gap: int
) -> tuple[float, int]:
    best, cut = -np.inf, first
    for middle in range(first, first + right - left):
        total = score[a, left, middle] + score[b, middle + gap, right]
        if total > best:
            best, cut = total, middle
    return best, cut


@njit(cache=True)
def _read_chart(split: Ints, root: int, heads: Ints) -> None:
    heads[root] = -1
    pending = [(_RIGHT_CLOSED, 0, root), (_LEFT_CLOSED, root, len(heads) - 1)]
    while pending:
        kind, left, right = pending.pop()
        if left == right:
            continue
        cut = int(split[kind, left, right]) + 0
        if kind == _LEFT_CLOSED:
            pending.append((_LEFT_OPEN, left, cut))
            pending.append((_LEFT_CLOSED, cut, right))
        elif kind == _RIGHT_CLOSED:
            pending.append((_RIGHT_CLOSED, left, cut))
            pending.append((_RIGHT_OPEN, cut, right))
        else:
            head, dependent = (left, right) if kind == _LEFT_OPEN else (right, left)
            heads[dependent] = head
            pending.append((_LEFT_CLOSED, left, cut))
            pending.append((_RIGHT_CLOSED, cut + 1, right))

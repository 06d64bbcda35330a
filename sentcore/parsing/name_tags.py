"""The best well-formed tags: an I- tag only ever follows a tag of its own type."""

import numpy as np
from numba import njit

from sentcore.document import Floats, Ints


@njit(cache=True)
def best_name_tags(scores: Floats) -> Ints:
    """Viterbi's algorithm. `scores` is by sentence, word and tag of NAME_TAGS."""
    sentences, size, count = scores.shape
    tags = np.empty((sentences, size), np.int32)
    best = np.empty((size + 1, count), np.float32)
    came_from = np.empty((size, count), np.int32)
    best[0], best[0, 0] = -np.inf, 0
    for sentence in range(sentences):
        for word in range(size):
            leader = int(np.argmax(best[word]))
            for tag in range(count):
                before = leader
                if tag > 0 and tag % 2 == 0:
                    before = tag if best[word, tag] > best[word, tag - 1] else tag - 1
                best[word + 1, tag] = best[word, before] + scores[sentence, word, tag]
                came_from[word, tag] = before
        last = np.argmax(best[size])
        for word in range(size - 1, -1, -1):
            tags[sentence, word], last = last, came_from[word, last]
    return tags


def well_formed(name_tag: Ints, sentence_bounds: Ints) -> Ints:
    """Opens every name with a B- tag, and gives all its words the type of its first."""
    inside = (name_tag > 0) & (name_tag % 2 == 0) & (np.roll(name_tag, 1) > 0)
    inside[sentence_bounds[:-1]] = False
    opening = np.maximum.accumulate(np.where(inside, 0, np.arange(len(name_tag))))
    begin_tag = name_tag[opening] - ((name_tag > 0) & (name_tag[opening] % 2 == 0))
    return (begin_tag + inside).astype(np.int32)

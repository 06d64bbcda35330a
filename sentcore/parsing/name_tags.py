"""From the encoder's scores to well-formed name tags."""

import numpy as np
from numba import njit

from sentcore.document import Floats, Ints, Words, distinct
from sentcore.linear import softmax

# How much a capitalised word is swayed by how it reads elsewhere in its document, and how many
# imagined readings of each type temper that.
DOCUMENT_WEIGHT, SMOOTHING = 1.0, 0.2
_TYPE_OF_TAG = np.array([0, 1, 1, 2, 2, 3, 3])


def best_name_tags(words: Words, scores: Floats) -> Ints:
    """`scores` is by word and tag of NAME_TAGS."""
    capital = np.flatnonzero(words.spelled(lambda form: form[0].isupper()))
    spellings, spelling = distinct([form.lower() for form in words.forms])
    document = words.document[words.sentence[capital]].astype(np.int64)
    group = np.unique(document * len(spellings) + spelling[words.form[capital]], return_inverse=True)[1]
    by_tag = softmax(scores[capital])
    own = np.column_stack((by_tag[:, 0], by_tag[:, 1::2] + by_tag[:, 2::2]))
    elsewhere = np.column_stack([np.bincount(group, column)[group] for column in own.T]) - own
    scores = scores.copy()
    scores[capital] += DOCUMENT_WEIGHT * np.log(elsewhere + SMOOTHING)[:, _TYPE_OF_TAG]
    return _viterbi(scores, words.sentence_bounds)


@njit(cache=True)
def _viterbi(scores: Floats, bounds: Ints) -> Ints:
    """An I- tag only ever follows a tag of its own type."""
    tags, count = np.empty(len(scores), np.int32), scores.shape[1]
    came_from = np.empty(scores.shape, np.int8)
    best, following = np.empty((2, count), np.float32)
    for sentence in range(len(bounds) - 1):
        best[:], best[0] = -np.inf, 0
        for word in range(bounds[sentence], bounds[sentence + 1]):
            leader = int(np.argmax(best))
            for tag in range(count):
                before = leader
                if tag > 0 and tag % 2 == 0:
                    before = tag if best[tag] > best[tag - 1] else tag - 1
                following[tag], came_from[word, tag] = best[before] + scores[word, tag], before
            best, following = following, best
        last = int(np.argmax(best))
        for word in range(bounds[sentence + 1] - 1, bounds[sentence] - 1, -1):
            tags[word], last = last, came_from[word, last]
    return tags


def well_formed(name_tag: Ints, sentence_bounds: Ints) -> Ints:
    """Opens every name with a B- tag, and gives all its words the type of its first."""
    inside = (name_tag > 0) & (name_tag % 2 == 0) & (np.roll(name_tag, 1) > 0)
    inside[sentence_bounds[:-1]] = False
    opening = np.maximum.accumulate(np.where(inside, 0, np.arange(len(name_tag))))
    begin_tag = name_tag[opening] - ((name_tag > 0) & (name_tag[opening] % 2 == 0))
    return (begin_tag + inside).astype(np.int32)

"""Finds the markers (2009, section 1), and joins those of one name or compound into a mention."""

import numpy as np
from numba import njit

from sentcore.document import MENTION_KINDS, RELATIONS, WORD_CLASSES, Flags, Ints, Mentions, Trees, Words
from sentcore.entities.fillers import CALENDAR

PERSONAL_PRONOUNS = frozenset(
    (
        "i me my myself we us our ourselves you your yourself yourselves he him his himself she her herself "
        "it its itself they them their themselves"
    ).split()
)
_NAME, _NOUN, _PRONOUN = (MENTION_KINDS.index(kind) for kind in ("name", "noun", "pronoun"))
_NONE, _HYPHEN, _NUMBER = -1, -2, -3


def _is(codes: Ints, names: tuple[str, ...], *wanted: str) -> Flags:
    return np.isin(names, wanted)[codes]


def find_mentions(words: Words, trees: Trees) -> Mentions:
    def spelled(listed: frozenset[str]) -> Flags:
        return np.array([form.lower().rstrip(".") in listed for form in words.forms], bool)[words.form]

    def of_class(*wanted: str) -> Flags:
        return _is(trees.word_class, WORD_CLASSES, *wanted)

    has_letter = np.array([any(map(str.isalpha, form)) for form in words.forms], bool)[words.form]
    kind = np.full(len(words), _NONE, np.int32)
    kind[of_class("NUM")] = _NUMBER
    kind[spelled(frozenset("-")) & (words.start == np.roll(words.end, 1))] = _HYPHEN
    kind[of_class("NOUN", "PROPN") & has_letter] = _NOUN
    kind[of_class("PROPN") & has_letter & ~spelled(CALENDAR)] = _NAME
    expletive = _is(trees.relation, RELATIONS, "expl")
    kind[of_class("PRON") & spelled(PERSONAL_PRONOUNS) & ~expletive] = _PRONOUN
    named = trees.name_tag > 0
    kind[named] = (trees.name_tag[named] - 1) // 2
    binds = _is(trees.relation, RELATIONS, "compound", "flat", "goeswith", "nmod:desc")
    return Mentions(*_join(kind, trees.name_tag, trees.head, binds, words.sentence_bounds))


@njit(cache=True)
def _join(
    kind: Ints, name_tag: Ints, head: Ints, binds: Flags, bounds: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    first, last, marker, kinds = np.empty((4, len(kind)), np.int32)
    count = 0
    for sentence in range(len(bounds) - 1):
        word, high = bounds[sentence], bounds[sentence + 1]
        while word < high:
            if kind[word] < 0:
                word += 1
                continue
            end = _mention_end(kind, name_tag, head, binds, word, high)
            top = end - 1
            while word <= head[top] < end:
                top = head[top]
            # "President" in "President Okafor" is her title, not someone else.
            is_title = kind[word] == _NAME and end < high and name_tag[end] == 1
            if not is_title:
                first[count], last[count], marker[count], kinds[count] = word, end, top, kind[word]
                count += 1
            word = end
    return first[:count], last[:count], marker[:count], kinds[:count]


@njit(cache=True)
def _mention_end(kind: Ints, name_tag: Ints, head: Ints, binds: Flags, word: int, high: int) -> int:
    end = word + 1
    if name_tag[word]:
        while end < high and name_tag[end] == name_tag[word] + 1:
            end += 1
        return end
    while end < high and kind[word] != _PRONOUN:
        following = end + 1 if kind[end] == _HYPHEN and end + 1 < high else end
        hangs_back = word <= head[following] < end
        if (kind[word] == _NAME and kind[following] == _NUMBER and hangs_back) or (
            kind[following] == kind[word]
            and ((binds[end - 1] and head[end - 1] >= following) or (binds[following] and hangs_back))
        ):  # a model's number
            end = following + 1
        else:
            break
    return end

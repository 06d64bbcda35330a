"""Finds the markers (2009, section 1), and joins those of one name or compound into a mention."""

import numpy as np
from numba import njit

from sentcore.document import MENTION_KINDS, RELATIONS, WORD_CLASSES, Flags, Ints, Mentions, Trees, Words
from sentcore.entities.aspects import unnamed_aspects
from sentcore.entities.fillers import CALENDAR
from sentcore.entities.names import LEGAL_SUFFIXES

PERSONAL_PRONOUNS = frozenset(
    "i me my myself we us our ourselves you your yourself yourselves he him his himself she her herself "
    "it its itself they them their themselves".split()
)
_PERSON, _ORGANIZATION, _PLACE, _NAME, _NOUN, _PRONOUN = range(len(MENTION_KINDS))
# Words that are no mention, but may be part of one.
_NONE, _LINK, _NUMBER, _SUFFIX, _TITLE, _OF, _AND = range(-1, -8, -1)
_COMPASS = frozenset(("north", "south", "east", "west"))


def find_mentions(words: Words, trees: Trees) -> Mentions:
    binds = np.isin(RELATIONS, ("compound", "flat", "goeswith", "nmod:desc"))[trees.relation]
    kinds = _kinds(words, trees)
    kinds[unnamed_aspects(words, trees, kinds >= 0)] = _NOUN
    found = Mentions(*_join(kinds, trees.name_tag, trees.head, binds, words.sentence_bounds))
    # "German" in "the German economy" may be tagged as a place, but is no marker.
    adjective = trees.word_class[found.last - 1] == WORD_CLASSES.index("ADJ")
    adjective |= trees.relation[found.last - 1] == RELATIONS.index("amod")
    kept = ~(adjective & np.isin(found.kind, (_PLACE, _NAME)))
    return Mentions(*(column[kept] for column in found))


def _kinds(words: Words, trees: Trees) -> Ints:
    def listed(among: frozenset[str]) -> Flags:
        return words.spelled(lambda form: form.lower().replace(".", "") in among)

    def of_class(*wanted: str) -> Flags:
        return np.isin(WORD_CLASSES, wanted)[trees.word_class]

    has_letter = words.spelled(lambda form: any(map(str.isalpha, form)))
    capital = words.spelled(lambda form: form[0].isupper())
    kind = np.full(len(words), _NONE, np.int32)
    kind[of_class("NUM")] = _NUMBER
    kind[words.spelled("-".__eq__) & (words.start == np.roll(words.end, 1))] = _LINK
    kind[of_class("NOUN", "PROPN") & has_letter] = _NOUN
    proper = of_class("PROPN") & has_letter & ~listed(CALENDAR)
    # "Finance" in "the Finance Ministry" is part of the name, where the other words are in lower case.
    running_text = (
        np.bincount(words.sentence, of_class("VERB", "NOUN") & ~capital, len(words.sentence_bounds)) > 0
    )
    leans_on_name = (
        words.beside(proper & capital, 1) & (trees.head > np.arange(len(words))) & of_class("NOUN")
    )
    leans_on_name[words.sentence_bounds[:-1]] = False
    kind[proper | (leans_on_name & capital & running_text[words.sentence] & ~listed(CALENDAR))] = _NAME
    kind[of_class("PRON") & listed(PERSONAL_PRONOUNS) & (trees.relation != RELATIONS.index("expl"))] = (
        _PRONOUN
    )
    named = trees.name_tag > 0
    kind[named] = (trees.name_tag[named] - 1) // 2
    is_name = (kind >= 0) & (kind <= _NAME)
    after_name = words.beside(is_name, -1) | (
        words.beside(is_name, -2) & words.beside(words.spelled(lambda form: form in ",&"), -1)
    )
    inside_name = named & (trees.name_tag % 2 == 0)
    kind[listed(LEGAL_SUFFIXES) & capital & after_name & ~inside_name] = _SUFFIX
    kind[words.spelled("&".__eq__) & ~named & words.beside(is_name, -1) & words.beside(is_name, 1)] = _LINK
    kind[words.spelled(lambda form: form in ("of", "on", "for")) & ~named] = _OF
    kind[words.spelled("and".__eq__) & ~named] = _AND
    initial = words.spelled(lambda form: len(form) == 1 and form.isupper()) & is_name
    between = (kind == _AND) & words.beside(initial, -1) & words.beside(initial, 1)  # "S and P"
    kind[words.beside(between, -1) | words.beside(between, 1)], kind[between] = _NAME, _LINK
    # "West" in "West German exports" is part of an adjective.
    kind[listed(_COMPASS) & is_name & ~inside_name & words.beside(capital & of_class("ADJ") & ~named, 1)] = (
        _NONE
    )
    return kind


@njit(cache=True)
def _join(
    kind: Ints, name_tag: Ints, head: Ints, binds: Flags, bounds: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    first, last, marker, kinds = np.empty((4, len(kind)), np.int32)
    count = 0
    for sentence in range(len(bounds) - 1):
        word, high = bounds[sentence], bounds[sentence + 1]
        # "Prime Minister" in "Prime Minister Okafor" is her title, not someone else.
        for before in range(high - 2, word - 1, -1):
            if kind[before] == _NAME and (name_tag[before + 1] == 1 or kind[before + 1] == _TITLE):
                kind[before] = _TITLE
        while word < high:
            end = word + 1
            if kind[word] >= 0:
                end, kinds[count] = _grow(kind, name_tag, head, binds, word, high)
                top = end - 1
                while word <= head[top] < end:
                    top = head[top]
                first[count], last[count], marker[count] = word, end, top
                count += 1
            word = end
    return first[:count], last[:count], marker[:count], kinds[:count]


@njit(cache=True)
def _grow(kind: Ints, name_tag: Ints, head: Ints, binds: Flags, word: int, high: int) -> tuple[int, int]:
    """Where the mention that opens at `word` ends, and its kind."""
    end, own, has_of = word + 1, kind[word], False
    while end < high and own != _PRONOUN:
        skips = end + 1 < high and (kind[end] == _LINK or (kind[end] == _NONE and kind[end + 1] == _SUFFIX))
        following = end + 1 if skips else end
        other, hangs_back = kind[following], word <= head[following] < end
        bound = (binds[end - 1] and head[end - 1] >= following) or (binds[following] and hangs_back)
        if name_tag[end] > 0 and name_tag[end] % 2 == 0:
            following = end
        elif own == _NOUN:
            if not (other == _NOUN and bound):
                break
        elif other == _OF or (other == _AND and has_of):  # "the Council on Trade and Tariffs"
            following, has_of = end + 1, True
            untagged = following < high and kind[following] == _NAME
            if not (untagged and own in (_ORGANIZATION, _NAME) and word <= head[following] < end):
                break
        elif other == _SUFFIX:
            own = _ORGANIZATION
        elif own == _NAME and other in (_ORGANIZATION, _PLACE, _NAME) and (bound or skips):
            own = other
        elif not (
            (own == _NAME and other == _NUMBER and hangs_back)  # a model's number
            or (own != _PLACE and other == _NAME and (bound or skips))
        ):
            break
        end = following + 1
    return end, own

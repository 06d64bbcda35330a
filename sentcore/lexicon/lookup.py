"""Gives each word its priors. Python sees each distinct form and lemma once; NumPy does the rest."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from sentcore.document import WORD_CLASSES, Flags, Ints, Priors, Trees, Words
from sentcore.lexicon import user
from sentcore.lexicon.entries import (
    ABSENT,
    ANY,
    ENTRIES_FILE,
    FORMS_FILE,
    UNKNOWN,
    Entries,
    WordForm,
    columns,
    unpack,
)
from sentcore.lexicon.inflection import regular_bases
from sentcore.lexicon.terms import plainer, spelling
from sentcore.polarity import NEG, NTR, POS, SIGNS

USER_FILE = "user-lexicon.csv"

NOUN, PROPN, VERB = map(WORD_CLASSES.index, ("NOUN", "PROPN", "VERB"))
_OPEN_CLASS = np.isin(WORD_CLASSES, ("ADJ", "ADV", "INTJ", "NOUN", "VERB", "X"))
_VALENCES = {sign: code for code, sign in enumerate(SIGNS)}
# By valence: the code of a word that has no entry in the class that it was tagged with.
_STAND_INS = np.array([POS, NTR, NEG, UNKNOWN], dtype=np.int8)


class Lexicon:
    """The shipped lexicon, under the user's if there is one."""

    def __init__(self, shipped: Entries, word_forms: bytes, own: Entries | None = None) -> None:
        self._shipped, self._own = shipped, own
        forms, *cells = columns(word_forms, len(WordForm._fields))
        self._valence, self._usual_class, self._base = (
            dict(compress(zip(forms, column, strict=True), column)) for column in cells
        )

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Lexicon":
        own = user.read(files[USER_FILE]) if USER_FILE in files else None
        return cls(Entries.read(files[ENTRIES_FILE]), files[FORMS_FILE], own)

    def valence(self, form: str) -> int:
        """POS, NTR, NEG or REV: what an untagged word usually is. The user's lexicon has no say."""
        return _VALENCES[self._valence.get(self._key(form), "=")]

    def priors(self, words: Words, trees: Trees) -> Priors:
        """A phrase's priors go to its head, and its other words are neutral.

        A word can be both polar and a reverser ("destroy"). The user's terms count even inside names.
        """
        keys = list(map(self._key, words.forms))
        lemmas = list(map(spelling, trees.lemmas))
        word_class = np.where(trees.word_class == PROPN, NOUN, trees.word_class)
        terms = self._shipped.terms
        by_form, by_lemma = terms.numbers(keys)[words.form], terms.numbers(lemmas)[trees.lemma]
        # "Goods" and "better" have entries of their own, but "fell" and "bore" belong to other verbs.
        readings = np.where(word_class == VERB, (by_lemma, by_form), (by_form, by_lemma))
        code = _first_entry(self._shipped, readings, word_class)
        usual = np.array([_VALENCES[self._valence.get(key, "=")] for key in keys], dtype=np.int8)
        stand_in = np.where(_OPEN_CLASS[word_class], _STAND_INS[usual][words.form], UNKNOWN)
        code = np.where(code == ABSENT, stand_in, code).astype(np.int8)
        _mark_heads(code, _phrases(self._shipped, words, list(readings), word_class), trees)
        code[_in_names(words, trees)] = UNKNOWN
        if self._own:
            own = [*self._own_readings(self._own, words), self._own.terms.numbers(lemmas)[trees.lemma]]
            found = _first_entry(self._own, own, word_class)
            code = np.where(found == ABSENT, code, found)
            _mark_heads(code, _phrases(self._own, words, own, word_class), trees)
        return unpack(code)

    def overrides(self, words: Words) -> Ints:
        """By word: the polarity that the user's lexicon gives it or its phrase, or -1.

        Nothing is tagged yet, so an entry for one word class counts where that is the form's usual class.
        """
        if not self._own:
            return np.full(len(words), -1, dtype=np.int8)
        readings = self._own_readings(self._own, words)
        usual = (self._usual_class.get(spelling(form)) for form in words.forms)
        word_class = np.array([WORD_CLASSES.index(c) if c else ANY for c in usual], dtype=np.int8)[words.form]
        code = _first_entry(self._own, readings, word_class)
        for reading in readings:
            unsettled = (code == ABSENT) & (word_class == ANY) & (reading >= 0)
            code[unsettled] = self._own.code[reading[unsettled]].max(axis=1)
        for members, phrase_code in _phrases(self._own, words, readings, None):
            code[members] = phrase_code[:, None]
        priors = unpack(code)
        return np.where((code == ABSENT) | priors.reverser, -1, priors.polarity)

    def _key(self, form: str) -> str:
        key = spelling(form)
        if key in self._shipped.terms or key in self._valence:
            return key
        return next((plain for plain in plainer(key) if plain in self._valence), key)

    def _own_readings(self, own: Entries, words: Words) -> list[Ints]:
        """By word: its number among the user's terms as it stands, and without its inflection."""
        keys = list(map(spelling, words.forms))
        bases = [next((base for base in self._bases(key) if base in own.terms), "") for key in keys]
        return [own.terms.numbers(spelt)[words.form] for spelt in (keys, bases)]

    def _bases(self, key: str) -> Iterator[str]:
        if key in self._base:
            yield self._base[key]
        else:
            yield from regular_bases(key)
            yield from plainer(key)


def _first_entry(entries: Entries, readings: Sequence[Ints] | Ints, word_class: Ints) -> Ints:
    code = np.full(len(word_class), ABSENT, dtype=np.int8)
    for reading in readings:
        code = np.where(code == ABSENT, entries.code[reading, word_class], code)
    return code


def _phrases(
    entries: Entries, words: Words, readings: list[Ints], word_class: Ints | None
) -> Iterator[tuple[Ints, Ints]]:
    """The words and code of each phrase found, the longest last, so that it wins."""
    for term, members in entries.terms.phrases(words, readings):
        codes = entries.code[term]
        code = codes.max(axis=1)
        if word_class is not None:
            # Tags tell the verb "to set back" from "a set back" and little else about a phrase.
            other = np.delete(codes, VERB, axis=1).max(axis=1)
            is_verb = word_class[members[:, 0]] == VERB
            code = np.where(is_verb & (codes[:, VERB] != ABSENT), codes[:, VERB], other)
        yield members[code != ABSENT], code[code != ABSENT]


def _mark_heads(code: Ints, phrases: Iterator[tuple[Ints, Ints]], trees: Trees) -> None:
    for members, phrase_code in phrases:
        heads = trees.head[members]
        outward = (heads < members[:, :1]) | (heads > members[:, -1:])
        # Where several words hang on something outside, the last is nearest to what it modifies.
        place = members.shape[1] - 1 - outward[:, ::-1].argmax(axis=1)
        code[members] = UNKNOWN
        code[members[np.arange(len(members)), place]] = phrase_code


def _in_names(words: Words, trees: Trees) -> Flags:
    """Tagged names, and capitalised proper nouns except in headlines that capitalise every word."""
    capital = words.spelled(lambda form: form[:1].isupper())
    small = words.spelled(lambda form: len(form) > 3 and form.islower())
    running_text = np.bincount(words.sentence, small, len(words.sentence_bounds)) > 0
    return (trees.name_tag > 0) | ((trees.word_class == PROPN) & capital & running_text[words.sentence])

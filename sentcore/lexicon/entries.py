"""A list of entries, ready for look-up, and the shipped files' format."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sentcore.document import AMBIGUITIES, WORD_CLASSES, Ints, Priors
from sentcore.lexicon.terms import Terms
from sentcore.polarity import NTR, SIGNS

ENTRIES_FILE = "lexicon.tsv"
FORMS_FILE = "lexicon-forms.tsv"
ANY_CLASS = "*"
ABSENT = -1
UNKNOWN = NTR  # the code of a word that no list has (2010, section 3.3)


class Entry(NamedTuple):
    """A line of ENTRIES_FILE."""

    term: str
    word_class: str  # one of WORD_CLASSES, or ANY_CLASS
    polarity: str  # one of SIGNS, followed by ~ for a reverser
    ambiguity: str


class WordForm(NamedTuple):
    """A line of FORMS_FILE: what is known of a word before it is tagged. Empty cells know nothing."""

    form: str
    valence: str  # one of SIGNS
    usual_class: str  # for a form that has several
    base: str  # where regular inflection would find none, or the wrong one


def columns(data: bytes, count: int) -> list[list[str]]:
    """The columns of a shipped file, without its header."""
    cells = data.decode().replace("\n", "\t").split("\t")[count:-1]
    return [cells[i::count] for i in range(count)]


# An entry's polarity, reversal flag and ambiguity tag travel as one small number.
CODES = {
    (sign + "~" * reverser, tag): polarity | reverser << 2 | ambiguity << 3
    for polarity, sign in enumerate(SIGNS[:3])
    for reverser in (0, 1)
    for ambiguity, tag in enumerate(AMBIGUITIES)
}
_CLASS_CODES = {name: code for code, name in enumerate((*WORD_CLASSES, ANY_CLASS))}
ANY = _CLASS_CODES[ANY_CLASS]


def unpack(codes: Ints) -> Priors:
    return Priors(codes & 3, (codes & 4) > 0, codes >> 3)


class Entries:
    def __init__(self, terms: list[str], classes: Sequence[str], codes: Iterable[int]) -> None:
        self.terms = Terms(terms)
        term = self.terms.numbers(terms)
        word_class = np.fromiter(map(_CLASS_CODES.__getitem__, classes), np.int8)
        code = np.fromiter(codes, np.int8)
        # By term and word class. The last row is for term -1.
        self.code = np.full((len(self.terms) + 1, ANY + 1), ABSENT, dtype=np.int8)
        general = word_class == ANY
        self.code[term[general]] = code[general, None]
        self.code[term[~general], word_class[~general]] = code[~general]

    @classmethod
    def read(cls, data: bytes) -> "Entries":
        terms, classes, polarities, ambiguities = columns(data, len(Entry._fields))
        return cls(terms, classes, map(CODES.__getitem__, zip(polarities, ambiguities, strict=True)))

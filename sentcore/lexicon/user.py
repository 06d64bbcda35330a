"""Reads the user's own lexicon: `term,polarity`, and optionally a word class."""

import re

from sentcore.document import WORD_CLASSES
from sentcore.errors import UsageError
from sentcore.lexicon.entries import ANY_CLASS, CODES, Entries
from sentcore.lexicon.terms import spelling
from sentcore.segmenting.markup import clean
from sentcore.segmenting.words import WORD
from sentcore.user_csv import Column, Row, read_rows

SOURCE = "the lexicon"
COLUMNS = (
    Column(("term", "terms", "word", "words", "phrase", "expression", "keyword", "token", "lemma", "text")),
    Column(("polarity", "sentiment", "label", "valence", "score", "value", "rating", "tone")),
    Column(("word class", "wordclass", "class", "part of speech", "pos", "upos", "tag"), required=False),
)
_POLARITIES = {
    **dict.fromkeys(("positive", "pos", "+"), "+"),
    **dict.fromkeys(("neutral", "neu", "neut", "ntr", "="), "="),
    **dict.fromkeys(("negative", "neg", "-"), "-"),
    **dict.fromkeys(("reverser", "rev", "~"), "=~"),
}
_CLASSES = {
    **{name.lower(): name for name in WORD_CLASSES},
    **dict.fromkeys(("", "any", "all", "*"), ANY_CLASS),
    **dict.fromkeys(("adjective", "a", "jj"), "ADJ"),
    **dict.fromkeys(("adverb", "r", "rb"), "ADV"),
    **dict.fromkeys(("n", "nn", "propn"), "NOUN"),
    **dict.fromkeys(("v", "vb"), "VERB"),
    "interjection": "INTJ",
    "preposition": "ADP",
}
_NUMBER = re.compile(r"([+−-]?)(\d*[.,]?\d+)")


def read(data: bytes) -> Entries:
    first: dict[tuple[str, str], tuple[str, int]] = {}
    for row in read_rows(data, SOURCE, COLUMNS):
        polarity = _polarity(row)
        earlier, line = first.setdefault((_key(row.cells[0]), _word_class(row)), (polarity, row.line))
        if earlier != polarity:
            raise UsageError(f"{SOURCE}, lines {line} and {row.line}: two polarities for {row.cells[0]!r}")
    codes = (CODES[polarity, "NONE"] for polarity, _ in first.values())
    return Entries([term for term, _ in first], [word_class for _, word_class in first], codes)


def _key(term: str) -> str:
    """The term, cut into words as text is."""
    if term.replace(" ", "").isalpha():
        return spelling(term)
    return spelling(" ".join(word for word in WORD.findall(clean(term).text) if word != "-") or term)


def _polarity(row: Row) -> str:
    if known := _POLARITIES.get(row.cells[1].lower()):
        return known
    if number := _NUMBER.fullmatch(row.cells[1]):
        return "=" if not number[2].strip("0.,") else "+" if number[1] in ("", "+") else "-"
    raise UsageError(
        f"{SOURCE}, line {row.line}: unknown polarity {row.cells[1]!r}; write positive, neutral, negative, "
        "reverser or a signed number (a header reads term,polarity)"
    )


def _word_class(row: Row) -> str:
    if known := _CLASSES.get(row.cells[2].lower().removesuffix(".")):
        return known
    raise UsageError(
        f"{SOURCE}, line {row.line}: unknown word class {row.cells[2]!r}; write noun, verb, adjective, "
        "adverb or a Universal Dependencies tag, or leave it empty"
    )

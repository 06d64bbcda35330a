"""What the encoder is told of a word: its word pieces, its shape and its valence.

A word takes one position however many pieces it has, so figures and rare names cost no more
than plain words do.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from sentcore.document import Ints
from sentcore.segmenting.words import EMOJI, EMOTICON, URL

MAX_PIECES = 5
_SHAPES = {
    "lower": r"[a-z]+", "title": r"[A-Z][a-z]+", "initial": r"[A-Z]\.?", "upper": r"[A-Z]+",
    "camel": r"[A-Za-z]+", "face": f"{EMOTICON}|{EMOJI}", "link": rf"{URL}|\S+@\S+", "handle": r"[@$]\w+",
    "hashtag": r"#\w+", "number": r"[\d.,:/-]*\d", "figure": r"\d.*", "name": r"[A-ZÀ-Þ].*", "word": r"\w.*",
    "mark": r".*",
}  # fmt: skip
_SHAPE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SHAPES.items()), re.DOTALL)
_SHAPE_CODES = {name: code for code, name in enumerate(_SHAPES)}
SHAPE_COUNT = len(_SHAPES) * 2  # of one piece, or several
EVERYDAY = 2 * _SHAPE_CODES["lower"]  # the shape of a lower-case word that the vocabulary has whole
VALENCE_COUNT = 4
# The vocabulary has no emoji and gains nothing from an address: shape and valence say it all.
_READ_AS = {"face": "mood", "link": "link"}
# Clitics would otherwise be an apostrophe and a stray letter.
_SPELLED_OUT = {"n't": "not", "nt": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "''": '"'}


class Inputs(NamedTuple):
    """Every array is by form."""

    pieces: Ints  # and by piece; 0 pads
    shape: Ints
    valence: Ints


def describe(forms: list[str], tokenizer: Tokenizer, valence: Callable[[str], int]) -> Inputs:
    forms = [form[:60] for form in forms]
    shapes = [str(match and match.lastgroup) for match in map(_SHAPE.fullmatch, forms)]
    spellings = [_spelling(form, shape) for form, shape in zip(forms, shapes, strict=True)]
    pieces = np.zeros((len(forms), MAX_PIECES), np.int32)
    for row, encoding in zip(pieces, tokenizer.encode_batch_fast(spellings, add_special_tokens=False)):  # noqa: B905
        ids = encoding.ids or tokenizer.encode("[UNK]", add_special_tokens=False).ids
        # The last piece is the ending, which tells the word class.
        row[: len(ids)] = ids if len(ids) <= MAX_PIECES else [*ids[: MAX_PIECES - 1], ids[-1]]
    shape = np.array([2 * _SHAPE_CODES[s] for s in shapes], np.int32) + (pieces[:, 1] > 0)
    return Inputs(pieces, shape, np.array([valence(form) for form in forms], np.int32))


def _spelling(form: str, shape: str) -> str:
    if shape in ("hashtag", "handle"):
        return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", form[1:])
    form = re.sub(r"(\D)\1{2,}", r"\1\1\1" if shape == "mark" else r"\1\1", form) if len(form) > 3 else form
    return _READ_AS.get(shape) or _SPELLED_OUT.get(form.lower(), form)

"""Cuts texts into sentences and words, with offsets into the texts as given."""

import numpy as np

from sentcore.document import Ints, Words, bounds_of, distinct, owners
from sentcore.segmenting.markup import clean
from sentcore.segmenting.sentences import sentence_starts
from sentcore.segmenting.words import WORD


def segment(texts: list[str]) -> Words:
    cleaned = [clean(text) for text in texts]
    tokens: list[str] = []
    spaces: list[str] = []
    sizes = []
    for text in cleaned:
        parts = WORD.split(text.text)
        spaces += parts[:-1:2]
        tokens += parts[1::2]
        sizes.append(len(parts) // 2)
    forms, form = distinct(tokens)
    gaps, gap = distinct(spaces)
    bounds = bounds_of(sizes)
    length = _lengths(forms)[form]
    reach = np.concatenate(([0], np.cumsum(length + _lengths(gaps)[gap])))
    end = (reach[1:] - reach[bounds[owners(bounds)]]).astype(np.int32)
    start = end - length
    starts = sentence_starts(forms, form, gaps, gap, start, end, bounds)
    for text, first, last in zip(cleaned, bounds[:-1], bounds[1:], strict=True):
        text.restore(start[first:last], end[first:last])
    sentence_bounds = np.append(starts, len(form)).astype(np.int32)
    document_bounds = np.searchsorted(starts, bounds).astype(np.int32)
    return Words(texts, forms, form, start, end, sentence_bounds, document_bounds)


def _lengths(strings: list[str]) -> Ints:
    return np.fromiter(map(len, strings), np.int32, len(strings))

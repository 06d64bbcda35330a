"""Takes another parser's analysis, and makes of it the trees that the later stages need."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sentcore.document import Floats, Ints, Parsed, Trees, Words, bounds_of, distinct, owners
from sentcore.encoder.runtime import Encoder, Reading
from sentcore.linear import softmax
from sentcore.parsing.embedded import decode
from sentcore.parsing.name_tags import well_formed
from sentcore.segmenting.markup import clean
from sentcore.segmenting.sentences import MAX_WORDS

NO_TAG = -1
# Eisner's algorithm keeps all the given arcs that it can. An arc that must go moves up to the head's own
# head, or else where the encoder would put it.
_GIVEN, _LIFTED = 16.0, 2.0


class GivenWord(NamedTuple):
    form: str
    lemma: str
    start: int
    end: int
    word_class: int
    head: int  # counted from 1 in its sentence; 0 for the root
    relation: int
    name_tag: int = NO_TAG


class GivenDocument(NamedTuple):
    text: str
    sentences: list[list[GivenWord]]


def adopt(documents: list[GivenDocument], encoder: Encoder) -> Parsed:
    """Cuts long sentences and makes trees projective. The encoder finds names where none are tagged."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    given = [word for sentence in sentences for word in sentence]
    start, end, word_class, head, relation, name_tag = (
        np.array([word[2:] for word in given], np.int32).reshape(-1, 6).T.copy()
    )
    bounds = bounds_of([len(sentence) for sentence in sentences])
    head = np.where(head > 0, head - 1 + bounds[owners(bounds)], -1)
    spellings, spelling = distinct([word.form for word in given])
    forms, form = distinct([clean(text).text.strip() or text for text in spellings])
    pieces = _cut(bounds)
    document_bounds = np.searchsorted(pieces, bounds[bounds_of([len(d.sentences) for d in documents])])
    words = Words(
        [d.text for d in documents],
        forms,
        form[spelling],
        start,
        end,
        pieces,
        document_bounds.astype(np.int32),
    )

    def amend(reading: Reading) -> Reading:
        word = reading.word
        return reading._replace(arcs=_arcs(word, head, reading.arcs), relation=relation[word])

    found = decode(words, map(amend, encoder.read(words)), encoder.ctx_width)
    document = words.document[words.sentence]
    has_names = np.bincount(document, name_tag != NO_TAG, len(documents)) > 0
    names = well_formed(np.where(has_names[document], name_tag.clip(min=0), found.name_tag), pieces)
    lemmas, lemma = distinct([word.lemma.lower() for word in given])
    trees = Trees(word_class, lemmas, lemma, found.head, found.relation, names, found.aspect_tag)
    return Parsed(words, trees, found.ctx)


def _cut(bounds: Ints) -> Ints:
    """Sentence bounds with those of more than MAX_WORDS in equal pieces."""
    cuts = [
        np.linspace(bounds[i], bounds[i + 1], -(-(bounds[i + 1] - bounds[i]) // MAX_WORDS) + 1)
        for i in np.flatnonzero(np.diff(bounds) > MAX_WORDS)
    ]
    return np.unique(np.concatenate([bounds, *cuts]).astype(np.int32))


def _arcs(word: Ints, head: Ints, guessed: Floats) -> Floats:
    """Scores as `best_trees` takes them, for sentences of one length."""
    candidates = np.column_stack((np.full(len(word), -1), word))[:, None, :]
    own = head[word][..., None]
    arcs = np.zeros_like(guessed)
    arcs[:, 1:] = _GIVEN * (own == candidates) + _LIFTED * ((own >= 0) & (head[own] == candidates))
    return (arcs + softmax(guessed)).astype(np.float32)


def token_spans(start: int, token: str, forms: list[str]) -> list[tuple[int, int]]:
    """The offsets of a token's words. If they do not spell it ("won't", "will not"), each has them all."""
    if sum(map(len, forms)) != len(token):
        return [(start, start + len(token))] * len(forms)
    return list(pairwise(accumulate(map(len, forms), initial=start)))

"""The default parser: the encoder's own heads."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sentcore.document import (
    NAME_TAGS,
    RELATIONS,
    WORD_CLASSES,
    Flags,
    Floats,
    Ints,
    Parsed,
    Trees,
    Words,
    distinct,
    governs,
)
from sentcore.encoder.runtime import Encoder, Reading
from sentcore.parsing.name_tags import best_name_tags
from sentcore.parsing.projective import best_trees
from sentcore.segmenting import segment

_ROOT, _PARATAXIS, _COMPOUND, _CONJ = map(RELATIONS.index, ("root", "parataxis", "compound", "conj"))
_NOUN, _PROPN, _VERB = map(WORD_CLASSES.index, ("NOUN", "PROPN", "VERB"))
_JOINING = np.isin(RELATIONS, ("cc", "punct"))
_NOMINAL = np.isin(RELATIONS, ("nsubj", "nsubj:pass", "obj", "obl", "nmod"))


class Decoded(NamedTuple):
    """Every array is by word."""

    word_class: Ints
    rule: Ints  # into `Lemmatizer.rules`
    head: Ints
    relation: Ints
    name_tag: Ints
    aspect_tag: Ints
    ctx: Floats


def decode(words: Words, readings: Iterable[Reading], ctx_width: int) -> Decoded:
    head, relation, word_class, rule, aspect_tag = np.empty((5, len(words)), np.int32)
    name_scores = np.empty((len(words), len(NAME_TAGS)), np.float32)
    ctx = np.empty((len(words), ctx_width), np.float32)
    for reading in readings:
        word, heads = reading.word, best_trees(reading.arcs)
        head[word] = np.where(heads < 0, -1, heads + word[:, :1])
        relation[word], word_class[word] = reading.relation, reading.word_class
        rule[word], ctx[word] = reading.lemma, reading.ctx
        name_scores[word], aspect_tag[word] = reading.name_scores, reading.aspect_tag
    relation[relation == _ROOT] = _PARATAXIS  # a second main clause
    relation[head < 0] = _ROOT
    return Decoded(word_class, rule, head, relation, best_name_tags(words, name_scores), aspect_tag, ctx)


def _nouns_places(word_class: Ints, head: Ints, relation: Ints) -> Flags:
    """Subjects, objects, and bare words in a list of nouns: "speed, weight and build"."""
    bare = ~governs(head, ~_JOINING[relation])
    return _NOMINAL[relation] | ((relation == _CONJ) & bare & (word_class[head] == _NOUN))


class EmbeddedParser:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def parse(self, texts: list[str]) -> Parsed:
        words = segment(texts)
        word_class, rule, head, relation, name_tag, aspect_tag, ctx = decode(
            words, self._encoder.read(words), self._encoder.ctx_width
        )
        word_class[self._common_nouns(words, word_class, name_tag, relation)] = _NOUN
        # A verb cannot hold a noun's place, and of the two guesses the place is the surer.
        word_class[(word_class == _VERB) & _nouns_places(word_class, head, relation)] = _NOUN
        lemmas, lemma = self._lemmas(words, word_class, rule)
        return Parsed(words, Trees(word_class, lemmas, lemma, head, relation, name_tag, aspect_tag), ctx)

    def _common_nouns(self, words: Words, word_class: Ints, name_tag: Ints, relation: Ints) -> Flags:
        """Those taken for names: rare ones like "debentures", and openers as in "Chief executive"."""
        lower = words.spelled(str.islower)
        opens = np.zeros(len(words), bool)
        opens[words.sentence_bounds[:-1]] = True
        opens &= (relation == _COMPOUND) & words.beside(lower & (word_class == _NOUN), 1)
        doubtful = (word_class == _PROPN) & (name_tag == 0) & (lower | opens)
        common = np.zeros(len(words.forms), bool)
        for form in np.unique(words.form[doubtful]).tolist():
            common[form] = bool(self._encoder.lemmatizer.bases(words.forms[form].lower(), _NOUN))
        return doubtful & common[words.form]

    def _lemmas(self, words: Words, word_class: Ints, rule: Ints) -> tuple[list[str], Ints]:
        lemmatize = self._encoder.lemmatizer
        sizes = max(len(words.forms), 1), len(WORD_CLASSES), len(lemmatize.rules)
        kinds, kind = np.unique(
            np.ravel_multi_index((words.form, word_class, rule), sizes), return_inverse=True
        )
        rows = np.column_stack(np.unravel_index(kinds, sizes)).tolist()
        lemmas, lemma = distinct([lemmatize(words.forms[form], *tags) for form, *tags in rows])
        return lemmas, lemma[kind]

"""The types that the stages pass along: flat arrays over all the words of many documents.

A `bounds` array has one more entry than it has groups: group `i` is `bounds[i]:bounds[i + 1]`.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

CALL_CHARACTERS = 1_000_000

WORD_CLASSES = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
RELATIONS = (
    "acl", "acl:relcl", "advcl", "advmod", "amod", "appos", "aux", "aux:pass", "case", "cc",
    "ccomp", "compound", "compound:prt", "conj", "cop", "csubj", "dep", "det", "discourse",
    "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark", "nmod", "nmod:desc",
    "nmod:poss", "nsubj", "nsubj:pass", "nummod", "obj", "obl", "obl:agent", "orphan", "parataxis",
    "punct", "reparandum", "root", "vocative", "xcomp",
)  # fmt: skip
NAME_TAGS = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
# An aspect is what a review rates: "battery life", but also "boots" and "set up".
ASPECT_TAGS = ("O", "B", "I")
# Which polarities a word's senses take (2010, section 3.1).
AMBIGUITIES = ("NONE", "POSNTR", "NEGNTR", "POSNEG", "ANY")


def relation_code(relation: str) -> int:
    """A Universal Dependencies relation's code; subtypes that we do not tell apart fall to their type."""
    return next(RELATIONS.index(r) for r in (relation, relation.split(":")[0], "dep") if r in RELATIONS)


def name_spans(name_tags: list[int]) -> list[tuple[int, int, int]]:
    """Each name's first word, one past its last, and opening tag."""
    spans: list[tuple[int, int, int]] = []
    for word, tag in enumerate(name_tags):
        if tag > 0 and tag % 2:
            spans.append((word, word + 1, tag))
        elif tag > 0 and spans and spans[-1][1] == word:
            spans[-1] = (spans[-1][0], word + 1, spans[-1][2])
    return spans


def bounds_of(sizes: Ints | Flags | list[int]) -> Ints:
    return np.concatenate(([0], np.cumsum(sizes))).astype(np.int32)


def owners(bounds: Ints) -> Ints:
    """The group of each member."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def distinct(strings: list[str]) -> tuple[list[str], Ints]:
    """Each string once, and for each of those given its place among them."""
    places = {string: place for place, string in enumerate(dict.fromkeys(strings))}
    return list(places), np.fromiter(map(places.__getitem__, strings), np.int32, len(strings))


def calls(texts: list[str]) -> Iterator[slice]:
    """Cuts many texts into calls of the analyzer, of the size that is quickest and small in memory."""
    first = size = 0
    for place, text in enumerate(texts):
        if size and size + len(text) > CALL_CHARACTERS:
            yield slice(first, place)
            first, size = place, 0
        size += len(text)
    if texts:
        yield slice(first, len(texts))


@dataclass(frozen=True)
class Words:
    """Documents cut into sentences and words. No sentence is empty; a document may be."""

    texts: list[str]
    forms: list[str]  # each distinct word once, with markup and curly quotes read out
    form: Ints  # by word: its place in `forms`
    start: Ints  # by word: code points into its document's text
    end: Ints
    sentence_bounds: Ints  # into the words
    document_bounds: Ints  # into the sentences

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def sentence(self) -> Ints:
        """By word: its sentence."""
        return owners(self.sentence_bounds)

    @cached_property
    def document(self) -> Ints:
        """By sentence: its document."""
        return owners(self.document_bounds)

    def spelled(self, test: Callable[[str], bool]) -> Flags:
        """By word: whether its form passes. Each distinct form is tested once."""
        return np.fromiter(map(test, self.forms), bool, len(self.forms))[self.form]

    def beside(self, flags: Flags, offset: int) -> Flags:
        """By word: the flag of the word so many places on in its sentence; false where there is none."""
        same = np.roll(self.sentence, -offset) == self.sentence
        same[slice(-offset, None) if offset > 0 else slice(-offset)] = False
        return np.roll(flags, -offset) & same


def governs(head: Ints, dependent: Flags) -> Flags:
    """By word: whether it is the head of any flagged word."""
    return np.bincount(head[dependent & (head >= 0)], minlength=len(head)) > 0


@dataclass(frozen=True)
class Trees:
    """A projective tree with one root for each sentence. Every array is by word."""

    word_class: Ints  # into WORD_CLASSES
    lemmas: list[str]  # lower case
    lemma: Ints  # into `lemmas`
    head: Ints  # the head's place among all the words, or -1 for a root
    relation: Ints  # into RELATIONS
    name_tag: Ints  # into NAME_TAGS; every name opens with a B- tag
    aspect_tag: Ints  # into ASPECT_TAGS

    def has_lemma(self, among: Container[str]) -> Flags:
        return np.array([lemma in among for lemma in self.lemmas], bool)[self.lemma]


@dataclass(frozen=True)
class Parsed:
    words: Words
    trees: Trees
    ctx: Floats  # by word: the encoder's vector of its sentiment in context


class Priors(NamedTuple):
    """What the lexicon says of each word. Every array is by word."""

    polarity: Ints  # POS, NTR or NEG
    reverser: Flags
    ambiguity: Ints  # into AMBIGUITIES


class Steps(NamedTuple):
    """Each joining of a head with one dependent, after every step that it contains.

    Words and steps are both nodes: word `w` is node `w`, and step `s` is node `len(words) + s`.
    A sentence of n words has n - 1 steps, and its last one spans it.
    """

    head: Ints  # by step: the head word
    dependent: Ints  # by step: the word that heads the dependent
    head_node: Ints  # by step: the node that holds the head so far
    dependent_node: Ints  # by step: the node that holds the whole dependent
    first: Ints  # by node: its first word
    last: Ints  # by node: one past its last word
    parent: Ints  # by node: the step's node that takes it in, or -1 for a root
    root: Ints  # by sentence: the node that spans it


class Composition(NamedTuple):
    """A composer's labels."""

    polarity: Ints  # by node: POS, NTR or NEG
    decisions: Floats  # by node and polarity: the larger, the surer
    probabilities: Floats  # by sentence and polarity


class Mentions(NamedTuple):
    """Names, compounds, nouns and personal pronouns, in reading order. Every array is by mention."""

    first: Ints  # its first word
    last: Ints  # one past its last word
    marker: Ints  # the word that heads it
    kind: Ints  # into MENTION_KINDS


MENTION_KINDS = ("person", "organization", "place", "name", "noun", "pronoun")

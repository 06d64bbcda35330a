"""Turns every kind of labelled text into the one kind of row that the encoder trains on."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from sentcore.corpora.example import Example
from sentcore.corpora.treebanks import Annotated
from sentcore.document import ASPECT_TAGS, NAME_TAGS, WORD_CLASSES, Floats, Ints, Words, relation_code
from sentcore.encoder.lemmas import KEEP, rule_for
from sentcore.segmenting import segment
from sentcore.segmenting.markup import clean
from sentcore.segmenting.sentences import MAX_WORDS

SENTENCE, PHRASE, TARGET, ASPECT = range(4)
TAGS = ("arcs", "relation", "word_class", "lemma")
CERTAIN = np.eye(len(NAME_TAGS), dtype=np.float32)  # a name tag as probabilities


@dataclass(frozen=True)
class Lesson:
    forms: list[str]
    tags: Ints | None = None  # by word and TAGS
    # A row is: SENTENCE, PHRASE or TARGET; first word; one past the last; weight of each polarity.
    # One of kind ASPECT is a word, and weighs each of ASPECT_TAGS.
    spans: Floats = field(default_factory=lambda: np.zeros((0, 6), np.float32))
    name_tags: Floats | None = None  # by word and NAME_TAGS: probabilities
    names: tuple[tuple[int, int, int], ...] = ()  # those that may be swapped: first, last, tag
    twin: "Lesson | None" = None  # the same with other names, which must get the same answers

    @property
    def size(self) -> int:
        return max(len(self.forms), self.twin.size if self.twin else 0)


def lemma_rules(sentences: list[Annotated], count: int) -> list[str]:
    counts = Counter(rule_for(row[1], row[2]) for s in sentences for row in s.rows or ())
    del counts[KEEP]
    return [KEEP, *(rule for rule, _ in counts.most_common(count - 1))]


def from_annotated(sentences: list[Annotated], rules: list[str]) -> list[Lesson]:
    rule_codes = {rule: code for code, rule in enumerate(rules)}
    lessons = []
    for sentence in sentences:
        tags = [
            (int(r[6]), relation_code(r[7]), WORD_CLASSES.index(r[3]), rule_codes.get(rule_for(*r[1:3]), 0))
            for r in sentence.rows or ()
        ]
        forms = [clean(form).text.strip() or "?" for form in sentence.forms]
        name_tags = CERTAIN[sentence.names] if sentence.names else None
        if len(forms) <= MAX_WORDS:
            lessons.append(Lesson(forms, np.array(tags) if tags else None, name_tags=name_tags))
    return lessons


def polarity_weights(examples: list[Example]) -> Floats:
    """Lifts a set's rare polarities part of the way, since macro-F1 counts each alike."""
    counts = Counter(t.polarity for e in examples for t in e.targets)
    counts.update(e.polarity for e in examples if e.polarity is not None)
    share = np.array([counts[p] for p in range(3)], np.float32) / max(1, counts.total())
    weights = share.clip(min=0.1) ** -0.6
    return weights / ((weights * share).sum() or 1)


def document_words(words: Words, document: int) -> slice:
    first, last = words.sentence_bounds[words.document_bounds[document : document + 2]]
    return slice(first, last)


def gold_spans(example: Example, start: Ints, end: Ints, weights: Floats) -> Floats:
    """An example's labels as `Lesson.spans`, given its words' offsets."""
    rows = []
    if example.polarity is not None:
        rows.append((SENTENCE, 0, len(start), *np.eye(3)[example.polarity] * weights))
    for kind, labelled, weight in (
        (PHRASE, example.phrases, np.full(3, max(1, len(example.phrases)) ** -0.9)),
        (TARGET, example.targets, weights * max(1, len(example.targets)) ** -0.3),
    ):
        for span in labelled:
            first, last = np.searchsorted(end, span.start, "right"), np.searchsorted(start, span.end)
            if first < last:
                rows.append((kind, first, last, *np.eye(3)[span.polarity] * weight))
    return np.array(rows, np.float32).reshape(-1, 6)


def aspect_tags(example: Example, start: Ints, end: Ints) -> Ints:
    """By word, into ASPECT_TAGS, given the words' offsets."""
    tags = np.zeros(len(start), np.int64)
    for target in example.targets:
        inside = np.flatnonzero((start < target.end) & (end > target.start))
        tags[inside], tags[inside[:1]] = ASPECT_TAGS.index("I"), ASPECT_TAGS.index("B")
    return tags


def from_examples(examples: list[Example]) -> list[Lesson]:
    words, weights = segment([e.text for e in examples]), polarity_weights(examples)
    lessons = []
    for document, example in enumerate(examples):
        own = document_words(words, document)
        if 0 < own.stop - own.start <= MAX_WORDS:
            spans = gold_spans(example, words.start[own], words.end[own], weights)
            if len(spans):
                lessons.append(Lesson([words.forms[f] for f in words.form[own]], spans=spans))
    return lessons

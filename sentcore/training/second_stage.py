"""Distils the teachers into the pruned network, so that every noun and step has a label."""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from sentcore.analyzer import Analyzer
from sentcore.corpora import catalog
from sentcore.corpora.example import Example
from sentcore.document import MENTION_KINDS, WORD_CLASSES, Floats, Ints, bounds_of, name_spans
from sentcore.linear import softmax
from sentcore.polarity import NEG, NTR, POS
from sentcore.results import Analysis
from sentcore.segmenting.sentences import MAX_WORDS
from sentcore.training import augment, first_stage, teacher_labels
from sentcore.training.distillation_text import unlabelled_texts
from sentcore.training.fitting import fit
from sentcore.training.lessons import (
    ASPECT,
    PHRASE,
    SENTENCE,
    TARGET,
    Lesson,
    document_words,
    gold_spans,
    polarity_weights,
)
from sentcore.training.network import from_weights
from sentcore.training.teacher_labels import TeacherLabel

# The share of each set's texts in one pass: of those that the teacher labelled, and of the rest.
SHARES = {
    "sst": (0.9, 0.6),
    "dynasent-1": (1.4, 1),
    "tweeteval": (1.2, 1),
    "pros-cons": (0.4, 0.02),
    "vader-tweets": (0.7, 0.5),
    "dong": (0.5, 0.1),
    "huliu": (0.7, 0.5),
    "laptops": (1.5, 1),
    "written-aspects": (2, 1),
}
USUAL_SHARES = (1, 1)
UNLABELLED_SHARES = (0.35, 0.7)  # of the other text, and of reviews
SYNTAX_SHARES = {"ewt": 1.1, "gum": 0.8, "wikigold": 0.6}
# Beside a gold label's 1: the teacher's label for a sentence, for all its mentions, for all its steps.
SENTENCE_WEIGHT, MENTIONS_WEIGHT, STEPS_WEIGHT = 0.9, 1.0, 0.5
# Where there is a gold label, it and the teacher's each weigh this much.
SHARED_WEIGHT = 0.6
# Of a word's aspect tag. Nouns are mentions anyway, so it is the verbs that count.
VERB_WEIGHT, WORD_WEIGHT = 0.25, 0.04
# No verb in these sets names an aspect.
NO_ASPECTS = ("sst", "tweeteval", "nyt", "newsmtsc-rw", "sentfin", "dong")
_NOUN, _VERB = MENTION_KINDS.index("noun"), WORD_CLASSES.index("VERB")


class Round(NamedTuple):
    passes: int
    peak_rate: float
    budget: int | None = None  # as `pruning.cost`


def _soft(kind: int, first: Ints, last: Ints, logits: Floats, weight: Floats | float) -> Floats:
    return np.column_stack(
        (np.full(len(first), kind), first, last, softmax(logits) * np.reshape(weight, (-1, 1)))
    )


def _means(logits: Floats, first: Ints, last: Ints) -> Floats:
    sums = np.vstack((np.zeros(3), logits.cumsum(0)))
    return (sums[last] - sums[first]) / (last - first)[:, None]


def taught_spans(gold: Floats, label: TeacherLabel, mentions: Ints, nodes: Ints) -> Floats:
    """Gold labels softened by the teacher's, and the teacher's for all that has none.

    `mentions` are rows of first, last and kind, and `nodes` of first and last.
    """
    size, kind = len(label.target), gold[:, 0]
    gold = gold.copy()
    gold[kind != PHRASE, 3:] *= SHARED_WEIGHT
    weight = SHARED_WEIGHT if (kind == SENTENCE).any() else SENTENCE_WEIGHT
    spans = [gold, _soft(SENTENCE, np.array([0]), np.array([size]), label.sentence[None], weight)]
    first, last = gold[kind == TARGET, 1:3].astype(int).T
    spans.append(
        _soft(TARGET, first, last, _means(label.target, first, last), gold[kind == TARGET, 3:].sum(1))
    )
    free = ~((mentions[:, :1] < last) & (mentions[:, 1:2] > first)).any(1)
    share = np.where(mentions[free, 2] < _NOUN, 2.5, 1.0)  # names are what analysts ask about
    share *= MENTIONS_WEIGHT * (0.4 if len(first) else 1) / max(share.sum(), 2.5)
    first, last = mentions[free, :2].T
    spans.append(_soft(TARGET, first, last, _means(label.target, first, last), share))
    if not (kind == PHRASE).any():
        first, last = nodes.T
        # The teacher learned its phrases from film reviews alone, so long steps lean on the sentence.
        whole = ((last - first) / size)[:, None] ** 2
        logits = (1 - whole) * _means(label.phrase, first, last) + whole * label.sentence
        spans.append(_soft(PHRASE, first, last, logits, STEPS_WEIGHT / len(nodes)))
    return np.vstack(spans).astype(np.float32)


def aspect_spans(aspect: Floats, word_class: Ints) -> Floats:
    word = np.arange(len(aspect))
    return _soft(ASPECT, word, word + 1, aspect, np.where(word_class == _VERB, VERB_WEIGHT, WORD_WEIGHT))


def no_aspect_spans(word_class: Ints) -> Floats:
    rows = [(ASPECT, verb, verb + 1, WORD_WEIGHT, 0, 0) for verb in np.flatnonzero(word_class == _VERB)]
    return np.array(rows, np.float32).reshape(-1, 6)


def _with_aspects(mentions: Ints, aspect: Floats) -> Ints:
    """Adds each word that opens an aspect, and that the earlier network took for no mention."""
    word = np.flatnonzero(aspect.argmax(1) == 1)
    word = word[~((mentions[:, :1] <= word) & (mentions[:, 1:2] > word)).any(0)]
    return np.vstack((mentions, np.column_stack((word, word + 1, np.full(len(word), _NOUN)))))


def teach(
    examples: list[Example],
    analysis: Analysis,
    labels: dict[int, TeacherLabel],
    name_labels: dict[int, Floats],
    no_aspects: bool,
) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons with the teacher's labels, and lessons with gold ones only."""
    words, steps, weights = analysis.parsed.words, analysis.steps, polarity_weights(examples)
    found = analysis.mentions
    mentions = np.column_stack((found.first, found.last, found.kind))
    nodes = np.column_stack((steps.first, steps.last))[np.argsort(steps.first, kind="stable")]
    owner = words.document[words.sentence]
    mention_bounds, node_bounds = (
        bounds_of(np.bincount(owner[rows[:, 0]], minlength=len(examples))) for rows in (mentions, nodes)
    )
    taught: list[Lesson] = []
    plain: list[Lesson] = []
    for document, (example, key) in enumerate(zip(examples, teacher_labels.keys(words), strict=True)):
        own = document_words(words, document)
        forms = [words.forms[f] for f in words.form[own]]
        spans = gold_spans(example, words.start[own], words.end[own], weights)
        label, word_class = labels.get(key), analysis.parsed.trees.word_class[own]
        if label and forms:
            own_mentions = mentions[slice(*mention_bounds[document : document + 2])].copy()
            own_mentions[:, :2] -= own.start
            own_nodes = nodes[slice(*node_bounds[document : document + 2])] - own.start
            if label.aspect is None:
                aspects = no_aspect_spans(word_class) if no_aspects else spans[:0]
            else:
                own_mentions = _with_aspects(own_mentions, label.aspect)
                aspects = aspect_spans(label.aspect, word_class)
            spans = np.vstack(
                (taught_spans(spans, label, own_mentions, own_nodes), aspects), dtype=np.float32
            )
        name_tags = name_labels.get(key)
        likeliest = analysis.parsed.trees.name_tag[own] if name_tags is None else name_tags.argmax(1)
        names = name_spans(likeliest.tolist())
        if len(spans):
            capitalised = tuple(name for name in names if forms[name[0]][0].isupper())
            (taught if label else plain).append(Lesson(forms, None, spans, name_tags, capitalised))
    return taught, plain


def emoji_lessons(neutral: list[Lesson], valence: Callable[[str], int], rng: random.Random) -> list[Lesson]:
    """A plain statement takes the polarity of the emoji after it."""
    faces = [chr(code) for code in (*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00))] + [
        ":)",
        ":(",
        ":D",
        ":/",
    ]
    by_valence = [[face for face in faces if valence(face) == polarity] for polarity in (POS, NTR, NEG)]
    made = []
    for lesson in neutral:
        polarity = rng.choices((POS, NTR, NEG), (2, 1, 2))[0]
        forms = (lesson.forms if rng.random() < 0.3 else augment.drop_full_stop(lesson).forms).copy()
        size = len(forms)
        forms += [rng.choice(by_valence[polarity])] * rng.choice((1, 1, 1, 2, 3))
        target = 0.9 * np.eye(3)[polarity] + 0.1 * np.eye(3)[NTR]
        spans = [(SENTENCE, 0, len(forms), *target), (PHRASE, size, size + 1, *0.3 * target)]
        made.append(Lesson(forms, spans=np.array(spans, np.float32)))
    return made


def _is_short_and_neutral(lesson: Lesson) -> bool:
    weights = lesson.spans[lesson.spans[:, 0] == SENTENCE, 3:].sum(0)
    return 2 < len(lesson.forms) < 14 and weights[NTR] > 0.8 * weights.sum()


def lesson_passes(data: Path, analyzer: Analyzer, passes: int, rng: random.Random) -> list[list[Lesson]]:
    """`analyzer` has an earlier encoder: it says where the mentions and steps are."""
    labels, name_labels = teacher_labels.read_sentiment(), teacher_labels.read_names()
    tagged = first_stage.syntax_lessons(data)
    names = augment.gather_names([lesson for pool in tagged.values() for lesson in pool], data, rng)
    # GUM's names follow other rules than the teacher's.
    tagged["gum"] = [replace(lesson, name_tags=None) for lesson in tagged["gum"]]
    sets = [(tagged[name], share) for name, share in SYNTAX_SHARES.items()]
    unlabelled = zip(unlabelled_texts(data), UNLABELLED_SHARES, strict=True)
    sources = [([Example(text) for text in texts], (share, 0.0), False) for texts, share in unlabelled]
    for name in catalog.READERS:
        sources.append(
            (catalog.load(data, name, "train"), SHARES.get(name, USUAL_SHARES), name in NO_ASPECTS)
        )
    for examples, shares, no_aspects in sources:
        if examples:
            analysis = analyzer.analyze(e.text for e in examples)
            sets += zip(teach(examples, analysis, labels, name_labels, no_aspects), shares, strict=True)
    neutral = [lesson for pool, _ in sets for lesson in pool if _is_short_and_neutral(lesson)]
    sets.append((emoji_lessons(rng.sample(neutral, 5000), analyzer.lexicon.valence, rng), 1 / passes))
    varied = ([augment.vary(x, names, rng) for x in hand] for hand in first_stage.deal(sets, passes, rng))
    return [[lesson for lesson in hand if lesson.size <= MAX_WORDS] for hand in varied]


def train(data: Path, analyzer: Analyzer, start: Path, checkpoint: Path, how: Round, seed: int) -> None:
    torch.manual_seed(seed)
    passes = lesson_passes(data, analyzer, how.passes, random.Random(seed))
    network = from_weights(torch.load(start))
    fit(network, passes, analyzer.lexicon.valence, checkpoint, how.peak_rate, how.budget)

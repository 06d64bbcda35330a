"""Lines an analysis up with the labels of the examples that it scored."""

from typing import NamedTuple

import numpy as np

from sentcore.corpora.example import Example
from sentcore.document import WORD_CLASSES, Floats, Ints, bounds_of
from sentcore.polarity import NTR
from sentcore.results import Analysis


class Matches(NamedTuple):
    """Every array is by label."""

    example: Ints
    place: Ints  # the document, mention or node that answers for the label, or -1
    gold: Ints


def _matches(rows: list[tuple[int, int, int]]) -> Matches:
    return Matches(*np.array(rows, np.int64).reshape(-1, 3).T)


def match_texts(examples: list[Example]) -> Matches:
    return _matches([(i, i, e.polarity) for i, e in enumerate(examples) if e.polarity is not None])


def match_targets(analysis: Analysis, examples: list[Example]) -> Matches:
    """A target takes the mention that overlaps it most."""
    words, mentions = analysis.parsed.words, analysis.mentions
    start, end = words.start[mentions.first], words.end[mentions.last - 1]
    bounds = np.searchsorted(mentions.first, words.sentence_bounds[words.document_bounds])
    rows = []
    for i, example in enumerate(examples):
        own = slice(bounds[i], bounds[i + 1])
        for target in example.targets:
            overlap = np.minimum(end[own], target.end) - np.maximum(start[own], target.start)
            rows.append((i, bounds[i] + overlap.argmax() if (overlap > 0).any() else -1, target.polarity))
    return _matches(rows)


def match_phrases(analysis: Analysis, examples: list[Example]) -> Matches:
    """The phrases that are a node below a root, give or take punctuation."""
    words, steps = analysis.parsed.words, analysis.steps
    spoken = bounds_of((analysis.parsed.trees.word_class != WORD_CLASSES.index("PUNCT")).astype(np.int32))
    below = np.flatnonzero(steps.parent >= 0)[::-1]
    spans = zip(spoken[steps.first[below]].tolist(), spoken[steps.last[below]].tolist(), strict=True)
    nodes = dict(zip(spans, below.tolist(), strict=True))
    rows = {}
    for i, example in enumerate(examples):
        low, high = words.sentence_bounds[words.document_bounds[i : i + 2]]
        for phrase in example.phrases:
            first = spoken[low + np.searchsorted(words.end[low:high], phrase.start, "right")]
            last = spoken[low + np.searchsorted(words.start[low:high], phrase.end)]
            if first < last and (first, last) in nodes and last - first < spoken[high] - spoken[low]:
                rows[first, last] = (i, nodes[first, last], phrase.polarity)
    return _matches(list(rows.values()))


def answers(matches: Matches, probabilities: Floats) -> Floats:
    """The probabilities given for each label. One that nothing answers for counts as neutral."""
    return np.vstack((probabilities, np.eye(3)[NTR]))[matches.place]

"""Whether a mention's evidence is what a reader would point to, and what the model relied on."""

import random
from typing import NamedTuple

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.corpora.example import Example, Labelled
from sentcore.evaluation.accuracy import measure
from sentcore.evaluation.matching import match_targets
from sentcore.polarity import NTR

Span = tuple[int, int]
MASK = "…"


class EvidenceFigures(NamedTuple):
    """Over the targets that the model finds polar."""

    hits: float  # the share whose evidence overlaps one of their opinion spans
    nearest_hits: float  # the same for the nearest polar word of the lexicon
    masked_drop: float  # the mean fall in the label's probability when the evidence is masked
    random_drop: float  # the same for a random span of as many words


def evidence_figures(analyzer: Analyzer, examples: list[Example]) -> EvidenceFigures:
    """Each example has one target, and its opinion spans as phrases."""
    rng = random.Random(0)
    analysis = analyzer.analyze(e.text for e in examples)
    words, rows = analysis.parsed.words, analysis.tables()["mentions"].to_pylist()
    hits, before, masked, control = [], [], [], []
    for document, place, _ in zip(*match_targets(analysis, examples), strict=True):
        if place < 0 or rows[place]["evidence"] is None:
            continue
        example, row, marker = examples[document], rows[place], analysis.mentions.marker[place]
        low, high = words.sentence_bounds[words.sentence[marker] :][:2]
        polar = low + np.flatnonzero(analysis.priors.polarity[low:high] != NTR)
        nearest = [(words.start[w], words.end[w]) for w in sorted(polar, key=lambda w: abs(w - marker))[:1]]
        evidence = (row["evidence_start"], row["evidence_end"])
        hits.append([_overlaps(spans, example.phrases) for spans in ([evidence], nearest)])
        label = Labelled(
            row["start_char"], row["end_char"], int(analysis.mention_probabilities[place].argmax())
        )
        size = int(((words.start[low:high] >= evidence[0]) & (words.end[low:high] <= evidence[1])).sum())
        others = [(words.start[w], words.end[w + size - 1]) for w in range(low, high - size + 1)]
        others = [span for span in others if not _overlaps([span], (label,))]
        if others and not _overlaps([evidence], (label,)):
            before.append(analysis.mention_probabilities[place].max())
            masked.append(_masked(example.text, evidence, label))
            control.append(_masked(example.text, rng.choice(others), label))
    after = (measure(analyzer, changed) for changed in (masked, control))
    drops = [np.mean(before - found.probabilities[np.arange(len(before)), found.gold]) for found in after]
    return EvidenceFigures(*np.mean(hits, 0), *drops)


def _overlaps(spans: list[Span], labelled: tuple[Labelled, ...]) -> bool:
    return any(start < other.end and other.start < end for start, end in spans for other in labelled)


def _masked(text: str, span: Span, target: Labelled) -> Example:
    start, end = span
    return Example(text[:start] + MASK.ljust(end - start) + text[end:], targets=(target,))

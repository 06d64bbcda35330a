"""What the sequence features, the recursion, the stack and `ctx` each add.

Every variant's SVM is fitted from nothing on the same held text, over the shipped encoder.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.composition.sequence import (
    MAX_SLICES,
    POL_FEATURES,
    SequenceComposer,
    SequenceWeights,
    Trace,
    weigh,
)
from sentcore.composition.slices import SLICE_KINDS, Template, sequence_features
from sentcore.corpora import catalog
from sentcore.corpora.example import Example
from sentcore.document import Parsed, Priors, Steps, owners
from sentcore.entities.contextual import ContextualScorer, MentionWeights
from sentcore.evaluation.accuracy import Outcomes, outcomes
from sentcore.evaluation.matching import match_phrases
from sentcore.evaluation.scorecard import table
from sentcore.results import Analysis
from sentcore.training import svms

SENTENCE_SETS = ("sst", "dynasent-1", "nyt")
TARGET_SETS = ("restaurants", "laptops", "mams", "newsmtsc-rw", "sentfin")
COST = 0.1


class PriorsOnly(SequenceComposer):
    """Without recursion: a step's sequence is its words' priors."""

    slices = MAX_SLICES

    def trace(self, parsed: Parsed, priors: Priors, steps: Steps) -> Trace:
        trace = super().trace(parsed, priors, steps)
        bounds, found = sequence_features(Template(), parsed.trees, priors, steps.first, steps.last)
        kept = found < self.slices * SLICE_KINDS
        features = np.full_like(trace.features, -1)
        features[owners(bounds)[kept], found[kept] // SLICE_KINDS] = found[kept]
        pol = weigh(features, self.weights.step_pol)
        pol[steps.root] = weigh(features[steps.root], self.weights.root_pol)
        return trace._replace(features=features, decisions=trace.ctx + trace.bias + pol)


class NoSequence(PriorsOnly):
    slices = 0


def _without_ctx(analysis: Analysis) -> Analysis:
    return replace(analysis, parsed=replace(analysis.parsed, ctx=np.zeros_like(analysis.parsed.ctx)))


def _without_stack(analysis: Analysis) -> Analysis:
    polarity = np.zeros_like(analysis.composition.polarity)
    return replace(analysis, composition=analysis.composition._replace(polarity=polarity))


def _whole(analysis: Analysis) -> Analysis:
    return analysis


def ablation(data: Path, analyzer: Analyzer) -> Iterator[str]:
    sample = svms.held_sample(data, analyzer)
    width = sample.analysis.parsed.ctx.shape[1]
    tests: dict[str, tuple[list[Example], Analysis]] = {}
    for name in SENTENCE_SETS + TARGET_SETS:
        examples = catalog.load(data, name, "test")
        tests[name] = examples, analyzer.analyze(e.text for e in examples)

    rows: list[list[object]] = []
    blank = SequenceWeights(
        *(np.zeros(shape, np.float32) for shape in [(POL_FEATURES, 3), (width, 3), 3] * 2)
    )
    for title, kind, change in (
        ("`ctx` and recursive sequences", SequenceComposer, _whole),
        ("`ctx` and sequences of priors", PriorsOnly, _whole),
        ("`ctx` alone", NoSequence, _whole),
        ("recursive sequences alone", SequenceComposer, _without_ctx),
        ("sequences of priors alone", PriorsOnly, _without_ctx),
    ):
        composer = kind(
            svms.fit_sequence(blank, sample._replace(analysis=change(sample.analysis)), COST, kind)
        )
        composed = {
            name: replace(found, composition=composer.compose(found.parsed, found.priors, found.steps))
            for name, found in ((name, change(tests[name][1])) for name in SENTENCE_SETS)
        }
        phrases = match_phrases(composed["sst"], tests["sst"][0])
        below = Outcomes(phrases.gold, composed["sst"].composition.decisions[phrases.place])
        rows.append(
            [title, *(outcomes(composed[n], tests[n][0]).macro_f1 for n in SENTENCE_SETS), below.macro_f1]
        )
    yield from table(("steps' features", *SENTENCE_SETS, "SST phrases"), rows)

    rows = []
    nothing = MentionWeights(np.zeros((width, 3), np.float32), np.zeros((3, 3), np.float32), np.zeros(3))
    for title, change in (
        ("`ctx` and the stack", _whole),
        ("`ctx` alone", _without_stack),
        ("the stack alone", _without_ctx),
    ):
        scorer = ContextualScorer(
            svms.fit_mentions(nothing, sample._replace(analysis=change(sample.analysis)), COST)
        )
        scored = (outcomes(svms.rescored(change(tests[n][1]), scorer), tests[n][0]) for n in TARGET_SETS)
        rows.append([title, *(found.macro_f1 for found in scored)])
    yield from table(("mentions' features", *TARGET_SETS), rows)

"""Fits the `contextual` model's two SVMs, starting from weights that already work.

The shipped model starts from the encoder's own training heads, and `sentcore train` from the
shipped model. The starting decisions are features that are hardly penalised, so a few examples
correct those weights and many can overrule them. All is linear, and folds into one array.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.svm import LinearSVC

from sentcore.analyzer import Analyzer
from sentcore.composition.sequence import POL_FEATURES, SequenceComposer, SequenceWeights
from sentcore.corpora import catalog
from sentcore.corpora.example import Example
from sentcore.document import Floats, Ints
from sentcore.entities.contextual import ContextualScorer, MentionWeights, stack_shares
from sentcore.evaluation.matching import match_phrases, match_targets, match_texts
from sentcore.linear import softmax, span_means
from sentcore.model_files import FORMAT_VERSION, arrays, packed
from sentcore.polarity import NTR
from sentcore.results import Analysis
from sentcore.training.lessons import polarity_weights
from sentcore.voices import SENTENCE_NEUTRAL_VOICE, voices

# The sequences depend on the SVM's decisions for the steps below, so it is fitted again on its own.
ROUNDS = 3
START_SCALE = 5.0
STEP_COST = 0.01
# Most phrases are neutral, so each of those weighs less.
NEUTRAL_STEP = 0.6


class Sample(NamedTuple):
    examples: list[Example]
    analysis: Analysis
    weights: Floats  # by example and polarity


def held_sample(data: Path, analyzer: Analyzer) -> Sample:
    """The text that the encoder and its teacher never saw."""
    sets = [held for name in catalog.READERS if (held := catalog.load(data, name, "held"))]
    examples = [example for held in sets for example in held]
    weights = np.vstack([np.tile(polarity_weights(held), (len(held), 1)) for held in sets])
    return Sample(examples, analyzer.analyze(example.text for example in examples), weights)


def refit(start: Floats, rows: Floats, gold: Ints, weight: Floats, cost: float) -> Floats:
    """New weights by feature and polarity. `cost` is the SVM's C."""
    features = np.hstack((START_SCALE * rows @ start, rows))
    # One blank row of each polarity, so that a sample which lacks one still fits three classes.
    svm = LinearSVC(C=cost, dual=False, fit_intercept=False).fit(
        np.vstack((features, np.zeros((3, features.shape[1])))),
        np.append(gold, range(3)),
        np.append(weight, np.ones(3)),
    )
    return START_SCALE * start @ svm.coef_.T[:3] + svm.coef_.T[3:]


def sharpness(decisions: Floats, gold: Ints, weight: Floats) -> float:
    """The factor that makes the softmax of these decisions most likely (temperature scaling)."""

    def surprise(factor: float) -> float:
        return float(-np.log(softmax(factor * decisions)[np.arange(len(gold)), gold] + 1e-9) @ (weight > 0))

    return optimize.minimize_scalar(surprise, bounds=(0.2, 6)).x


def _node_rows(analysis: Analysis, features: Ints, nodes: Ints) -> Floats:
    """The nodes' features, in the order of `SequenceWeights`."""
    parsed, steps = analysis.parsed, analysis.steps
    pol = np.zeros((len(nodes), POL_FEATURES + 1))
    pol[np.arange(len(nodes))[:, None], features[nodes]] = 1
    ctx = span_means(parsed.ctx, parsed.words.sentence_bounds, steps.first[nodes], steps.last[nodes])
    return np.hstack((pol[:, :-1], ctx, np.ones((len(nodes), 1))))


def _refitted(
    start: tuple[Floats, ...], rows: Floats, gold: Ints, weight: Floats, cost: float
) -> list[Floats]:
    """Calibrated weights, in the same parts as `start`. Without labels they stay as they are."""
    if not weight.any():
        return list(start)
    flat = refit(np.vstack(start), rows, gold, weight, cost)
    flat = (flat * sharpness(rows @ flat, gold, weight)).astype(np.float32)
    parts = np.split(flat, np.cumsum([len(np.atleast_2d(part)) for part in start])[:-1])
    return [part.reshape(like.shape) for part, like in zip(parts, start, strict=True)]


def fit_sequence(
    start: SequenceWeights, sample: Sample, cost: float, composer: type[SequenceComposer] = SequenceComposer
) -> SequenceWeights:
    """The steps learn from phrases, and then the roots from whole texts, at this `cost`."""
    analysis, words = sample.analysis, sample.analysis.parsed.words
    texts, phrases = match_texts(sample.examples), match_phrases(analysis, sample.examples)
    weights, stages = start, (analysis.parsed, analysis.priors, analysis.steps)
    for _ in range(ROUNDS if len(phrases.gold) else 0):
        rows = _node_rows(analysis, composer(weights).trace(*stages).features, phrases.place)
        weight = sample.weights[phrases.example].mean(1) * np.where(phrases.gold == NTR, NEUTRAL_STEP, 1)
        pol, ctx, bias = _refitted(start[:3], rows, phrases.gold, weight, STEP_COST)
        weights = start._replace(step_pol=pol, step_ctx=ctx, step_bias=bias)
    trace = composer(weights).trace(*stages)
    # A text of several sentences is the blend of their roots that gives a document its score.
    voice = voices(words.document, softmax(trace.decisions[analysis.steps.root]), SENTENCE_NEUTRAL_VOICE)
    shape = (len(words.texts), len(voice))
    blend = sparse.csr_array((voice, np.arange(len(voice)), words.document_bounds), shape)
    rows = blend[texts.example] @ _node_rows(analysis, trace.features, analysis.steps.root)
    weight = sample.weights[texts.example, texts.gold]
    pol, ctx, bias = _refitted(start[3:], rows, texts.gold, weight, cost)
    return weights._replace(root_pol=pol, root_ctx=ctx, root_bias=bias)


def fit_mentions(start: MentionWeights, sample: Sample, cost: float) -> MentionWeights:
    """`sample.analysis` must come from the sequence SVM that the result will be used with."""
    analysis, parsed, mentions = sample.analysis, sample.analysis.parsed, sample.analysis.mentions
    targets = match_targets(analysis, sample.examples)
    example, place, gold = (column[targets.place >= 0] for column in targets)
    ctx = span_means(parsed.ctx, parsed.words.sentence_bounds, mentions.first[place], mentions.last[place])
    stack = stack_shares(parsed, analysis.steps, analysis.composition, mentions)[place]
    rows = np.hstack((ctx, stack, np.ones((len(gold), 1))))
    return MentionWeights(*_refitted(start, rows, gold, sample.weights[example, gold], cost))


def as_files(steps: SequenceWeights, mentions: MentionWeights) -> dict[str, bytes]:
    return {
        "steps.npz": packed(steps._asdict()),
        "mentions.npz": packed(mentions._asdict()),
        "model.json": json.dumps({"format_version": FORMAT_VERSION, "kind": "contextual"}).encode(),
    }


class Fitted(NamedTuple):
    files: dict[str, bytes]
    analysis: Analysis  # the sample's, by the new SVMs


def fit(files: dict[str, bytes], sample: Sample, cost: float) -> Fitted:
    """Refits each of a model's SVMs that the sample has labels for."""
    old = sample.analysis
    steps = fit_sequence(SequenceWeights(**arrays(files, "steps.npz")), sample, cost)
    new = replace(old, composition=SequenceComposer(steps).compose(old.parsed, old.priors, old.steps))
    mentions = fit_mentions(
        MentionWeights(**arrays(files, "mentions.npz")), sample._replace(analysis=new), cost
    )
    return Fitted(as_files(steps, mentions), rescored(new, ContextualScorer(mentions)))


def rescored(analysis: Analysis, scorer: ContextualScorer) -> Analysis:
    stages = analysis.parsed, analysis.priors, analysis.steps, analysis.composition, analysis.mentions
    return replace(analysis, mention_probabilities=scorer.score(*stages))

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
from sentcore.results import Analysis
from sentcore.training.lessons import polarity_weights
from sentcore.voices import SENTENCE_NEUTRAL_VOICE, voices

# The sequences depend on the SVM's decisions for the steps below, so it is fitted again on its own.
ROUNDS = 3
START_SCALE = 5.0
# All the phrases of a text together weigh this much beside its root.
PHRASE_WEIGHT = 1.0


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
        return -np.log(softmax(factor * decisions)[np.arange(len(gold)), gold] + 1e-9) @ (weight > 0)

    return optimize.minimize_scalar(surprise, bounds=(0.2, 6)).x


def _node_rows(analysis: Analysis, features: Ints, nodes: Ints) -> Floats:
    """The nodes' features, in the order of `SequenceWeights`."""
    parsed, steps = analysis.parsed, analysis.steps
    pol = np.zeros((len(nodes), POL_FEATURES + 1))
    pol[np.arange(len(nodes))[:, None], features[nodes]] = 1
    ctx = span_means(parsed.ctx, parsed.words.sentence_bounds, steps.first[nodes], steps.last[nodes])
    is_root = (steps.parent[nodes] < 0)[:, None]
    return np.hstack((pol[:, :-1], ctx * ~is_root, ctx * is_root, ~is_root, is_root))


def _split(flat: Floats, like: tuple[Floats, ...]) -> list[Floats]:
    parts = np.split(flat.astype(np.float32), np.cumsum([len(np.atleast_2d(part)) for part in like])[:-1])
    return [part.reshape(model.shape) for part, model in zip(parts, like, strict=True)]


def fit_sequence(
    start: SequenceWeights, sample: Sample, cost: float, composer: type[SequenceComposer] = SequenceComposer
) -> SequenceWeights:
    analysis, words = sample.analysis, sample.analysis.parsed.words
    texts, phrases = match_texts(sample.examples), match_phrases(analysis, sample.examples)
    weight = np.append(
        sample.weights[texts.example, texts.gold],
        PHRASE_WEIGHT
        * sample.weights[phrases.example].mean(1)
        / np.bincount(phrases.example)[phrases.example],
    )
    if not weight[: len(texts.gold)].any():
        return start
    weights = start
    for _ in range(ROUNDS):
        trace = composer(weights).trace(analysis.parsed, analysis.priors, analysis.steps)
        # A text of several sentences is the blend of their roots that gives a document its score.
        voice = voices(words.document, softmax(trace.decisions[analysis.steps.root]), SENTENCE_NEUTRAL_VOICE)
        shape = (len(words.texts), len(voice))
        blend = sparse.csr_array((voice, np.arange(len(voice)), words.document_bounds), shape)
        roots = blend[texts.example] @ _node_rows(analysis, trace.features, analysis.steps.root)
        rows = np.vstack((roots, _node_rows(analysis, trace.features, phrases.place)))
        flat = refit(np.vstack(start), rows, np.append(texts.gold, phrases.gold), weight, cost)
        weights = SequenceWeights(
            *_split(flat * sharpness(roots @ flat, texts.gold, weight[: len(roots)]), start)
        )
    return weights


def fit_mentions(start: MentionWeights, sample: Sample, cost: float) -> MentionWeights:
    """`sample.analysis` must come from the sequence SVM that the result will be used with."""
    analysis, parsed, mentions = sample.analysis, sample.analysis.parsed, sample.analysis.mentions
    targets = match_targets(analysis, sample.examples)
    example, place, gold = (column[targets.place >= 0] for column in targets)
    ctx = span_means(parsed.ctx, parsed.words.sentence_bounds, mentions.first[place], mentions.last[place])
    stack = stack_shares(parsed, analysis.steps, analysis.composition, mentions)[place]
    rows = np.hstack((ctx, stack, np.ones((len(gold), 1))))
    weight = sample.weights[example, gold]
    if not weight.any():
        return start
    flat = refit(np.vstack(start), rows, gold, weight, cost)
    return MentionWeights(*_split(flat * sharpness(rows @ flat, gold, weight), start))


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

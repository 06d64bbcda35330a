"""Fits the papers' SVMs: over flat sequences, over recursive ones, and the committee."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

from sentcore.composition.flat import FlatModel
from sentcore.composition.lexical import FEATURES, LexicalComposer, LexicalWeights
from sentcore.composition.sequence import MAX_SLICES
from sentcore.composition.slices import Template, as_matrix, sequence_features
from sentcore.document import Flags, Floats, Ints, bounds_of
from sentcore.entities.committee import Committee, kernel_row, template
from sentcore.evaluation.matching import match_phrases, match_targets, match_texts
from sentcore.polarity import NEG, NTR, POS
from sentcore.training.papers.samples import Sample
from sentcore.training.svms import sharpness

# A model that learned from two polarities never answers neutral.
NEVER = -100.0
# The recursive SVM's features depend on its decisions for the steps below, so it is fitted again on its own.
ROUNDS = 4
MEMBER_EXAMPLES = 2500
MEMBER_COST = 1.0


class Fitting(NamedTuple):
    cost: float = 1.0  # the SVM's C; the paper kept LIBSVM's default
    phrase_weight: float = 0.0  # of one phrase, beside a whole text's 1
    neutral_weight: float = 1.0
    negative_weight: float = 1.0
    plain_positive_weight: float = 1.0  # of a positive example with no polar word or reverser

    def weights(self, gold: Ints, is_phrase: Flags) -> Floats:
        by_polarity = np.array([1.0, self.neutral_weight, self.negative_weight])
        return np.where(is_phrase, self.phrase_weight, 1.0) * by_polarity[gold]


def _linear_svm(rows: sparse.csr_array, gold: Ints, weight: Floats, cost: float) -> tuple[Floats, Floats]:
    """Weights by feature and polarity, and a bias, scaled so that their softmax is a probability."""
    svm = LinearSVC(C=cost, dual=False, tol=1e-3).fit(rows, gold, weight)
    flat = np.vstack((svm.coef_.T, svm.intercept_))
    if len(svm.classes_) == 2:
        flat = flat * (-1, 0, 1)
        flat[-1, NTR] = NEVER
    flat = (flat * sharpness(rows @ flat[:-1] + flat[-1], gold, weight)).astype(np.float32)
    return flat[:-1], flat[-1]


def fit_flat(sample: Sample, features: Template, how: Fitting) -> FlatModel:
    """A text's sequence runs over all its sentences."""
    analysis, steps = sample.analysis, sample.analysis.steps
    texts, phrases = match_texts(sample.examples), match_phrases(analysis, sample.examples)
    first = np.append(sample.text_bounds[texts.place], steps.first[phrases.place]).astype(np.int32)
    last = np.append(sample.text_bounds[texts.place + 1], steps.last[phrases.place]).astype(np.int32)
    bounds, found = sequence_features(features, analysis.parsed.trees, analysis.priors, first, last)
    known, is_phrase = np.unique(found), np.arange(len(first)) >= len(texts.gold)
    gold = np.append(texts.gold, phrases.gold)
    weight = how.weights(gold, is_phrase)
    charged = bounds_of((analysis.priors.polarity != NTR) | analysis.priors.reverser)
    weight[(gold == POS) & (charged[first] == charged[last])] *= how.plain_positive_weight
    return FlatModel(features, known, *_linear_svm(as_matrix(bounds, found, known), gold, weight, how.cost))


def fit_recursive(sample: Sample, how: Fitting) -> LexicalWeights:
    """Learns from the roots of texts of one sentence, and from the phrases that are steps."""
    analysis, bounds = sample.analysis, sample.analysis.parsed.words.document_bounds
    texts, phrases = match_texts(sample.examples), match_phrases(analysis, sample.examples)
    single = np.diff(bounds)[texts.place] == 1
    node = np.append(analysis.steps.root[bounds[texts.place[single]]], phrases.place)
    gold, is_phrase = np.append(texts.gold[single], phrases.gold), np.arange(len(node)) >= single.sum()
    weights = _propagation()
    for _ in range(ROUNDS):
        trace = LexicalComposer(weights).trace(analysis.parsed, analysis.priors, analysis.steps)
        kept = np.isin(node, trace.classified)
        features = trace.features[node[kept]]
        rows = as_matrix(bounds_of((features >= 0).sum(1)), features[features >= 0], np.arange(FEATURES))
        weights = LexicalWeights(*_linear_svm(rows, gold[kept], how.weights(gold, is_phrase)[kept], how.cost))
    return weights


def _propagation() -> LexicalWeights:
    """The start: each polar slice votes for its own polarity."""
    weights = np.zeros((FEATURES, 3), np.float32)
    for polarity in (POS, NEG):
        weights[polarity : 4 * MAX_SLICES : 4, polarity] = 1
    return LexicalWeights(weights, 0.5 * np.eye(3, dtype=np.float32)[NTR])


def fit_committee(samples: list[Sample]) -> Committee:
    """A member for each sample. A target's label is that of its sentence, its largest (sub)context."""
    support, coefficients, intercepts = zip(*map(_fit_member, samples), strict=True)
    return Committee(
        np.ascontiguousarray(np.vstack(support).T),
        np.hstack(coefficients).astype(np.float32),
        np.array(intercepts, np.float32),
        bounds_of([len(vectors) for vectors in support]),
    )


def _fit_member(sample: Sample) -> tuple[Ints, Floats, Floats]:
    analysis, targets = sample.analysis, match_targets(sample.analysis, sample.examples)
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(targets.place >= 0))[:MEMBER_EXAMPLES]
    marker = analysis.mentions.marker[targets.place[chosen]]
    root = analysis.steps.root[analysis.parsed.words.sentence[marker]]
    rows = template(
        analysis.parsed, analysis.priors, analysis.steps, analysis.composition.polarity, marker, root
    )
    by_slot = np.ascontiguousarray(rows.T)
    svm = SVC(C=MEMBER_COST, kernel="precomputed", class_weight="balanced")
    svm.fit(np.array([kernel_row(row, by_slot) for row in rows]), targets.gold[chosen])
    # LIBSVM keeps, for each support vector, one coefficient against each of the two other polarities.
    own, (first, second) = targets.gold[chosen][svm.support_], svm.dual_coef_
    by_pair = (
        first * (own != NEG),
        np.select((own == POS, own == NEG), (second, first)),
        second * (own != POS),
    )
    return rows[svm.support_], np.array(by_pair), svm.intercept_

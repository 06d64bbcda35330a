"""The lexicon's classifier, in two levels.

Ridge regressions rate every entry from its senses, its spelling and its vectors. Boosted trees then
decide from an entry's ratings and those of its neighbours. The trees learn from ratings made without the
entry's word family, so that they know how far to trust them on words that no list has.
"""

import zlib
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import Ridge

from sentcore.document import Flags, Floats, Ints
from sentcore.polarity import NEG, POS
from sentcore.training.lexicon.features import Features, Matrix
from sentcore.training.lexicon.labels import UNLABELLED, Labels
from sentcore.training.lexicon.wordnet import WordNet

FOLDS = 5
# Words that open with the same letters ("annoy", "annoying") are held out together.
FAMILY_LETTERS = 5


class Judgement(NamedTuple):
    polarity: Floats  # by entry and polarity: a probability
    reverser: Floats  # by entry: a probability


class Learned(NamedTuple):
    final: Judgement
    held_out: Judgement  # for labelled entries: what a classifier says that never saw their family
    sense_ratings: Floats  # by synset: how positive and how negative


def learn(wordnet: WordNet, features: Features, labels: Labels) -> Learned:
    fold = np.array([zlib.crc32(term[:FAMILY_LETTERS].encode()) % FOLDS for term, _ in wordnet.entries])
    inputs = sparse.hstack([features.sense_weights @ features.senses, features.spellings], format="csr")
    everything = np.ones(len(fold), dtype=np.bool_)
    weak = _fit(inputs, labels.weak, everything, alpha=8.0).predict(inputs)
    seen = _evidence(features, inputs, labels, everything, weak)
    unseen = np.empty_like(seen)
    for k in range(FOLDS):
        unseen[fold == k] = _evidence(features, inputs, labels, fold != k, weak)[fold == k]
    # A labelled entry's own label is in `seen`, so the trees are surer of it than of the others.
    polarity, held_polarity = _decide(seen, unseen, labels.polarity, fold)
    reverser, held_reverser = _decide(seen, unseen, labels.reverser, fold)
    by_sense = features.sense_weights @ features.senses
    senses = _fit(by_sense, polarity[:, [POS, NEG]], labels.polarity != UNLABELLED).predict(features.senses)
    return Learned(Judgement(polarity, reverser[:, 1]), Judgement(held_polarity, held_reverser[:, 1]), senses)


def _fit(inputs: Matrix | Floats, targets: Floats, rows: Flags, alpha: float = 1.0) -> Ridge:
    return Ridge(alpha=alpha, tol=1e-2).fit(inputs[rows], targets[rows].astype(np.float32))


def _evidence(features: Features, inputs: Matrix, labels: Labels, allowed: Flags, weak: Floats) -> Floats:
    """By entry: the first level's ratings, trained on the allowed entries, then its neighbours'."""
    polar = np.column_stack((labels.polarity == POS, labels.polarity == NEG))
    tasks = ((polar, labels.polarity), ((labels.reverser == 1)[:, None], labels.reverser))
    own, blends = [], []
    for targets, label in tasks:
        rows = allowed & (label != UNLABELLED)
        ratings = [
            _fit(x, targets, rows).predict(x).reshape(len(rows), -1) for x in (inputs, features.vectors)
        ]
        own += ratings
        blends.append(np.where(rows[:, None], targets, 0.6 * ratings[0] + 0.4 * ratings[1]))
    passed_on = np.hstack(blends).astype(np.float32)
    passed_on[:, 0] -= passed_on[:, 1]  # trees cannot subtract
    around = [np.where(m.getnnz(axis=1)[:, None] > 0, m @ passed_on, np.nan) for m in features.neighbours]
    signed = [rating[:, :1] - rating[:, 1:] for rating in own[:2]]
    return np.hstack([*own, *signed, *around, weak[:, [0, 2]], features.traits], dtype=np.float32)


def _decide(seen: Floats, unseen: Floats, label: Ints, fold: Ints) -> tuple[Floats, Floats]:
    """The mean of one model for each fold, and each labelled entry as judged by the model without it."""
    labelled = label != UNLABELLED
    final, held_out = np.zeros((2, len(label), label.max() + 1))
    for k in range(FOLDS):
        trees = HistGradientBoostingClassifier(
            learning_rate=0.15,
            max_iter=50,
            max_leaf_nodes=16,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        ).fit(unseen[labelled & (fold != k)], label[labelled & (fold != k)])
        held_out[labelled & (fold == k)] = trees.predict_proba(unseen[labelled & (fold == k)])
        final += trees.predict_proba(seen) / FOLDS
    return final, held_out

"""The `papers` model's recursive composer: the sequence SVM with the papers' feature groups alone."""

from typing import NamedTuple

import numpy as np

from sentcore.composition.roles import ROLES, roles
from sentcore.composition.sequence import MAX_SLICES, PAIR_COUNT, POL_FEATURES, decide, labelled, word_slices
from sentcore.composition.sure import sure
from sentcore.document import AMBIGUITIES, WORD_CLASSES, Composition, Floats, Ints, Parsed, Priors, Steps

# Each tag's group and number of values. A tag is composite with the pair of decisions below its step.
_TAGS = (("pol", 4), ("wsd", len(AMBIGUITIES) ** 2), ("pos", len(WORD_CLASSES)), ("syn", len(ROLES)))
_BLOCKS = POL_FEATURES + PAIR_COUNT * np.cumsum([0, *(size for _, size in _TAGS)])
FEATURES = int(_BLOCKS[-1])
_GROUP = np.array(["pol"] * (MAX_SLICES + 1) + [group for group, _ in _TAGS])  # by column of features


class LexicalWeights(NamedTuple):
    """Each array ends in an axis of polarities."""

    features: Floats
    bias: Floats


class LexicalTrace(NamedTuple):
    features: Ints  # by node, padded with -1
    classified: Ints  # the nodes that the SVM decided; the others bypassed it
    decisions: Floats


class LexicalComposer:
    def __init__(self, weights: LexicalWeights) -> None:
        self.weights = weights

    def compose(self, parsed: Parsed, priors: Priors, steps: Steps) -> Composition:
        return labelled(self.trace(parsed, priors, steps).decisions, steps)

    def shares(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        features, classified, decisions = self.trace(parsed, priors, steps)
        by_svm = np.isin(np.arange(len(decisions)), classified)[:, None]
        weights = np.where(features[..., None] >= 0, self.weights.features[features], 0)
        shares = {group: by_svm * weights[:, group == _GROUP].sum(1) for group, _ in _TAGS}
        return shares | {"bias": by_svm * self.weights.bias, "lexicon": ~by_svm * decisions}

    def trace(self, parsed: Parsed, priors: Priors, steps: Steps) -> LexicalTrace:
        trees, head, dependent = parsed.trees, steps.head, steps.dependent
        tags = (
            2 * priors.reverser[head] + priors.reverser[dependent],
            priors.ambiguity[head] * len(AMBIGUITIES) + priors.ambiguity[dependent],
            trees.word_class[head],
            roles(trees)[dependent],
        )
        blocks = (_BLOCKS[:-1] + PAIR_COUNT * np.column_stack(tags).astype(np.int64)).astype(np.int32)
        decisions = np.vstack((sure(priors.polarity), np.tile(self.weights.bias, (len(head), 1))))
        slices = word_slices(trees.word_class, priors)
        features = decide(slices, steps, blocks, True, self.weights.features, decisions)
        return LexicalTrace(features, np.flatnonzero(features[:, MAX_SLICES] >= 0), decisions)

"""The 2010 paper's own parsing (section 3): each step is classified from its words' priors alone."""

from typing import Any, NamedTuple, Self

import numpy as np

from sentcore.composition.second_pass import displayed, majority, mask_gaps_and_islands
from sentcore.composition.sequence import NO_SLICE, labelled, word_slices
from sentcore.composition.slices import Template, as_matrix, sequence_features
from sentcore.composition.sure import sure
from sentcore.document import Composition, Floats, Ints, Parsed, Priors, Steps, bounds_of
from sentcore.polarity import NTR

# By how much the second pass puts its polarity ahead, where it overrules a root.
_OVERRULING = 0.25


class FlatModel(NamedTuple):
    template: Template
    features: Ints  # those seen in training, in order
    weights: Floats  # by feature and polarity
    bias: Floats

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> Self:
        return cls(**arrays)._replace(template=Template(*arrays["template"].tolist()))


class FlatComposer:
    def __init__(self, model: FlatModel) -> None:
        self.model = model

    def compose(self, parsed: Parsed, priors: Priors, steps: Steps) -> Composition:
        return labelled(np.sum(list(self.shares(parsed, priors, steps).values()), axis=0), steps)

    def shares(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        shares = self._first_pass(parsed, priors, steps)
        decisions, words = np.sum(list(shares.values()), axis=0), parsed.words
        shown = mask_gaps_and_islands(displayed(parsed, steps, decisions.argmax(1)), words.sentence_bounds)
        said = majority(shown, words.sentence, len(steps.root))
        overruled = (said != NTR) & (said != decisions[steps.root].argmax(1))
        root, said = steps.root[overruled], said[overruled]
        shares["2nd pass"] = np.zeros_like(decisions)
        shares["2nd pass"][root, said] = decisions[root].max(1) - decisions[root, said] + _OVERRULING
        return shares

    def _first_pass(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        template, known, weights, bias = self.model
        rows = as_matrix(*sequence_features(template, parsed.trees, priors, steps.first, steps.last), known)
        # A node of one word, with or without punctuation, bypasses the classifier.
        spoken = word_slices(parsed.trees.word_class, priors) != NO_SLICE
        before = bounds_of(spoken.astype(np.int32))
        size = before[steps.last] - before[steps.first]
        lone = np.append(priors.polarity[spoken], NTR)[np.where(size == 1, before[steps.first], -1)]
        by_svm = (size > 1)[:, None]
        group = np.searchsorted(np.cumsum(list(template.blocks.values())), known % template.width, "right")
        shares = {
            name: by_svm * (rows @ (weights * (group == i)[:, None]))
            for i, name in enumerate(template.blocks)
        }
        return shares | {"bias": by_svm * bias, "lexicon": ~by_svm * sure(lone)}

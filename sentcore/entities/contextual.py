"""The default scorer: a linear SVM over a mention's `ctx` and its weighted stack."""

from typing import NamedTuple

import numpy as np

from sentcore.document import Composition, Floats, Mentions, Parsed, Priors, Steps
from sentcore.entities.stack import build_stacks
from sentcore.linear import project, softmax, span_means


class MentionWeights(NamedTuple):
    """Each array ends in an axis of polarities."""

    ctx: Floats  # by component of ctx
    stack: Floats  # by polarity of the (sub)contexts
    bias: Floats


def stack_shares(parsed: Parsed, steps: Steps, composition: Composition, mentions: Mentions) -> Floats:
    """How much of each mention's stack, by weight, has each polarity."""
    stacks = build_stacks(mentions.marker, parsed.trees.word_class, steps, composition.polarity)
    return stacks.add_up(np.eye(3)[composition.polarity[stacks.node]]).astype(np.float32)


class ContextualScorer:
    def __init__(self, weights: MentionWeights) -> None:
        self.weights = weights

    def score(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> Floats:
        return softmax(np.sum(list(self.shares(parsed, priors, steps, composition, mentions).values()), 0))

    def shares(
        self, parsed: Parsed, priors: Priors, steps: Steps, composition: Composition, mentions: Mentions
    ) -> dict[str, Floats]:
        by_word = project(parsed.ctx, self.weights.ctx)
        ctx = span_means(by_word, parsed.words.sentence_bounds, mentions.first, mentions.last)
        stack = project(stack_shares(parsed, steps, composition, mentions), self.weights.stack)
        return {"ctx": ctx, "stack": stack, "bias": np.broadcast_to(self.weights.bias, ctx.shape)}

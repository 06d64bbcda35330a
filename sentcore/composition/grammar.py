"""The three-valued polarity logic of the 2009 paper (section 2.1): propagation, reversal and conflict."""

import numpy as np
from numba import njit

from sentcore.composition.rankings import APART, DEPENDENT, HEAD, NEITHER, PASSES, PLAIN, RANKINGS, SPENDS
from sentcore.composition.roles import ROLES, roles
from sentcore.composition.sure import sure
from sentcore.document import WORD_CLASSES, Composition, Flags, Floats, Ints, Parsed, Priors, Steps
from sentcore.polarity import NEG, NTR


class GrammarComposer:
    def __init__(self) -> None:
        # By the dependent's role and the head's word class: superordinate, reverses and effect.
        self._rules = np.full((len(ROLES), len(WORD_CLASSES), 3), (HEAD, NEITHER, PLAIN), dtype=np.int8)
        for ranking in reversed(RANKINGS):
            role = [ROLES.index(name) for name in ranking.roles.split()]
            classes = [WORD_CLASSES.index(name) for name in ranking.head_classes.split() or WORD_CLASSES]
            self._rules[np.ix_(role, classes)] = ranking.superordinate, ranking.reverses, ranking.effect

    def compose(self, parsed: Parsed, priors: Priors, steps: Steps) -> Composition:
        trees = parsed.trees
        rules = self._rules[roles(trees)[steps.dependent], trees.word_class[steps.head]]
        polarity = _apply(priors.polarity.astype(np.int8), priors.reverser.copy(), steps, rules)
        return Composition(polarity, sure(polarity), np.eye(3)[polarity[steps.root]])

    def shares(self, parsed: Parsed, priors: Priors, steps: Steps) -> dict[str, Floats]:
        return {}


@njit(cache=True)
def _apply(own: Ints, reversing: Flags, steps: Steps, rules: Ints) -> Ints:
    """Each node's polarity. `own` and `reversing` start as each word's priors, and follow it as a head."""
    words = len(own)
    polarity = np.empty(len(steps.first), np.int8)
    polarity[:words] = own
    # Post-head dependents join first, so a statement of its own waits here for the head's negators to pass.
    apart, apart_rank = np.full(words, NTR, np.int8), np.full(words, HEAD, np.int8)
    for step in range(len(steps.head)):
        head, dependent = steps.head[step], steps.dependent[step]
        superordinate, reverses, effect = rules[step]
        joined = polarity[steps.dependent_node[step]]
        by_head = reversing[head] and (reverses & HEAD) > 0
        by_dependent = reversing[dependent] and (reverses & DEPENDENT) > 0
        if effect == APART:
            if joined != NTR and (apart[head] == NTR or superordinate == DEPENDENT):
                apart[head], apart_rank[head] = joined, superordinate
        elif by_dependent and _can_reverse(joined, own[head]):
            own[head], reversing[head] = NEG - own[head], False
        elif by_head and _can_reverse(own[head], joined):
            own[head], reversing[head] = NEG - joined, False
        else:
            own[head] = _prevailing(own[head], joined, superordinate)
            if by_dependent and joined == NTR:  # "not reduce" reverses nothing, and "no camera" does
                reversing[head] = effect == PASSES and not reversing[head]
            elif effect == SPENDS:
                reversing[head] = False
        polarity[words + step] = _prevailing(own[head], apart[head], apart_rank[head])
    return polarity


@njit(cache=True)
def _can_reverse(reverser: int, operand: int) -> bool:
    """A polar reverser only undoes its opposite: "protect freedom" and "kill hostages" keep their signs."""
    return operand != NTR and operand != reverser


@njit(cache=True)
def _prevailing(head: int, dependent: int, superordinate: int) -> int:
    """Non-neutral polarity propagates, and the superordinate side wins a conflict."""
    return dependent if head == NTR or (dependent != NTR and superordinate == DEPENDENT) else head

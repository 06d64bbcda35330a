"""Distance scoring (2009, section 3.1): a search for polarity on both sides of a marker."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from sentcore.document import RELATIONS, WORD_CLASSES, Flags, Floats, Ints, Parsed, Priors, Steps, bounds_of
from sentcore.entities.stack import Stacks
from sentcore.polarity import NTR

THETA = 1.75
# Which polarity a neighbour has, in a (sub)context. The paper does not say.
NEIGHBOURS = ("prior", "clause", "first shared step", "own branch")
_PRIOR, _CLAUSE, _FIRST_SHARED = range(3)
_OPENS_CLAUSE = np.isin(RELATIONS, ("root", "ccomp", "advcl", "acl:relcl", "csubj", "parataxis"))
_SUBJECT = np.isin(RELATIONS, ("nsubj", "nsubj:pass", "csubj", "expl"))


@dataclass(frozen=True)
class Distance:
    """The defaults did best on the held sets; `make papers` prints the others' figures."""

    neighbour: str = "clause"  # one of NEIGHBOURS
    # The formula divides THETA by the clause distance, which is zero within a clause. Either THETA
    # boosts that case alone, or every clause distance counts from one.
    counts_from_one: bool = True

    def __call__(
        self, parsed: Parsed, priors: Priors, steps: Steps, polarity: Ints, stacks: Stacks
    ) -> Floats:
        """dist(p) for each (sub)context of each stack."""
        trees = parsed.trees
        opens = _OPENS_CLAUSE[trees.relation] | (trees.head < 0)
        # A conjunct with a subject of its own is a full clause.
        with_subject = trees.head[_SUBJECT[trees.relation] & (trees.head >= 0)]
        opens[with_subject] |= trees.relation[with_subject] == RELATIONS.index("conj")
        spoken = (trees.word_class != WORD_CLASSES.index("PUNCT")) | (priors.polarity != NTR)
        mode = NEIGHBOURS.index(self.neighbour)
        own = priors.polarity.astype(np.int8)
        return _search(
            stacks, steps, polarity, own, spoken, _clauses(opens, steps), mode, self.counts_from_one
        )


class _Clauses(NamedTuple):
    """Every array is by word."""

    number: Ints  # of its clause, counted in the order of their heads
    node: Ints  # that holds its whole clause


def _clauses(opens: Flags, steps: Steps) -> _Clauses:
    head, whole = np.arange(len(opens)), np.arange(len(opens))
    np.maximum.at(whole, steps.head, len(opens) + np.arange(len(steps.head)))
    head[steps.dependent] = np.where(opens[steps.dependent], steps.dependent, steps.head)
    while (head != (above := head[head])).any():
        head = above
    return _Clauses(bounds_of(opens.astype(np.int32))[head], whole[head])


@njit(cache=True)
def _search(
    stacks: Stacks,
    steps: Steps,
    polarity: Ints,
    prior: Ints,
    spoken: Flags,
    clauses: _Clauses,
    mode: int,
    from_one: bool,
) -> Floats:
    found = np.zeros((len(stacks.node), 3))
    words, met = len(prior), prior.copy()  # `met` is a word's polarity when it joined the current stack
    for stack in range(len(stacks.bounds) - 1):
        marker = below = stacks.node[stacks.bounds[stack]]
        found[stacks.bounds[stack], polarity[marker]] = THETA  # a lexical (sub)context has no neighbours
        for place in range(stacks.bounds[stack] + 1, stacks.bounds[stack + 1]):
            node = stacks.node[place]
            branch = steps.head_node[node - words] + steps.dependent_node[node - words] - below
            if mode > _CLAUSE:
                met[steps.first[branch] : steps.last[branch]] = polarity[
                    node if mode == _FIRST_SHARED else branch
                ]
            for word in range(steps.first[node], steps.last[node]):
                if word != marker and spoken[word]:
                    # Steps come after those that they hold, so the smaller node is the inner one.
                    said = polarity[min(node, clauses.node[word])] if mode == _CLAUSE else met[word]
                    apart = abs(clauses.number[word] - clauses.number[marker])
                    boost = THETA / (apart + 1) if from_one or apart == 0 else 1 / apart
                    found[place, said] += boost / abs(word - marker)
            below = node
    return found

"""The 2009 paper's Table 5 on our target sets, and the choices that the paper leaves open."""

from collections.abc import Iterator
from typing import Any

from sentcore.composition.grammar import GrammarComposer
from sentcore.entities.committee import Committee
from sentcore.entities.cumulative import CumulativeScorer, compos
from sentcore.entities.distance import NEIGHBOURS, Distance
from sentcore.evaluation.accuracy import Outcomes, pooled
from sentcore.evaluation.agreement import Agreement, rank_shares
from sentcore.evaluation.scorecard import table
from sentcore.training.papers import published
from sentcore.training.papers.samples import Sample

_HEADER = (
    "ALL_POL Acc", "ALL_POL k", "NON_NTR Acc", "NON_NTR k", "rank 1", "rank 2", "rank 3", "ranks 1+2",
    "FATAL", "GREEDY", "LAZY",
)  # fmt: skip


def _measures(outcomes: Outcomes) -> list[float]:
    three, ranks = Agreement(outcomes.confusion), rank_shares(outcomes).tolist()
    two = three.two_way()
    return [
        three.accuracy,
        three.kappa,
        two.accuracy,
        two.kappa,
        *ranks,
        1 - ranks[2],
        *three.errors.values(),
    ]


def scorers(sets: dict[str, Sample], committee: Committee) -> Iterator[str]:
    grammar, found = GrammarComposer(), {}
    measures: dict[str, Any] = {"compos": compos, "dist": Distance(), "svm": committee}
    for name, measure in measures.items():
        found[name] = [
            sample.on_targets(grammar, CumulativeScorer({name: measure})) for sample in sets.values()
        ]
    found["dist+svm"] = [
        dist._replace(probabilities=(dist.probabilities + svm.probabilities) / 2)
        for dist, svm in zip(found["dist"], found["svm"], strict=True)
    ]
    yield "## 2009, Table 5: the scorers, under the grammar\n"
    count = sum(len(outcomes.gold) for outcomes in found["svm"])
    yield f"On {count:,} test targets. The paper's figures are on other data.\n"
    yield from table(
        ("scorer", *_HEADER),
        (
            (name, *map(published.beside, _measures(pooled(found[name])), theirs))
            for name, theirs in published.SCORERS.items()
        ),
    )
    yield from table(
        ("test set", "scorer", *_HEADER),
        ((title, name, *_measures(found[name][i])) for i, title in enumerate(sets) for name in found),
    )


def distance_choices(held: Sample) -> Iterator[str]:
    rows, grammar = [], GrammarComposer()
    for neighbour in NEIGHBOURS:
        choices = (CumulativeScorer({"dist": Distance(neighbour, from_one)}) for from_one in (True, False))
        rows.append((neighbour, *(held.on_targets(grammar, scorer).accuracy for scorer in choices)))
    yield "## 2009, section 3.1: accuracy of `dist` on the held targets, by what the paper leaves open\n"
    yield from table(
        ("a neighbour's polarity", "Θ / (clause distance + 1)", "Θ in the same clause, else 1 / distance"),
        rows,
    )

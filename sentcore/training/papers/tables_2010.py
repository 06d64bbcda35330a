"""The 2010 paper's experiments (section 4): 18 flat models, each tested on the sets that it did not learn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sentcore.composition.flat import FlatComposer, FlatModel
from sentcore.composition.second_pass import majority
from sentcore.composition.slices import Template
from sentcore.document import owners
from sentcore.evaluation.agreement import Agreement
from sentcore.evaluation.scorecard import table
from sentcore.model_files import FLAT
from sentcore.polarity import NEG, POS
from sentcore.training.papers import published
from sentcore.training.papers.fitting import Fitting, fit_flat
from sentcore.training.papers.published import TEMPLATES, beside
from sentcore.training.papers.samples import Sample
from sentcore.training.papers.shipping import save

_NAMES = [f"{template.groups} {template.kind}" for template in TEMPLATES]
_TABLE_NUMBERS = (2, 2, 3, 4)
# News differs from film reviews: a mixed sequence is mostly bad, and a text with no polar word mostly good.
# docs/papers.md says how the weights were chosen.
FITTINGS = {"MPQA": Fitting(), "P&L": Fitting(negative_weight=1.5, plain_positive_weight=3.0)}


def tables(sets: dict[str, Sample], work: Path) -> Iterator[str]:
    """`sets` holds MPQA, P&L and the headlines. Each model is left in a folder under `work`."""
    models = {name: [fit_flat(sets[name], t, FITTINGS[name]) for t in TEMPLATES] for name in published.SIZES}
    for name, trained in models.items():
        for model in trained:
            folder = f"{name.lower().replace('&', '')}-{model.template.groups}-{model.template.kind}"
            save(work / folder, {FLAT: model})
    yield from _sizes(models)
    for number, (train, test) in zip(_TABLE_NUMBERS, published.TWO_WAY, strict=True):
        yield from _two_way(
            number, train, test, [sets[test].on_texts(FlatComposer(m)) for m in models[train]]
        )
    yield from _three_way({name: sets["MPQA"].on_texts(FlatComposer(m[0])) for name, m in models.items()})
    yield from _baselines(sets)
    yield from _raw(sets)


def _sizes(models: dict[str, list[FlatModel]]) -> Iterator[str]:
    columns = {}
    for name, (features, slices) in published.SIZES.items():
        sizes = [(len(m.features), m.features[-1] // m.template.width + 1) for m in models[name]]
        columns[f"features, {name}"] = [
            f"{ours} ({theirs})" for (ours, _), theirs in zip(sizes, features, strict=True)
        ]
        columns[f"slices, {name}"] = [
            f"{ours} ({theirs})" for (_, ours), theirs in zip(sizes, slices, strict=True)
        ]
    yield "## 2010, Table 1: the models\n"
    yield from table(("model", *columns), zip(_NAMES, *columns.values(), strict=True))


def _two_way(number: int, train: str, test: str, found: list[Agreement]) -> Iterator[str]:
    *bounds, cases = published.ANSWERED[train, test]
    answered = " to ".join(dict.fromkeys(f"{100 * bound / cases:.0f}" for bound in bounds))
    rows = []
    for name, agreement, figures in zip(
        _NAMES, found, np.transpose(published.TWO_WAY[train, test]), strict=True
    ):
        a = agreement.two_way()
        ours = (
            a.accuracy,
            a.precision(POS),
            a.precision(NEG),
            a.recall(POS),
            a.recall(NEG),
            a.kappa,
            a.pearson,
            a.krippendorff,
        )
        rows.append((name, agreement.answered, *map(beside, ours, figures)))
    yield f"## 2010, Table {number}: trained on {train}, tested on {test}\n"
    yield from table(("model", f"answered ({answered})", *published.MEASURES), rows)


def _three_way(found: dict[str, Agreement]) -> Iterator[str]:
    header = [
        f"{measure} {polarity}" for measure in ("Acc", "Prec", "Rec") for polarity in ("POS", "NTR", "NEG")
    ]
    rows = []
    for name, a in found.items():
        ours = [
            measure(polarity) for measure in (a.accuracy_of, a.precision, a.recall) for polarity in range(3)
        ]
        rows.append((name, *map(beside, [*ours, *a.errors.values()], published.THREE_WAY[name])))
    yield "## 2010, Table 5: the `pol` models on three-way MPQA\n"
    yield "As in the paper, the first row is tested on its own training set.\n"
    yield from table(("trained on", *header, "FATAL", "GREEDY", "LAZY"), rows)


def _baselines(sets: dict[str, Sample]) -> Iterator[str]:
    rows = []
    for name, figures in published.BASELINES.items():
        sample, size = sets[name], len(sets[name].examples)
        counted = majority(sample.analysis.priors.polarity, owners(sample.text_bounds), size)
        found = [sample.agreement(said) for said in (np.full(size, POS), np.full(size, NEG), counted)]
        rows.append((name, *map(beside, (a.two_way().accuracy for a in found), figures), found[-1].answered))
    yield "## 2010, section 4.2: the baselines' two-way accuracy\n"
    yield from table(("tested on", "POS_BASE", "NEG_BASE", "FREQ_BASE", "FREQ_BASE answered"), rows)


def _raw(sets: dict[str, Sample]) -> Iterator[str]:
    models = {
        name: fit_flat(sets[name], Template(sequence="raw"), FITTINGS[name]) for name in published.SIZES
    }
    found = {
        (train, test): sets[test].on_texts(FlatComposer(models[train])) for train, test in published.TWO_WAY
    }
    rows = [
        (*key, len(models[key[0]].features), a.answered, a.two_way().accuracy) for key, a in found.items()
    ]
    yield "## 2010, section 2.1: `pol` over raw sequences\n"
    yield from table(("trained on", "tested on", "features", "answered", "Acc POS/NEG"), rows)

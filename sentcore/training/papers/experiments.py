"""Trains the `papers` model and the 2010 paper's 18, and gives every table as Markdown."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.composition import Composer
from sentcore.composition.flat import FlatComposer
from sentcore.composition.grammar import GrammarComposer
from sentcore.composition.lexical import LexicalComposer
from sentcore.corpora import catalog, papers
from sentcore.evaluation.accuracy import Outcomes
from sentcore.evaluation.agreement import Agreement
from sentcore.evaluation.matching import match_phrases
from sentcore.evaluation.scorecard import TEST_SETS, table
from sentcore.training.papers import shipping, tables_2009, tables_2010
from sentcore.training.papers.samples import RULES_ONLY, Sample

OPENING = """# The papers' tables

`make papers` prints this page. Figures are percentages, with the paper's in brackets. Two-way figures leave
out the cases that either side calls neutral; *answered* is the share of the polar cases that remain.
[papers.md](papers.md) gives the methods.
"""


def run(data: Path, work: Path = Path("build/papers")) -> Iterator[str]:
    """Replaces the shipped `papers` model, and leaves the 18 under `work`."""
    analyzer = Analyzer.load(RULES_ONLY)
    model = shipping.train(data, analyzer)
    shipping.ship(model)
    readers = {"MPQA": papers.mpqa, "P&L": papers.pang_lee, "headlines": papers.headlines}
    sets = {name: Sample.of(read(data), analyzer) for name, read in readers.items()}
    yield OPENING
    yield from tables_2010.tables(sets, work)
    composers: dict[str, Composer] = {
        "sequence": LexicalComposer(model.recursive),
        "flat": FlatComposer(model.flat),
        "grammar": GrammarComposer(),
    }
    yield from _composers(
        composers, sets["headlines"], Sample.of(catalog.load(data, "sst", "test"), analyzer)
    )
    names = (*shipping.MEMBER_SETS, "dong")
    targets = {TEST_SETS[name]: Sample.of(catalog.load(data, name, "test"), analyzer) for name in names}
    yield from tables_2009.scorers(targets, model.committee)
    held = [example for name in shipping.MEMBER_SETS for example in catalog.load(data, name, "held")]
    yield from tables_2009.distance_choices(Sample.of(held, analyzer))


def _composers(composers: dict[str, Composer], headlines: Sample, sst: Sample) -> Iterator[str]:
    phrases = match_phrases(sst.analysis, sst.examples)
    is_step = phrases.place >= len(sst.analysis.parsed.words)
    rows = []
    for name, composer in composers.items():
        said = sst.compose(composer).polarity[phrases.place[is_step]]
        steps, news = Outcomes(phrases.gold[is_step], np.eye(3)[said]), headlines.on_texts(composer)
        on_steps = (steps.accuracy, steps.macro_f1, Agreement(steps.confusion).two_way().accuracy)
        rows.append(
            (f"`{name}`", news.answered, news.two_way().accuracy, *on_steps, sst.on_texts(composer).accuracy)
        )
    yield "## The shipped `papers` model: recursive against flat parsing\n"
    yield f"The phrases are the {is_step.sum():,} of SST's test split that are steps in our trees.\n"
    header = (
        "headlines, answered",
        "headlines, two-way",
        "phrases, three-way",
        "phrases, macro-F1",
        "phrases, two-way",
    )
    yield from table(("composer", *header, "SST-3 sentences"), rows)

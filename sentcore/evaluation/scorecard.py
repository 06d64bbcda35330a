"""Every accuracy figure of a model, from raw text, as Markdown."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sentcore.analyzer import Analyzer
from sentcore.corpora import catalog, documents, targets, treebanks
from sentcore.corpora.example import Example
from sentcore.evaluation.accuracy import Outcomes, measure, pooled
from sentcore.evaluation.chains import link_scores
from sentcore.evaluation.robustness import case_results, name_swap_changes
from sentcore.evaluation.spans import evidence_figures
from sentcore.evaluation.stories import story_figures, story_mentions
from sentcore.evaluation.syntax import syntax_f1

TEST_SETS = {
    "sst": "SST-3", "dynasent-1": "DynaSent round 1", "dynasent-2": "DynaSent round 2",
    "tweeteval": "TweetEval", "nyt": "NYT editorials", "restaurants": "SemEval-14 restaurants",
    "laptops": "SemEval-14 laptops", "mams": "MAMS", "newsmtsc-rw": "NewsMTSC rw",
    "newsmtsc-mt": "NewsMTSC mt", "sentfin": "SEntFiN", "dong": "Dong's tweets",
}  # fmt: skip


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Floats are shares, and print as percentages."""
    header = list(header)
    yield f"| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for row in rows:
        yield f"| {' | '.join(f'{100 * c:.1f}' if isinstance(c, float) else str(c) for c in row)} |"
    yield ""


def sentiment(data: Path, answer: Callable[[list[Example]], Outcomes]) -> Iterator[str]:
    found = {name: answer(catalog.load(data, name, "test")) for name in TEST_SETS}
    rows = [(TEST_SETS[name], f"{len(o.gold):,}", o.macro_f1, o.accuracy) for name, o in found.items()]
    yield from table(("test set", "labels", "macro-F1", "accuracy"), rows)
    yield f"Expected calibration error, pooled: {pooled(list(found.values())).calibration_error:.3f}\n"


def syntax(data: Path, analyzer: Analyzer) -> Iterator[str]:
    rows = [
        (name, measure_name, value)
        for name, sentences, wanted in (
            ("EWT", treebanks.ewt(data, "test"), ("sentences", "words", "word classes", "lemmas", "LAS")),
            ("UNER EWT", treebanks.uner(data, "test"), ("names",)),
            ("GUM news", treebanks.gum(data, "test", ("news",)), ("sentences", "LAS")),
        )
        for measure_name, value in syntax_f1(analyzer.parse, sentences).items()
        if measure_name in wanted
    ]
    yield from table(("test set", "measure", "F1"), rows)


def entities(data: Path, analyzer: Analyzer) -> Iterator[str]:
    precision, recall = link_scores(analyzer, treebanks.gum(data, "test", None))
    stories = documents.persent(data, "fixed_test") + documents.persent(data, "random_test")
    story = story_figures(story_mentions(analyzer, stories), stories)
    evidence = evidence_figures(analyzer, targets.opener_opinions(data, "test"))
    rows = [
        ("GUM: links within chains of named entities, precision", precision),
        ("GUM: the same, recall", recall),
        ("PerSenT: the main person's polarity, macro-F1", story.ours.macro_f1),
        ("PerSenT: the same by a plain majority of mentions", story.majority.macro_f1),
        ("PerSenT: the main person is the most salient one", story.most_salient),
        ("OpeNER: evidence overlaps an opinion span", evidence.hits),
        ("OpeNER: the nearest lexicon word does", evidence.nearest_hits),
        ("OpeNER: points of probability lost by masking the evidence", evidence.masked_drop),
        ("OpeNER: by masking a random span", evidence.random_drop),
    ]
    for name in ("newsmtsc-rw", "sentfin"):
        changes = name_swap_changes(analyzer, catalog.load(data, name, "test"))
        rows.append((f"{TEST_SETS[name]}: labels changed by swapping the name", changes))
    yield from table(("measure", "%"), rows)


def cases(path: Path, analyzer: Analyzer) -> Iterator[str]:
    results = case_results(analyzer, path)
    results["all"] = [right for kind in results.values() for right in kind]
    yield from table(
        ("kind of case", "right"), ((kind, f"{sum(r)} of {len(r)}") for kind, r in results.items())
    )


def scorecard(data: Path, analyzer: Analyzer) -> Iterator[str]:
    yield from sentiment(data, lambda examples: measure(analyzer, examples))
    yield from syntax(data, analyzer)
    yield from entities(data, analyzer)
    yield from cases(data.parent / "cases" / "language.jsonl", analyzer)

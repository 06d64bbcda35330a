"""What `sentcore train` gains on text that no shipped model has seen: SemEval-2007's headlines."""

from collections.abc import Iterator
from pathlib import Path

from sentcore.analyzer import Analyzer
from sentcore.corpora.papers import headlines
from sentcore.evaluation.accuracy import measure
from sentcore.evaluation.scorecard import table
from sentcore.options import Options
from sentcore.training.adaptation import adapt

POLAR_FROM = 50  # the task's own three-way cut


def new_domain(data: Path, options: Options) -> Iterator[str]:
    trial, test = (headlines(data, part, POLAR_FROM) for part in ("trial", "test"))
    models = {
        "as shipped": Analyzer.load(options),
        f"trained on the {len(trial)} trial headlines": Analyzer(adapt(options, trial).files, options),
    }
    found = {name: measure(analyzer, test) for name, analyzer in models.items()}
    rows = ((name, outcomes.macro_f1, outcomes.accuracy) for name, outcomes in found.items())
    yield from table((f"on the {len(test):,} test headlines", "macro-F1", "accuracy"), rows)

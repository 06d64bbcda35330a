"""Adapts a `contextual` model's SVMs to a user's labels. The encoder stays as it is."""

from typing import NamedTuple

import numpy as np

from sentcore import model_files
from sentcore.analyzer import Analyzer
from sentcore.corpora.example import Example, fingerprint
from sentcore.errors import UsageError
from sentcore.evaluation.accuracy import Outcomes, outcomes
from sentcore.options import Options
from sentcore.training import svms
from sentcore.training.lessons import polarity_weights

FOLDS = 5
COST = 0.02
MIN_LABELS = 30
# The encoder's vectors for all the text are held in memory: about 2 GB at this limit.
MAX_CHARACTERS = 20_000_000


class Adapted(NamedTuple):
    files: dict[str, bytes]  # a whole model, so that it outlives this release's encoder
    before: Outcomes
    after: Outcomes  # each label answered by a model that had not seen its text


def adapt(options: Options, examples: list[Example]) -> Adapted:
    files = model_files.gather(options)
    if model_files.settings(files).get("kind") != "contextual":
        raise UsageError(f"only a contextual model can be trained, and {options.model} is not one")
    owner = [e for e in examples if e.polarity is not None] + [e for e in examples for _ in e.targets]
    if len(owner) < MIN_LABELS:
        raise UsageError(f"training needs at least {MIN_LABELS} labels, and there are {len(owner)}")
    if sum(len(e.text) for e in examples) > MAX_CHARACTERS:
        raise UsageError(f"training takes up to {MAX_CHARACTERS:,} characters of text; give it a sample")
    analyzer = Analyzer(files, options)
    analysis = analyzer.analyze(e.text for e in examples)
    before = outcomes(analysis, examples)
    after = Outcomes(before.gold, before.probabilities.copy())
    weights = np.tile(polarity_weights(examples), (len(examples), 1))
    # Copies of one text share a fold.
    fold, label_fold = (np.array([fingerprint(e.text) % FOLDS for e in rows]) for rows in (examples, owner))
    for held in range(FOLDS):
        sample = svms.Sample(examples, analysis, weights * (fold != held)[:, None])
        found = outcomes(svms.fit(files, sample, COST).analysis, examples)
        after.probabilities[label_fold == held] = found.probabilities[label_fold == held]
    return Adapted(
        files | svms.fit(files, svms.Sample(examples, analysis, weights), COST).files, before, after
    )

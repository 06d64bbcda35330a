"""Labelled texts, parsed once and then scored in many ways."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.composition import Composer
from sentcore.corpora.example import Example
from sentcore.document import Composition, Ints
from sentcore.entities import Scorer
from sentcore.evaluation.accuracy import Outcomes
from sentcore.evaluation.agreement import Agreement
from sentcore.evaluation.matching import answers, match_targets, match_texts
from sentcore.options import Options
from sentcore.results import Analysis

# Needs no trained weights but the parser's.
RULES_ONLY = Options(composer="grammar", scorer="compos")


class Sample(NamedTuple):
    examples: list[Example]
    analysis: Analysis  # composed by the grammar

    @classmethod
    def of(cls, examples: list[Example], analyzer: Analyzer) -> "Sample":
        return cls(examples, analyzer.analyze(example.text for example in examples))

    @property
    def text_bounds(self) -> Ints:
        """Into the words."""
        words = self.analysis.parsed.words
        return words.sentence_bounds[words.document_bounds]

    def compose(self, composer: Composer) -> Composition:
        return composer.compose(self.analysis.parsed, self.analysis.priors, self.analysis.steps)

    def on_texts(self, composer: Composer) -> Agreement:
        composed = replace(self.analysis, composition=self.compose(composer))
        return self.agreement(composed.document_probabilities.argmax(1))

    def agreement(self, by_text: Ints) -> Agreement:
        texts = match_texts(self.examples)
        return Agreement(Outcomes(texts.gold, np.eye(3)[by_text[texts.place]]).confusion)

    def on_targets(self, composer: Composer, scorer: Scorer) -> Outcomes:
        """A target that no mention overlaps counts as answered neutral."""
        analysis, targets = self.analysis, match_targets(self.analysis, self.examples)
        # Only the targets' own mentions are scored: the committee is slow.
        mentions = type(analysis.mentions)(*(column[targets.place] for column in analysis.mentions))
        scores = scorer.score(
            analysis.parsed, analysis.priors, analysis.steps, self.compose(composer), mentions
        )
        own = np.where(targets.place < 0, -1, np.arange(len(scores)))
        return Outcomes(targets.gold, answers(targets._replace(place=own), scores))

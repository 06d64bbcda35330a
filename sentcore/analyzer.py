"""The stages in order: texts in, scored documents out."""

import re
from collections.abc import Iterable
from typing import Self

from sentcore import model_files, stages
from sentcore.composition.steps import plan_steps
from sentcore.document import Parsed
from sentcore.encoder.runtime import Encoder
from sentcore.entities.mentions import find_mentions
from sentcore.explaining import Explanation, explain
from sentcore.lexicon import Lexicon
from sentcore.options import Options
from sentcore.results import Analysis
from sentcore.views import Document, documents

# JSON can carry half of a surrogate pair, which is not text to Arrow.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Analyzer:
    def __init__(self, files: dict[str, bytes], options: Options) -> None:
        self.lexicon = Lexicon.from_files(files)
        self.parser = stages.parser(Encoder(files, self.lexicon), options)
        self.composer = stages.composer(files, options)
        self.scorer = stages.scorer(files, options)

    @classmethod
    def load(cls, options: Options) -> Self:
        return cls(model_files.gather(options), options)

    def __call__(self, text: str) -> Document:
        """One text's sentences and mentions, as plain objects."""
        return documents(self.analyze([text]))[0]

    def explain(self, text: str) -> Explanation:
        """The computation behind one text's scores. It prints as a tree, and shows in a notebook."""
        return explain(self.analyze([text]), self.composer, self.scorer)

    def analyze(self, texts: Iterable[str]) -> Analysis:
        """Scores many texts at once. About a megabyte a call is the quickest."""
        return self.score(self.parse(texts))

    def parse(self, texts: Iterable[str]) -> Parsed:
        if isinstance(texts, str):
            raise TypeError("give a list of texts; for one text, call the analyzer itself")
        return self.parser.parse([_whole(text) for text in texts])

    def score(self, parsed: Parsed) -> Analysis:
        words, trees = parsed.words, parsed.trees
        priors = self.lexicon.priors(words, trees)
        steps = plan_steps(trees.head, words.sentence_bounds)
        composition = self.composer.compose(parsed, priors, steps)
        mentions = find_mentions(words, trees)
        probabilities = self.scorer.score(parsed, priors, steps, composition, mentions)
        return Analysis(parsed, priors, steps, composition, mentions, probabilities)


def _whole(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)

"""Which model, parser, composer and scorer to use. Cheap to import, and checked in one place."""

from dataclasses import dataclass

from sentcore.errors import UsageError

MODELS = ("contextual", "papers")
PARSERS = ("embedded", "stanza", "conllu")
COMPOSERS = ("sequence", "flat", "grammar")
SCORERS = ("contextual", "compos", "dist", "svm", "dist+svm")


@dataclass(frozen=True)
class Options:
    model: str = "contextual"  # one of MODELS, or a folder
    parser: str = "embedded"
    composer: str = "sequence"
    scorer: str | None = None  # None takes the model's own
    lexicon: str | None = None  # a CSV of term,polarity

    def __post_init__(self) -> None:
        for name, valid in (("parser", PARSERS), ("composer", COMPOSERS), ("scorer", SCORERS)):
            value = getattr(self, name)
            if value is not None and value not in valid:
                raise UsageError(f"unknown {name} {value!r}; choose from {', '.join(valid)}")

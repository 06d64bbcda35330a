"""What an analyst asks, checked in one place. Cheap to import."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import NamedTuple

from sentcore.errors import UsageError

TYPES = ("names", "person", "organization", "place", "noun", "filler")
PERIODS = ("day", "week", "month")
BASELINE_DAYS = 28
MANY = 1_000


class Question(NamedTuple):
    arguments: str
    summary: str
    least: int  # how many entities it takes
    most: int
    options: tuple[str, ...]  # beside --from, --to and --as-of


_SLICED = ("by", "where", "once")
_RANKED = (*_SLICED, "limit", "min_documents")
_TYPED = (*_RANKED, "types")
QUESTIONS = {
    "best": Question("", "the entities that come off best", 0, 0, _TYPED),
    "worst": Question("", "the entities that come off worst", 0, 0, _TYPED),
    "mentioned": Question("", "the most mentioned entities", 0, 0, _TYPED),
    "liked": Question(
        "[ENTITY]", "the common nouns that are liked, in documents that name it", 0, 1, _RANKED
    ),
    "disliked": Question("[ENTITY]", "those that are disliked", 0, 1, _RANKED),
    "movers": Question("", f"the biggest changes against the {BASELINE_DAYS} days before", 0, 0, _TYPED),
    "trend": Question("ENTITY...", "an entity's score over time", 1, MANY, (*_SLICED, "every")),
    "compare": Question("ENTITY ENTITY...", "entities side by side", 2, MANY, _SLICED),
    "sentences": Question("ENTITY", "the sentences behind a score", 1, 1, (*_SLICED, "limit", "polarity")),
    "panel": Question(
        "[ENTITY...]", "a row a day for each name of a watch list", 0, MANY, (*_SLICED, "watch")
    ),
    "overview": Question("", "how the documents read, in all or over time", 0, 0, (*_SLICED, "every")),
    "health": Question("", "each batch's volume, rejects and model", 0, 0, ()),
}
_FOR_ALL = ("question", "entities", "first", "last", "as_of")


@dataclass(frozen=True)
class Request:
    question: str
    entities: Sequence[str] = ()  # as a person types them
    first: date | None = None  # days of publication, inclusive
    last: date | None = None
    as_of: date | None = None  # the last batch to read
    by: str | None = None  # a kept column
    where: Sequence[tuple[str, str]] = ()  # kept columns and their values
    once: bool = False  # count reprints of one text once
    types: Sequence[str] = ()
    limit: int = 20
    min_documents: int = 2
    every: str | None = None
    polarity: str | None = None
    watch: str | None = None  # a file of names

    def __post_init__(self) -> None:
        _check_choice("question", self.question, QUESTIONS)
        question = QUESTIONS[self.question]
        if not question.least <= len(self.entities) <= question.most:
            hint = "; put a name of several words in quotes" if len(self.entities) > question.most > 0 else ""
            raise UsageError(f"ask this as `{f'{self.question} {question.arguments}'.strip()}`{hint}")
        for field in fields(self):
            given = getattr(self, field.name) not in (field.default, [])
            if given and field.name not in (*_FOR_ALL, *question.options):
                option = field.name.replace("_", "-").replace("types", "type")
                raise UsageError(f"--{option} does not apply to `{self.question}`")
        for entity_type in self.types:
            _check_choice("--type", entity_type, TYPES)
        if self.every:
            _check_choice("--every", self.every, PERIODS)
        if self.polarity:
            _check_choice("--polarity", self.polarity, ("positive", "neutral", "negative"))
        if self.first and self.last and self.first > self.last:
            raise UsageError(f"--from {self.first} is after --to {self.last}")
        if min(self.limit, self.min_documents) < 1:
            raise UsageError("--limit and --min-documents must be 1 or more")


def _check_choice(what: str, value: str, choices: Sequence[str] | dict[str, Question]) -> None:
    if value not in choices:
        raise UsageError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")

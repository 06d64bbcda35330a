"""How to read the input: the columns, the encoding and the times. Cheap to import."""

import codecs
import re
from dataclasses import dataclass
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from sentcore.errors import UsageError

FORMATS = ("jsonl", "json", "csv", "tsv", "parquet", "text", "conllu")
KEPT_TYPES = ("string", "int", "float", "decimal", "bool", "date", "timestamp", "list")
DEFAULT_ID_COLUMN = "id"
MAX_CHARACTERS = 6_000_000


def fold(name: str) -> str:
    """Column names match whatever their case and the spaces around them."""
    return name.strip().casefold()


class Keep(NamedTuple):
    column: str
    type: str | None = None  # one of KEPT_TYPES; None takes it from the values

    @classmethod
    def parse(cls, text: str) -> Self:
        column, _, suffix = text.rpartition(":")
        return cls(column, suffix) if column and suffix in KEPT_TYPES else cls(text)

    @property
    def name(self) -> str:
        """As a column of a table: `user.name` would need quoting in every query."""
        return re.sub(r"\W+", "_", self.column.strip())


@dataclass(frozen=True)
class SourceSettings:
    text_columns: tuple[str, ...] = ("text",)
    id_column: str | None = None  # None takes DEFAULT_ID_COLUMN where a record has it
    keep: tuple[Keep, ...] = ()
    time_column: str | None = None
    time_format: str | None = None
    timezone: str = "UTC"
    encoding: str = "utf-8"
    format: str | None = None  # None goes by each file's extension
    check_language: bool = True

    def __post_init__(self) -> None:
        if not self.text_columns:
            raise UsageError("--text-column needs a column's name")
        if self.time_format and not self.time_column:
            raise UsageError("--time-format needs --time-column")
        try:
            "".encode(self.encoding)
        except LookupError:
            raise UsageError(f"unknown --encoding {self.encoding!r}; try cp1252 or utf-16") from None
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            raise UsageError(
                f"unknown --timezone {self.timezone!r}; give a name like Europe/London"
            ) from None

    @property
    def codec(self) -> str:
        return "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding

    @property
    def named_columns(self) -> tuple[str, ...]:
        """Those that the user asked for, and that must be somewhere in the input."""
        named = (*self.text_columns, self.id_column, self.time_column, *(keep.column for keep in self.keep))
        return tuple(name for name in named if name)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.named_columns, *(() if self.id_column else (DEFAULT_ID_COLUMN,)))

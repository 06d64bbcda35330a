"""One pass over the input finds what only all of it can say: the columns' types and the dates' order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sentcore.batch.errors import BadInputError
from sentcore.batch.sources.kept import as_text, convert, is_blank, type_of
from sentcore.batch.sources.listing import InputFile
from sentcore.batch.sources.records import UNREADABLE, FileReader, Record, Reject
from sentcore.batch.sources.rows import missing_column
from sentcore.batch.sources.settings import Keep, SourceSettings
from sentcore.batch.sources.times import Readings
from sentcore.errors import SentcoreError

DAY_FIRST, MONTH_FIRST, EITHER = "day first", "month first", "either"


@dataclass
class Survey:
    """Its size does not depend on the input's."""

    records: int = 0
    characters: int = 0
    found: set[str] = field(default_factory=set)
    columns: list[str] = field(default_factory=list)
    kept_types: set[tuple[str, str]] = field(default_factory=set)  # a column, and a type seen in it
    date_orders: dict[str, str] = field(default_factory=dict)  # with an example of each
    error: SentcoreError | None = None

    def merge(self, other: "Survey") -> "Survey":
        return Survey(
            self.records + other.records,
            self.characters + other.characters,
            self.found | other.found,
            self.columns or other.columns,
            self.kept_types | other.kept_types,
            other.date_orders | self.date_orders,
            self.error or other.error,
        )

    def note(self, record: Record, reader: FileReader) -> None:
        self.characters += len(record.text)
        for keep, value in zip(reader.settings.keep, record.kept, strict=True):
            if not is_blank(value):
                self.kept_types.add((keep.column, type_of(value, spelled=reader.is_spelled(keep.column))))
        if isinstance(time := record.time, Readings):
            order = MONTH_FIRST if not time.day_first else DAY_FIRST if not time.month_first else EITHER
            if order not in self.date_orders:
                self.date_orders[order] = (
                    f"{time.spelling!r} ({record.source_file}, record {record.record_number})"
                )

    def check(self, settings: SourceSettings) -> None:
        if self.error:
            raise self.error
        if not self.records:
            raise BadInputError("the input holds no records, so no text to score; nothing was published")
        for column in settings.named_columns:
            if self.columns and column not in self.found:
                raise missing_column("the input", [column], self.columns)
        if EITHER in self.date_orders and (DAY_FIRST in self.date_orders) == (
            MONTH_FIRST in self.date_orders
        ):
            raise BadInputError(
                f"the date {self.date_orders[EITHER]} is ambiguous, and the other dates do not settle "
                "whether the day or the month comes first; give --time-format, like '%d/%m/%Y %H:%M'"
            )


def read_files(files: Iterable[InputFile], settings: SourceSettings) -> Iterator[Record | Reject | Survey]:
    """Every record, and last their survey. It carries a file's fault, which Spark would retry if raised."""
    survey = Survey()
    try:
        for file in files:
            reader, rows = FileReader(file, settings), 0
            for rows, item in enumerate(reader, 1):  # noqa: B007
                if isinstance(item, Record):
                    survey.note(item, reader)
                yield item
            survey = survey.merge(Survey(rows, found=reader.found, columns=reader.columns))
            if rows > 1 and reader.columns and reader.found.isdisjoint(settings.text_columns):
                raise missing_column(file.uri, settings.text_columns, reader.columns)
    except SentcoreError as error:
        survey.error = error
    yield survey


class Conventions(NamedTuple):
    """What the survey settled."""

    keep: tuple[Keep, ...]  # each with its type
    day_first: bool

    def apply(self, item: Record | Reject) -> Record | Reject:
        if isinstance(item, Reject):
            return item
        time, kept = item.time, []
        if isinstance(time, Readings):
            time = (
                (time.day_first or time.month_first)
                if self.day_first
                else (time.month_first or time.day_first)
            )
        for (column, type_name), value in zip(self.keep, item.kept, strict=True):
            try:
                kept.append(convert(value, type_name or "string"))
            except ValueError:
                return item.rejected(
                    UNREADABLE,
                    f"has {as_text(value)[:40]!r} in {column!r}, which this folder keeps as {type_name}; "
                    f"to change that, give --replace and a type, like --keep {column}:string",
                )
        return item._replace(time=time, kept=tuple(kept))

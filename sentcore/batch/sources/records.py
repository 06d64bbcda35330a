"""From a row to a record that can be scored, or to a reject that says why not."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import unquote

from sentcore.batch.sources.formats import read_rows
from sentcore.batch.sources.kept import as_text, is_blank, storable
from sentcore.batch.sources.language import foreign_language
from sentcore.batch.sources.listing import InputFile
from sentcore.batch.sources.rows import Unreadable
from sentcore.batch.sources.settings import DEFAULT_ID_COLUMN, MAX_CHARACTERS, SourceSettings, fold
from sentcore.batch.sources.times import Readings, read_time

UNREADABLE = "unreadable"
NO_TEXT = "no_text"
REPEATED_ID = "repeated_id"
ALREADY_SCORED = "already_scored"
TOO_LONG = "too_long"
NOT_ENGLISH = "not_english"
FORGOTTEN = "forgotten"
REASONS = (UNREADABLE, NO_TEXT, REPEATED_ID, ALREADY_SCORED, TOO_LONG, NOT_ENGLISH, FORGOTTEN)

ABSENT = object()
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
CALENDAR_PARTITION = re.compile(r"(year|month|day|hour)=.*|.*=(19|20)\d\d-?\d\d-?\d\d\b.*", re.IGNORECASE)
VISIBLE = re.compile(r"[^\s\x00\u200b\ufeff]")


class Reject(NamedTuple):
    source_file: str
    record_number: int
    doc_id: str | None
    reason: str
    detail: str  # never the document's text


class Record(NamedTuple):
    source_file: str
    record_number: int  # from 1 within its file
    doc_id: str
    id_is_hash: bool  # its number among identical records is still to be added
    text: str
    text_hash: str
    time: datetime | Readings | None
    kept: tuple[Any, ...]

    def rejected(self, reason: str, detail: str) -> Reject:
        doc_id = None if self.id_is_hash or reason == FORGOTTEN else self.doc_id
        return Reject(self.source_file, self.record_number, doc_id, reason, detail)


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def lookup(fields: Any, name: str) -> Any:
    """A field by its name in any case, or by a path like `user.name`."""
    if not isinstance(fields, dict):
        return ABSENT
    if name in fields:
        return fields[name]
    name = fold(name)
    for key, value in fields.items():
        key = fold(str(key))
        if key == name:
            return value
        if name.startswith(f"{key}.") and (inner := lookup(value, name[len(key) + 1 :])) is not ABSENT:
            return inner
    return ABSENT


class FileReader:
    """Iterates over one file's records, and notes which columns they had."""

    def __init__(self, file: InputFile, settings: SourceSettings) -> None:
        self.file, self.settings = file, settings
        self.found: set[str] = set()  # of the wanted columns
        self.columns: list[str] = []  # all those of the first record
        folders = [unquote(folder) for folder in file.uri.split("/")[:-1] if "=" in folder]
        pairs = (folder.split("=", 1) for folder in folders)
        self.partitions = {key: None if value == HIVE_NULL else value for key, value in pairs}
        # One export, filed under two days, holds the same records.
        self._identity = sorted(folder for folder in folders if not CALENDAR_PARTITION.fullmatch(folder))

    def __iter__(self) -> Iterator[Record | Reject]:
        for number, row in enumerate(read_rows(self.file, self.settings), 1):
            if isinstance(row, Unreadable):
                yield Reject(self.file.uri, number, None, UNREADABLE, storable(row.detail))
            else:
                self.columns = self.columns or [*_paths(row), *self.partitions]
                yield self._record(number, row)

    def is_spelled(self, column: str) -> bool:
        return self.file.format in ("csv", "tsv") or lookup(self.partitions, column) is not ABSENT

    def _field(self, row: dict[str, Any], column: str) -> Any:
        for fields in (row, self.partitions):
            if (value := lookup(fields, column)) is not ABSENT:
                self.found.add(column)
                return value
        return None

    def _record(self, number: int, row: dict[str, Any]) -> Record | Reject:
        settings = self.settings
        fields = {column: self._field(row, column) for column in settings.columns}
        doc_id = _id(fields[settings.id_column or DEFAULT_ID_COLUMN])

        def rejected(reason: str, detail: str) -> Reject:
            return Reject(self.file.uri, number, doc_id, reason, storable(detail))

        for column, value in fields.items():
            if isinstance(value, Unreadable):
                return rejected(UNREADABLE, f"column {column!r} {value.detail}")
        try:
            parts = [_text(fields[column], column, settings.codec) for column in settings.text_columns]
        except ValueError as error:
            return rejected(UNREADABLE, str(error))
        text = storable("\n\n".join(part for part in parts if VISIBLE.search(part)))
        if not text:
            return rejected(NO_TEXT, f"has nothing in {' or '.join(map(repr, settings.text_columns))}")
        if len(text) > MAX_CHARACTERS:
            return rejected(TOO_LONG, f"has over {MAX_CHARACTERS:,} characters")
        if doc_id is None and settings.id_column:
            return rejected(UNREADABLE, f"has nothing in its id column {settings.id_column!r}")
        time = None
        if settings.time_column and not is_blank(value := fields[settings.time_column]):
            try:
                time = read_time(value, settings.time_format, settings.timezone)
            except ValueError:
                return rejected(UNREADABLE, f"has the time {as_text(value)[:40]!r}; check --time-format")
        if settings.check_language and (language := foreign_language(text)):
            return rejected(NOT_ENGLISH, f"reads as {language}")
        kept = tuple(fields[keep.column] for keep in settings.keep)
        return Record(
            self.file.uri, number, doc_id or self._hash(row), not doc_id, text, digest(text), time, kept
        )

    def _hash(self, row: dict[str, Any]) -> str:
        """Ids are stored, so this must never change. The order and case of the columns do not count."""
        fields = sorted(
            (fold(name), _canonical(value)) for name, value in row.items() if value not in (None, "")
        )
        return digest(json.dumps([fields, self._identity]))


def _canonical(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)


def _id(value: Any) -> str | None:
    if isinstance(value, float) and value.is_integer():  # pandas turns a column of ids with a gap into floats
        value = int(value)
    if value is None or (isinstance(value, float) and is_blank(value)):
        return None
    return as_text(value).strip() or None


def _text(value: Any, column: str, codec: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        try:
            return value.decode(codec)
        except UnicodeError:
            raise ValueError(f"has bytes in {column!r} that are not text; check --encoding") from None
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    if isinstance(value, dict | list):
        raise ValueError(f"has a nested value in {column!r}; name a field inside it, like '{column}.text'")
    return "" if is_blank(value) else as_text(value)


def _paths(fields: dict[str, Any], depth: int = 3) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict) and value and depth:
            yield from (f"{name}.{path}" for path in _paths(value, depth - 1))
        else:
            yield str(name)

"""Reads the small tables that users keep in a spreadsheet: their lexicon and their aliases."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sentcore.errors import UsageError

# A tie goes to the earlier one, since commas also stand inside names.
SEPARATORS = "\t;|,"
# How far down to look for the separator and the header.
_OPENING_ROWS = 30


class Column(NamedTuple):
    names: tuple[str, ...]  # what a header may call it, in lower case; messages use the first
    required: bool = True


class Row(NamedTuple):
    line: int
    cells: list[str]  # by column, without surrounding space; empty where an optional one is missing


def read_rows(data: bytes, source: str, columns: Sequence[Column]) -> list[Row]:
    """A table's rows. Errors call it `source`.

    A header may put the columns in any order, among others; without one they stand in the order given.
    Empty rows, a title and whatever stands above the header are skipped.
    """
    try:
        text = data.decode("utf-8-sig")
        separator = max(SEPARATORS, key=lambda candidate: _rows_cut(text, candidate))
        rows = list(_rows(text, separator, strict=True))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{source}, line {line}: not UTF-8 text; save the file as CSV UTF-8") from None
    except csv.Error as error:
        raise UsageError(f"{source}, {error}; check its quotation marks") from None
    for above, row in enumerate(rows[:_OPENING_ROWS]):
        if places := _header(row, columns):
            return [_pick(row, places, source, columns) for row in rows[above + 1 :]]
    if len(rows) > 1 and sum(map(bool, rows[0].cells)) == 1:
        del rows[0]
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    places = list(range(margin, margin + len(columns)))
    for row in rows:
        if any(row.cells[places[-1] + 1 :]):
            raise UsageError(
                f"{source}, line {row.line}: more cells than {_layout(columns)}; "
                f"quote a cell that holds {separator!r}, or name the columns in a header"
            )
    return [_pick(row, places, source, columns) for row in rows]


def _rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # An unclosed quotation mark would swallow the rows below it in silence.
            if strict and any(cell.count("\n") > 1 or cell.endswith("\n") for cell in cells[-1:]):
                raise csv.Error("a quoted cell runs on")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise csv.Error(f"line {line}: {error}") from None


def _rows_cut(text: str, separator: str) -> int:
    opening = islice(_rows(text, separator, strict=False), _OPENING_ROWS)
    return sum(sum(map(bool, row.cells)) > 1 for row in opening)


def _header(row: Row, columns: Sequence[Column]) -> list[int] | None:
    """Where each column stands (-1 for nowhere), if this row names all that are required."""
    names = [re.sub(r"[\W_]+", " ", cell.lower()).strip() for cell in row.cells]
    places: list[int] = []
    for column in columns:
        found = (names.index(name) for name in column.names if name in names)
        places.append(next((place for place in found if place not in places), -1))
        if column.required and places[-1] < 0:
            return None
    return places


def _pick(row: Row, places: list[int], source: str, columns: Sequence[Column]) -> Row:
    cells = [row.cells[place] if 0 <= place < len(row.cells) else "" for place in places]
    for cell, column in zip(cells, columns, strict=True):
        if column.required and not cell:
            raise UsageError(
                f"{source}, line {row.line}: no {column.names[0]} in {', '.join(filter(None, row.cells))!r}; "
                f"a row is {_layout(columns)}"
            )
    return Row(row.line, cells)


def _layout(columns: Sequence[Column]) -> str:
    return "".join(f",{c.names[0]}" if c.required else f"[,{c.names[0]}]" for c in columns)[1:]

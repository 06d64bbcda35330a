"""CSV and TSV, as spreadsheets and databases save them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple, Self, TextIO

from sentcore.batch.sources.rows import UNDECODED, Row, Unreadable, missing_column, wrong_encoding
from sentcore.batch.sources.settings import MAX_CHARACTERS, SourceSettings, fold
from sentcore.errors import UsageError

DELIMITERS = ",\t;|"
NO_DELIMITER = "\x1f"  # in a file of one column, a comma is text
HEADER_LINES = 50  # a title and export details may stand above the header


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    padded: bool  # a space follows each delimiter


class Lines:
    """A file's lines, which remembers those of the current record so that they can be read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def keep_only_first(self) -> str:
        self._returned.extendleft(reversed(self.taken[1:]))
        return self.taken[0]


def read_delimited(stream: TextIO, uri: str, settings: SourceSettings, *, tabs: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), 10 * MAX_CHARACTERS))
    opening = list(islice(stream, HEADER_LINES))
    if not any(line.strip() for line in opening):
        return
    header = _find_header(opening, uri, settings, "\t" + DELIMITERS if tabs else DELIMITERS)
    names = [name.strip() for name in header.names]
    width = max(place for place, name in enumerate(names, 1) if name)
    for cells in _split(Lines(chain(opening[header.line + 1 :], stream)), header):
        if isinstance(cells, Unreadable):
            yield cells
        elif not any(cell.strip() for cell in cells) or (width > 1 and cells == header.names):
            continue  # an empty row, or the header again where files were joined
        elif len(cells) < width or any(cell.strip() for cell in cells[len(names) :]):
            yield Unreadable(f"has {len(cells)} cells where the header has {width}; check its quotes")
        elif any(not cell.isascii() and UNDECODED.search(cell) for cell in cells):
            yield Unreadable(wrong_encoding(settings.encoding))
        else:
            yield dict(zip(names, cells[:width], strict=False))


def _find_header(opening: list[str], uri: str, settings: SourceSettings, delimiters: str) -> Header:
    """The first line that names the most of the wanted columns, with the delimiter that cuts it finest."""
    wanted, texts = set(map(fold, settings.columns)), set(map(fold, settings.text_columns))
    candidates = []
    for number, line in enumerate(opening):
        for delimiter in delimiters:
            with suppress(csv.Error):
                names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                candidates.append(Header(number, delimiter, names, f"{delimiter} " in line))

    def fit(header: Header) -> tuple[bool, int, int, int]:
        names = set(map(fold, header.names))
        return bool(names & texts), len(names & wanted), -header.line, len(header.names)

    header = max(candidates, key=fit)
    if fit(header)[1] == 1:  # perhaps a value that happens to read "text", below the true header
        header = next((above for above in candidates if _heads(above, header, wanted)), header)
    names = list(map(fold, header.names))
    if texts.isdisjoint(names):
        if "\0" in opening[0] or UNDECODED.search(opening[0]):
            raise UsageError(f"{uri} {wrong_encoding(settings.encoding)}")
        if wanted.isdisjoint(names):
            header = _likely_header(candidates)
        raise missing_column(uri, settings.text_columns, header.names)
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise UsageError(f"{uri} has two columns named {repeated[0]!r}; rename one")
    return header if len(names) > 1 else header._replace(delimiter=NO_DELIMITER)


def _heads(above: Header, row: Header, wanted: set[str]) -> bool:
    names = {fold(name) for name in above.names} - {""}
    as_wide = above.line < row.line and above.delimiter == row.delimiter and len(names) == len(row.names)
    return as_wide and (len(names) > 2 or not wanted.isdisjoint(names))


def _likely_header(candidates: list[Header]) -> Header:
    several = (header for header in candidates if sum(map(bool, header.names)) > 1 and header.line < 5)
    first = candidates[0]
    return (
        first if len(first.names) > 1 else min(several, key=lambda h: (h.line, -len(h.names)), default=first)
    )


def _split(lines: Lines, header: Header) -> Iterator[list[str] | Unreadable]:
    """A stray quote costs its own line: the lines that it swallowed are read again."""
    tabs, width = header.delimiter == "\t", len(header.names)
    reader = csv.reader(lines, delimiter=header.delimiter, strict=True, skipinitialspace=header.padded)
    while True:
        lines.taken = []
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        swallowed = (
            tabs and len(lines.taken) > 1 and all(line.count("\t") == width - 1 for line in lines.taken)
        )
        if cells is not None and not swallowed:
            yield cells
        else:
            line = lines.keep_only_first().rstrip("\r\n")
            # Tab-separated files are often written with no quoting at all.
            unquoted = tabs or header.delimiter == NO_DELIMITER
            yield (
                line.split(header.delimiter)
                if unquoted
                else Unreadable("has a quote that does not close its cell")
            )

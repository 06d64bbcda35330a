"""A watch list: a name a line, or a spreadsheet with a column of names."""

import csv
import re

from sentcore.errors import UsageError
from sentcore.storage import read_bytes
from sentcore.user_csv import Column, read_rows

HEADINGS = (
    "entity", "entity name", "entity id", "company name", "company", "name", "names", "entities", "companies",
    "brand", "person", "organization", "organisation", "watch list", "watchlist",
)  # fmt: skip
OPENING_LINES = 10
# A comma with a space after it is part of a name, as in "Acme, Inc.".
SEPARATOR = re.compile(r"[\t;|]|,(?! )")


def read_watch_list(uri: str) -> list[str]:
    try:
        text = read_bytes(uri).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{uri} is not UTF-8 text; save it as CSV UTF-8") from None
    lines = text.splitlines()
    filled = [number for number, line in enumerate(lines) if _plain(line) and not line.startswith("# ")]
    for place, number in enumerate(filled[:OPENING_LINES]):
        cells = _cells(lines[number].replace(", ", ",") if place == 0 else lines[number])
        if set(cells).isdisjoint(HEADINGS):
            continue
        if len(cells) > 1:
            # Blank lines take the place of a title, so that an error names the right line.
            table = "\n" * number + "\n".join(lines[number:])
            return [row.cells[0] for row in read_rows(table.encode(), uri, [Column(HEADINGS)])]
        if place == 1:  # under a title
            filled = filled[1:]
    names = (_first_cell(lines[number].strip()) for number in filled)
    return [name for name in names if name and _plain(name) not in HEADINGS]


def _cells(line: str) -> list[str]:
    return [cell for part in SEPARATOR.split(line) if (cell := _plain(part))]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.lower()))


def _first_cell(line: str) -> str:
    line = line.lstrip("\t;|, ")
    if line.startswith('"'):
        return next(csv.reader([line], delimiter=next(iter(re.findall(r'"([\t;|])', line)), ",")))[0].strip()
    return SEPARATOR.split(line)[0].strip()

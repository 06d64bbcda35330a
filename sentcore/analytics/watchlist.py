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
    data = read_bytes(uri)
    try:
        lines = [line.strip() for line in data.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise UsageError(f"{uri} is not UTF-8 text; save it as CSV UTF-8") from None
    for number, line in enumerate(lines[:OPENING_LINES]):
        cells = [cell for part in re.split(r"[\t;|,]", line.lower()) if (cell := _plain(part))]
        if not set(cells).isdisjoint(HEADINGS):
            if len(cells) > 1:
                rows = read_rows(data, uri, [Column(HEADINGS)])
                return [row.cells[0] for row in rows]
            lines = lines[number + 1 :]
            break
    return [name for line in lines if not line.startswith("# ") and (name := _first_cell(line))]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading))


def _first_cell(line: str) -> str:
    line = line.lstrip("\t;|, ")
    if line.startswith('"'):
        return next(csv.reader([line], delimiter=next(iter(re.findall(r'"([\t;|])', line)), ",")))[0].strip()
    return SEPARATOR.split(line)[0].strip()

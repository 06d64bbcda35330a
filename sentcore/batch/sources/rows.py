"""What every format's reader gives: a record's fields, or the reason why it has none."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from sentcore.errors import UsageError

MAX_COLUMNS_LISTED = 40
# Text is decoded with errors="surrogateescape", which turns each undecodable byte into one of these.
UNDECODED = re.compile("[\udc80-\udcff]")


class Unreadable(NamedTuple):
    detail: str


Row = dict[str, Any] | Unreadable


def wrong_encoding(encoding: str) -> str:
    return f"is not {encoding.upper()} text; name the file's encoding with --encoding (cp1252, utf-16, ...)"


def missing_column(where: str, wanted: Iterable[str], present: Iterable[str]) -> UsageError:
    names = [repr(name[:60]) for name in present]
    more = ", ..." if len(names) > MAX_COLUMNS_LISTED else ""
    return UsageError(
        f"{where} has no column {' or '.join(map(repr, wanted))}; "
        f"its columns are {', '.join(names[:MAX_COLUMNS_LISTED])}{more}. "
        "Check --text-column, --id-column, --time-column and --keep"
    )

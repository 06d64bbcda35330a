"""JSON Lines, JSON arrays and indented JSON objects, none of them held whole in memory."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from sentcore.batch.errors import BadInputError
from sentcore.batch.sources.rows import UNDECODED, Row, Unreadable, wrong_encoding
from sentcore.batch.sources.settings import MAX_CHARACTERS, SourceSettings, fold

CHUNK_CHARACTERS = 1 << 16
MAX_VALUE_CHARACTERS = 20 * MAX_CHARACTERS
ARRAY = re.compile(r"\s*\[\s*[{\]]")
INDENTED = re.compile(r"\s*\{[^\n]*\n[ \t]+\"|\s*\{\s*\n\s*\"")
BETWEEN_VALUES = re.compile(r"[\s,]*")
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Not strict: people and scripts leave raw tabs in strings.
DECODER = json.JSONDecoder(strict=False)


def read_json(stream: TextIO, uri: str, settings: SourceSettings) -> Iterator[Row]:
    opening = stream.read(CHUNK_CHARACTERS)
    if ARRAY.match(opening) or INDENTED.match(opening):
        values = _values(opening, stream, uri, settings)
    else:
        lines = chain(LINE.findall(opening + stream.readline()), stream)
        values = (_line(line, settings) for line in lines if not line.isspace())
    for value in values:
        if isinstance(value, dict):
            yield from _unwrap(value, settings)
        else:
            yield value if isinstance(value, Unreadable) else Unreadable("is not a JSON object")


def _line(line: str, settings: SourceSettings) -> Any:
    if not line.isascii() and UNDECODED.search(line):
        return Unreadable(wrong_encoding(settings.encoding))
    try:
        # A byte-order mark stands inside the file where two were joined.
        return DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError) as error:
        return Unreadable(wrong_encoding(settings.encoding) if "\0" in line else f"is not JSON: {error}")


def _values(text: str, stream: TextIO, uri: str, settings: SourceSettings) -> Iterator[Any]:
    """One value after another. Past a broken one, nothing says where the next begins."""
    place = count = 0
    in_array = False
    while True:
        place = BETWEEN_VALUES.match(text, place).end()  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", place):
            place, in_array = place + 1, not in_array
            continue
        try:
            value, end = DECODER.raw_decode(text, place)
        except (ValueError, RecursionError) as error:
            pending = len(text) - place
            if pending < MAX_VALUE_CHARACTERS and (more := stream.read(max(CHUNK_CHARACTERS, pending))):
                text, place = text[place:] + more, 0
                continue
            problem = getattr(error, "msg", error) if pending else "the file ends before the array does"
            if count or in_array:
                if pending or in_array:
                    raise BadInputError(f"{uri} is not valid JSON at record {count + 1}: {problem}") from None
            else:
                yield Unreadable(f"is not JSON: {problem}")
            return
        yield Unreadable(wrong_encoding(settings.encoding)) if UNDECODED.search(text, place, end) else value
        place, count = end, count + 1


def _unwrap(record: dict[str, Any], settings: SourceSettings) -> Iterator[Row]:
    """An API's answer, like {"status": "ok", "articles": [...]}, holds its records in its one list."""
    lists = [
        value for value in record.values() if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(lists) == 1:
        texts = {fold(part) for name in settings.text_columns for part in (name, name.partition(".")[0])}
        if texts.isdisjoint(map(fold, record)) and not texts.isdisjoint(map(fold, lists[0][0])):
            yield from (
                item if isinstance(item, dict) else Unreadable("is not a JSON object") for item in lists[0]
            )
            return
    yield record

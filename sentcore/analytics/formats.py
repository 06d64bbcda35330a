"""An answer as a table for the terminal, as CSV and as JSON. In each, the corpus's text stays text."""

import csv
import json
import math
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any, TextIO

import pyarrow as pa

from sentcore.analytics.answer import Answer
from sentcore.polarity import POLARITIES
from sentcore.terminal import one_line

CELL_WIDTH = 40
SENTENCE_WIDTH = 200
# A spreadsheet runs a cell that starts like this, and some split cells at semicolons and tabs too.
FORMULA = re.compile(r"(^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
SIGNED = re.compile(r"score(_before)?|(change|difference)(_low|_high)?|low|high")
# A named question's table puts the sentence on a line of its own, and leaves the rest to CSV and JSON.
BELOW = ("sentence", "mention", "evidence", "evidence_start", "evidence_end")
SHORTER = {f"{p}_{unit}": p for p in POLARITIES for unit in ("mentions", "documents")}


def write_csv(answer: Answer, output: TextIO) -> None:
    writer = csv.writer(output)
    writer.writerow(map(_inert, answer.rows.column_names))
    writer.writerows(map(_inert, row) for row in _rows(answer.rows))


def write_json(answer: Answer, output: TextIO) -> None:
    """One array, with an object a line."""
    names = _distinct(answer.rows.column_names)
    output.write("[")
    for number, row in enumerate(_rows(answer.rows)):
        output.write(f"{',' * bool(number)}\n{json.dumps(plain(dict(zip(names, row, strict=True))))}")
    output.write("\n]\n")


def as_table(answer: Answer) -> Iterator[str]:
    if answer.title:
        yield from (one_line(answer.title, SENTENCE_WIDTH), "")
    if len(answer.rows) or not answer.title:
        yield from _named_rows(answer.rows) if answer.title else _aligned(answer.rows, named=False)
        yield from [""] * bool(answer.notes)
    yield from map(as_note, answer.notes)


def as_note(note: str) -> str:
    return f"Note: {one_line(note, len(note))}"


def plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Decimal):  # DuckDB's sums of whole numbers come as these
        return int(value) if value == int(value) else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return value.isoformat() if isinstance(value, date) else str(value)


def _rows(rows: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in rows.to_batches(10_000):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _distinct(names: list[str]) -> list[str]:
    return [f"{name}_{n}" if (n := names[:place].count(name)) else name for place, name in enumerate(names)]


def _scalar(value: Any) -> Any:
    value = plain(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _inert(value: Any) -> Any:
    value = _scalar(value)
    return FORMULA.sub("'", value) if isinstance(value, str) else value


def _named_rows(rows: pa.Table) -> Iterator[str]:
    names = rows.column_names
    has_sentence = set(BELOW) <= set(names)
    hidden = [*BELOW] * has_sentence + ["entity_id"] * ("entity" in names or has_sentence)
    hidden += ["doc_id"] * ("rank" in names)
    lines = _aligned(rows.select([name for name in names if name not in hidden]), named=True)
    yield next(lines)
    for number, (line, row) in enumerate(zip(lines, rows.to_pylist(), strict=True)):
        if number and row.get("rank") == 1 and (has_sentence or names[0] == "rank"):
            yield ""
        yield line
        if has_sentence and row["sentence"]:
            yield f"      {_marked(row)}"


def _aligned(rows: pa.Table, named: bool) -> Iterator[str]:
    columns = []
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        cells = [SHORTER.get(name, name) if named else name]
        cells += [_shown(value, name if named else None) for value in values.to_pylist()]
        cells = [
            one_line(cell, CELL_WIDTH if named and name != "rejects" else SENTENCE_WIDTH) for cell in cells
        ]
        kind, width = values.type, max(map(len, cells))
        is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in cells])
    for line in zip(*columns, strict=True):
        yield "  ".join(line).rstrip()


def _shown(value: Any, name: str | None) -> str:
    value = _scalar(value)
    if isinstance(value, float):
        return f"{round(value, 2) + 0:+.2f}" if name and SIGNED.fullmatch(name) else str(round(value, 4))
    return "" if value is None else str(value)


def _marked(row: dict[str, Any]) -> str:
    """The sentence with its evidence in brackets, and cut down around it."""
    text, start, end = row["sentence"], row["evidence_start"], row["evidence_end"]
    if start is None or start < 0:
        return one_line(text, SENTENCE_WIDTH)
    head, tail = (
        one_line(part, len(part)) for part in (f"{text[:start]}[", f"{text[start:end]}]{text[end:]}")
    )
    if len(head) + len(tail) <= SENTENCE_WIDTH:
        return head + tail
    room = max(SENTENCE_WIDTH // 2, SENTENCE_WIDTH - len(tail))
    head = head if len(head) <= room else f"… {head[-room:].split(' ', 1)[-1]}"
    room = SENTENCE_WIDTH - len(head)
    return head + (tail if len(tail) <= room else f"{tail[:room].rsplit(' ', 1)[0]} …")

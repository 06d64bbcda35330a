"""Users' text as SQL. DuckDB binds no parameters in a view, and imports pandas to bind them elsewhere."""

from collections.abc import Iterable
from datetime import date

from sentcore.errors import UsageError


def literal(value: str | int | date | None) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, date):
        return f"DATE '{value.isoformat()}'"
    return str(value) if isinstance(value, int) else _quoted(value, "'")


def literals(values: Iterable[str | int | date | None]) -> str:
    """For `IN (...)`, where none must match nothing."""
    return ", ".join(map(literal, values)) or "NULL"


def identifier(name: str) -> str:
    return _quoted(name, '"')


def _quoted(text: str, mark: str) -> str:
    if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
        raise UsageError(f"{text!r} is not UTF-8 text")
    return mark + text.replace(mark, mark * 2) + mark

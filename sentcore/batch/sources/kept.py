"""The `--keep` columns: which type their values call for, and the values in that type."""

import json
import math
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa

ARROW_TYPES = {
    "string": pa.string(),
    "int": pa.int64(),
    "float": pa.float64(),
    "decimal": pa.decimal128(38, 18),
    "bool": pa.bool_(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
    "list": pa.list_(pa.string()),
}
WIDER = {
    frozenset({"int", "float"}): "float",
    frozenset({"int", "decimal"}): "decimal",
    frozenset({"date", "timestamp"}): "timestamp",
}
# A number with a leading zero, or with more digits than its type holds, is a code and stays text.
SPELLINGS = {
    "int": re.compile(r"-?(0|[1-9][0-9]{0,17})"),
    "float": re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-][0-9]+)"),
    "bool": re.compile("true|false", re.IGNORECASE),
}
NO_VALUE = {"", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"}
SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Arrow refuses a lone surrogate. Its replacement is one code point too, so offsets hold."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in NO_VALUE
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_text(value: Any) -> str:
    if isinstance(value, bool | dict | list):
        return storable(json.dumps(value, ensure_ascii=False, default=str))
    return value.hex() if isinstance(value, bytes) else storable(str(value))


def type_of(value: Any, *, spelled: bool) -> str:
    """`spelled` says that the value comes from a place with no types, such as a CSV cell."""
    if isinstance(value, str) and spelled:
        return next(
            (name for name, pattern in SPELLINGS.items() if pattern.fullmatch(value.strip())), "string"
        )
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "list"
    if isinstance(value, int) and abs(value) >= 2**63:
        return "string"
    types = {
        bool: "bool",
        int: "int",
        float: "float",
        Decimal: "decimal",
        datetime: "timestamp",
        date: "date",
    }
    return types.get(type(value), "string")


def common_type(types: set[str]) -> str:
    return next(iter(types)) if len(types) == 1 else WIDER.get(frozenset(types), "string")


def convert(value: Any, type_name: str) -> Any:
    """Raises ValueError where the type would not hold the value."""
    if type_name == "string":
        return None if value is None or value == "" else as_text(value)
    if is_blank(value):
        return None
    try:
        return CONVERTERS[type_name](value)
    except (ArithmeticError, KeyError, TypeError) as error:
        raise ValueError(error) from None


def _int(value: Any) -> int:
    number = Decimal(str(value))
    if abs(number) >= 2**63 or number != int(number):
        raise ValueError(value)
    return int(number)


def _timestamp(value: Any) -> datetime:
    moment = datetime.fromisoformat(str(value).strip())
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _list(value: Any) -> list[str]:
    return [as_text(item) for item in (value if isinstance(value, list) else [value])]


CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "int": _int,
    "float": float,
    "decimal": lambda value: pa.scalar(Decimal(str(value)), ARROW_TYPES["decimal"]).as_py(),
    "bool": lambda value: {"true": True, "false": False, "1": True, "0": False}[str(value).strip().lower()],
    "date": lambda value: date.fromisoformat(str(value).strip()),
    "timestamp": _timestamp,
    "list": _list,
}

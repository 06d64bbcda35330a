"""`--config`: a TOML file with a table of options for each command, and one of Spark settings."""

import argparse
import tomllib
from collections.abc import Iterator
from typing import Any

from sentcore.errors import UsageError
from sentcore.storage import read_bytes

TABLES = ("score", "aggregate", "forget", "spark")


def with_config(parser: argparse.ArgumentParser, argv: list[str], uri: str) -> argparse.Namespace:
    """The file's options go before those on the command line, which therefore win."""
    try:
        config = tomllib.loads(read_bytes(uri).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UsageError(f"{uri} is not TOML in UTF-8: {error}") from None
    for name, table in config.items():
        if name not in TABLES or not isinstance(table, dict):
            raise UsageError(f"{uri}: {name!r} stands outside the tables [{'], ['.join(TABLES)}]")
    command, *rest = argv
    options = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={_text(value)}")
        for name, value in config.get(command, {}).items()
        if value is not False
    ]
    args, unknown = parser.parse_known_args([command, *options, *rest])
    if unknown:
        raise UsageError(f"{uri}: `sentcore {command}` has no option {unknown[0].partition('=')[0]}")
    args.spark_settings = dict(_spark_settings("spark", config.get("spark", {})))
    return args


def _spark_settings(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        name = key if f"{key}.".startswith("spark.") and prefix == "spark" else f"{prefix}.{key}"
        if isinstance(value, dict):
            yield from _spark_settings(name, value)
        else:
            yield name, _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

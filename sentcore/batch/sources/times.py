"""The usual spellings of a time. Nothing is guessed: 03/04/2024 keeps both of its readings."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

NUMBER = re.compile(r"-?\d+(\.\d+)?")
COMPACT = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")
YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
# JavaScript writes GMT+0100 (Central European Time), which dateutil would read as an hour behind.
NAMED_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\s*\([^)]*\)$")
# The zones of RFC 2822, in hours. Other abbreviations mean different things in different countries.
ZONES = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7,
}  # fmt: skip
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
SPREADSHEET_DAYS = range(25_569, 73_051)  # 1970 to 2099
EPOCH_SECONDS = (10**8, 10**10)  # 1973 to 2286; a larger number counts smaller units


class Readings(NamedTuple):
    """A date of numbers with its year last. A reading is None where no such day exists."""

    spelling: str
    day_first: datetime | None
    month_first: datetime | None


def read_time(value: Any, time_format: str | None, timezone: str) -> datetime | Readings:
    """In UTC. A time that names no zone is in `timezone`. Raises ValueError."""
    zone = ZoneInfo(timezone)
    try:
        if isinstance(value, date):
            return _in_utc(value if isinstance(value, datetime) else datetime.combine(value, time()), zone)
        spelling = str(value).strip()
        if time_format:
            return _in_utc(datetime.strptime(spelling, time_format), zone)
        if NUMBER.fullmatch(spelling):
            return _in_utc(_from_number(spelling), zone)
        with suppress(ValueError):
            return _in_utc(datetime.fromisoformat(spelling), zone)
        if match := YEAR_LAST.search(spelling):
            return _both_readings(spelling, int(match[1]), int(match[3]), zone)
        return _in_utc(_from_words(spelling, day_first=False), zone)
    except ArithmeticError as error:
        raise ValueError(error) from None


def _in_utc(moment: datetime, zone: tzinfo) -> datetime:
    moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    if not 1000 <= moment.year <= 9000:  # 0001-01-01 and 9999-12-31 stand for "unknown"
        raise ValueError(moment)
    return moment


def _from_number(spelling: str) -> datetime:
    if COMPACT.fullmatch(spelling):
        return datetime.strptime(spelling.ljust(14, "0"), "%Y%m%d%H%M%S")
    number = Decimal(spelling)
    if int(number) in SPREADSHEET_DAYS:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if EPOCH_SECONDS[0] <= number / per_second < EPOCH_SECONDS[1]:
            return EPOCH + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError(spelling)


def _both_readings(spelling: str, first: int, second: int, zone: tzinfo) -> datetime | Readings:
    readings: list[datetime | None] = []
    for day_first, day, month in ((True, first, second), (False, second, first)):
        moment = _from_words(spelling, day_first=day_first) if month <= 12 else None
        readings.append(
            _in_utc(moment, zone) if moment and (moment.day, moment.month) == (day, month) else None
        )
    if not any(readings):
        raise ValueError(spelling)
    return readings[0] if readings[0] and first == second else Readings(spelling, *readings)


def _from_words(spelling: str, *, day_first: bool) -> datetime:
    """dateutil fills in what a date lacks. If it may have, a different filling gives a different date."""
    parse = partial(parser.parse, NAMED_OFFSET.sub("", spelling), dayfirst=day_first, tzinfos=_zone_offset)
    moment = parse(default=datetime(4, 1, 1))  # _in_utc refuses that year
    maybe_filled = moment.month == 1 or moment.day <= 7  # a weekday moves the filling on
    if maybe_filled and parse(default=datetime(4, 3, 8)) != moment:
        raise ValueError(spelling)
    return moment


def _zone_offset(name: str | None, offset: int | None) -> Any:
    if offset is not None or name is None:
        return offset
    if name not in ZONES:
        raise ValueError(name)
    return ZONES[name] * 3600

"""Times and kept columns."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from sentcore.batch.errors import BadInputError, BusyError
from sentcore.batch.memory import KeptTypes
from sentcore.batch.schemas import kept_name
from sentcore.batch.sources.kept import common_type, convert, type_of
from sentcore.batch.sources.settings import Keep
from sentcore.batch.store import open_store
from sentcore.errors import UsageError

MOMENT = datetime(2024, 3, 14, 15, 30, tzinfo=UTC)
MIDNIGHT = datetime(2024, 3, 14, tzinfo=UTC)


@pytest.fixture
def times(read):
    def times(*values, **settings):
        lines = "\n".join(json.dumps({"text": "A", "at": value}) for value in values)
        items = read("a.jsonl", lines, time_column="at", **settings)
        return [getattr(item, "time", "unreadable") for item in items]

    return times


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-14T15:30:00Z",
        "2024-03-14 15:30",
        "2024-03-14T16:30:00+01:00",
        "2024-03-14 15:30:00 UTC",
        "2024/03/14 15:30",
        "14/03/2024 15:30",
        "14.03.2024 15:30",
        "3/14/24 3:30 PM",
        "Thu, 14 Mar 2024 10:30:00 EST",
        "Thu Mar 14 15:30:00 +0000 2024",
        "Thu Mar 14 2024 16:30:00 GMT+0100 (Central European Standard Time)",
        "March 14th, 2024 at 3:30pm",
        "14-MAR-2024 15:30:00.00",
        "20240314153000",
        1710430200,
        "1710430200000",
        45365.645833333,
    ],
)
def test_usual_spellings(times, value):
    assert times(value) == [MOMENT]


@pytest.mark.parametrize("value", ["2024-03-14", "14 Mar 2024", 20240314, 45365])
def test_a_date_alone_is_midnight(times, value):
    assert times(value) == [MIDNIGHT]


@pytest.mark.parametrize(
    "value",
    [
        "yesterday",
        "March 2024",
        "14 March",
        "15:30",
        2024,
        0,
        "31/02/2024",
        "0001-01-01",
        "2024-03-14 10:00 IST",
        1e300,
        "2024-14-03",
    ],
)
def test_an_unreadable_time_is_a_reject(times, value):
    assert times(value) == ["unreadable"]


def test_an_empty_time_is_none(times):
    assert times("", None) == [None, None]


def test_a_time_without_a_zone_is_in_the_given_one(times):
    assert times("2024-03-14 11:30", "2024-03-14 15:30Z", timezone="America/New_York") == [MOMENT, MOMENT]


def test_other_dates_settle_an_ambiguous_one(times):
    assert times("03/04/2024", "14/03/2024")[0].month == 4
    assert times("03/04/2024", "03/14/2024")[0].month == 3
    assert times("03/04/2024", time_format="%d/%m/%Y")[0].month == 4


@pytest.mark.parametrize("others", [["05/05/2024"], ["14/03/2024", "03/14/2024"]])
def test_ambiguous_dates_stop_the_run(times, others):
    with pytest.raises(BadInputError, match=r"'03/04/2024' .*record 1.* --time-format"):
        times("03/04/2024", *others)


@pytest.mark.parametrize(
    ("values", "spelled", "expected", "stored"),
    [
        (["4", "-1"], True, "int", [4, -1]),
        (["4", "4.5"], True, "float", [4.0, 4.5]),
        (["4", "007"], True, "string", ["4", "007"]),
        (["12345678901234567890"], True, "string", ["12345678901234567890"]),
        (["TRUE", "false"], True, "bool", [True, False]),
        (["4"], False, "string", ["4"]),
        ([4, "four", True], False, "string", ["4", "four", "true"]),
        ([["a"], []], False, "list", [["a"], []]),
        ([{"a": 1}], False, "string", ['{"a": 1}']),
        ([Decimal("1.10"), 2], False, "decimal", [Decimal("1.10"), 2]),
        ([date(2024, 3, 14), MOMENT], False, "timestamp", [MIDNIGHT, MOMENT]),
    ],
)
def test_kept_values_take_a_type_that_holds_them_all(values, spelled, expected, stored):
    assert common_type({type_of(value, spelled=spelled) for value in values}) == expected
    assert [convert(value, expected) for value in values] == stored


def test_a_value_that_its_column_cannot_hold_is_a_reject(read):
    items = read("a.csv", "text,stars\nA,4.0\nB,n/a\nC,4.5\n", keep=(Keep("stars", "int"),))
    assert [item.kept for item in items[:2]] == [(4,), (None,)]
    assert items[2].reason == "unreadable"
    assert "'4.5'" in items[2].detail


def test_a_kept_column_never_takes_one_of_our_names():
    names = [kept_name(Keep.parse(text)) for text in ("Score", "batch_date", "user.name", "dc:date:string")]
    assert names == ["kept_Score", "kept_batch_date", "user_name", "dc_date"]


def test_a_kept_type_holds_from_night_to_night(tmp_path):
    store, stars = open_store(tmp_path), (Keep("stars"),)
    monday, beside_it = KeptTypes(store, stars, replace=False), KeptTypes(store, stars, replace=False)
    assert monday.mixed({("stars", "int"), ("stars", "string")}) == ["stars"]
    assert monday.mixed({("stars", "int"), ("stars", "float")}) == []
    monday.remember(monday.settle({("stars", "float")}))
    with pytest.raises(BusyError):
        beside_it.remember(beside_it.settle({("stars", "int")}))
    assert KeptTypes(store, stars, replace=False).settle({("stars", "int")}) == (Keep("stars", "float"),)
    as_text = (Keep("stars", "string"),)
    with pytest.raises(UsageError, match="--replace"):
        KeptTypes(store, as_text, replace=False)
    KeptTypes(store, as_text, replace=True).remember(as_text)
    assert KeptTypes(store, stars, replace=False).settle(set()) == as_text

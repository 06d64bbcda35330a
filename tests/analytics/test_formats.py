"""Whatever the corpus or the user writes stays text: in SQL, in a spreadsheet and on a terminal."""

import csv
import io
import re

import duckdb
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from sentcore.analytics.answer import Answer
from sentcore.analytics.formats import write_csv
from sentcore.analytics.quoting import identifier, literal
from tests.analytics.folders import Story, publish

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
awkward = st.text(" \t\r\n;,'\"\\=+-@$?%aé😀", min_size=1, max_size=12)
connection = duckdb.connect()


@seeded
@given(awkward)
def test_quoted_text_comes_back_from_sql_as_it_was(text):
    result = connection.execute(f"SELECT {literal(text)} AS {identifier(text)}")
    assert (result.description[0][0], result.fetchall()) == (text, [(text,)])


@seeded
@given(awkward)
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(text):
    output = io.StringIO(newline="")
    write_csv(Answer("", pa.table({"n": [1], text + " ": [text]})), output)
    for separator in ",;\t":
        rows = list(csv.reader(io.StringIO(output.getvalue(), newline=""), delimiter=separator))
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)


def test_csv_keeps_numbers_and_ordinary_text_as_they_are(query, tmp_path):
    stories = [
        Story("=1+1 {Société|-0.75}, *bad*", None, ("@home",)),
        Story('"{Société|-0.5}" - ok', None, ("A",)),
    ]
    text = query.text(
        publish(tmp_path, "2024-03-01", stories, ["outlet"]),
        "sentences",
        "Societe",
        "--by",
        "outlet",
        "--format",
        "csv",
    )
    rows = [(row["outlet"], row["score"], row["sentence"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("'@home", "-0.75", "'=1+1 Société, bad"), ("A", "-0.5", '"Société" - ok')]


def test_names_and_values_with_quotes_are_matched_as_text(query, tmp_path):
    value = "x' OR '1'='1"
    stories = [Story("{o'clock|1}", None, (value,)), Story("{o'clock|1}", None, ("other",))]
    folder = publish(tmp_path, "2024-03-01", stories, ["select"])
    assert query.columns("documents", folder, "trend", "o'clock", "--where", f"select={value}") == [(1,)]
    assert "no entity is called" in query.error(folder, "trend", "'); DROP TABLE entities; --")


def test_the_table_passes_no_control_character_to_the_terminal(query, tmp_path):
    folder = publish(tmp_path, "2024-03-01", ["\x1b[2J{Nor\x07vane|1} is\r *good\x1b]0;*"] * 2)
    for arguments in (["best"], ["--sql", "SELECT text FROM sentences"]):
        text = query.text(folder, *arguments)
        assert "good" in text
        assert text.replace("\n", "").isprintable()


def test_a_long_sentence_is_cut_down_around_its_evidence(query, tmp_path):
    folder = publish(tmp_path, "2024-03-01", [f"{'Well ' * 100}{{Norvane|1}} is *good*{' indeed' * 100}"] * 2)
    line = query.text(folder, "best").splitlines()[-1].strip()
    assert re.fullmatch(r"… (Well ){10,20}Norvane is \[good\]( indeed){10,20} …", line)


def test_json_holds_whatever_sql_can_give(query, news):
    values = "sum(1) AS a, 2 AS a, 'nan'::DOUBLE AS b, [1.5] AS c, TIMESTAMPTZ '2024-03-01 12:00+02' AS d"
    assert query(news, "--sql", f"SELECT {values}") == [
        {"a": 1, "a_1": 2, "b": None, "c": [1.5], "d": "2024-03-01T10:00:00+00:00"}
    ]

import bz2
import csv
import gzip
import io
import json
import lzma
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sentcore.batch.errors import BadInputError
from sentcore.batch.sources import json_records, records
from sentcore.batch.sources.records import Record
from sentcore.batch.sources.settings import Keep
from sentcore.errors import UsageError

DOCUMENTS = [("007", "The café was good,\nand cheap."), ("8", 'He said "no".')]
CSV = 'id,text\n007,"The café was good,\nand cheap."\n8,"He said ""no""."\n'
ROWS = [{"id": doc_id, "text": text} for doc_id, text in DOCUMENTS]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def outcome(items):
    return [(item.doc_id, item.text) if isinstance(item, Record) else item.reason for item in items]


def parquet(table):
    sink = io.BytesIO()
    pq.write_table(table, sink)
    return sink.getvalue()


SAVED_AS = {
    "plain.csv": CSV,
    "bom.CSV": "\ufeff" + CSV,
    "semicolons.csv": CSV.replace("id,", "id;").replace(',"', ';"'),
    "tabs.csv": CSV.replace("id,", "id\t").replace(',"', '\t"'),
    "padded.csv": CSV.replace("id,", "id, ").replace(',"', ', "'),
    "titled.csv": "Reviews, March\nExported by,someone\n\n" + CSV,
    "sep.csv": "sep=,\n" + CSV,
    "header.csv": CSV.replace("id,text", "ID ,Text "),
    "empty-rows.csv": CSV + ",\n\n  \n",
    "trailing.csv": CSV.replace("text\n", "text,\n").replace('"\n', '",\n'),
    "joined.csv": CSV.replace("\n8,", "\nid,text\n8,"),
    "plain.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "plain.jsonl": LINES,
    "windows.ndjson": "\ufeff" + LINES.replace("}\n", "}\r\n") + "\r\n",
    "mac.jsonl": LINES.replace("}\n", "}\r"),
    "lines.json": LINES,
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2),
    "objects.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "answer.json": json.dumps({"status": "ok", "articles": ROWS}, indent=2),
    "members.jsonl.gz": b"".join(gzip.compress(line.encode(), mtime=0) for line in LINES.splitlines(True)),
    "plain.jsonl.bz2": bz2.compress(LINES.encode()),
    "plain.jsonl.xz": lzma.compress(LINES.encode()),
    "plain.jsonl.zst": pa.compress(LINES.encode(), "zstd", asbytes=True),
    "part.snappy.parquet": parquet(pa.Table.from_pylist(ROWS)),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_gives_the_same_documents(read, name):
    items = read(name, SAVED_AS[name])
    assert outcome(items) == DOCUMENTS
    assert [item.record_number for item in items] == [1, 2]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(("name", "content"), [("a.csv", CSV), ("a.jsonl", LINES), ("a.txt", "Un café.")])
def test_another_encoding_is_named_and_then_read(read, name, content, encoding):
    try:
        message = read(name, content.encode(encoding))[0].detail
    except UsageError as error:
        message = str(error)
    assert "--encoding" in message
    assert "café" in read(name, encoding=encoding)[0].text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"id":1,"text":"A"}\n{"id":2,"text":\n{"id":3,"text":"C"}'),
        ("a.jsonl", b'{"id":1,"text":"A"}\n[2]\n{"id":3,"text":"C"}'),
        ("a.jsonl", b'{"id":1,"text":"A"}\n{"id":2,"text":"\xff"}\n{"id":3,"text":"C"}'),
        ("a.jsonl", b'{"id":1,"text":"A"}\n' + b"[" * 100_000 + b'\n{"id":3,"text":"C"}'),
        ("a.json", b'[{"id":1,"text":"A"}, 2, {"id":3,"text":"C"}]'),
        ("a.csv", b'id,text\n1,A\n2,"never closed\n3,C\n'),
        ("a.csv", b'id,text\n1,A\n2,"closed by a neighbour\n3,"C"\n'),
        ("a.csv", b"id,text\n1,A\n2,one, too many\n3,C\n"),
        ("a.csv", b"id,text\n1,A\n2\n3,C\n"),
    ],
    ids=range(9),
)
def test_a_bad_record_does_not_cost_its_neighbours(read, name, content):
    assert outcome(read(name, content)) == [("1", "A"), "unreadable", ("3", "C")]


def test_a_value_that_is_not_utf8_in_parquet_costs_one_record(read):
    text = pa.array([b"A", b"\xff"]).view(pa.string())
    assert outcome(read("a.parquet", parquet(pa.table({"id": [1, 2], "text": text})))) == [
        ("1", "A"),
        "unreadable",
    ]


def test_quotes_in_an_unquoted_tsv_are_text(read):
    items = read("a.tsv", 'id\ttext\n1\t"Great" film\n2\t"Never closed\n3\tA 12"\n')
    assert outcome(items) == [("1", '"Great" film'), ("2", '"Never closed'), ("3", 'A 12"')]


def test_commas_in_a_file_of_one_column_are_text(read):
    assert [item.text for item in read("a.csv", 'text\nGood, cheap\n"Bad, dear"\n')] == [
        "Good, cheap",
        "Bad, dear",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-20]),
        ("a.jsonl.xz", lzma.compress(LINES.encode())[:-20]),
        ("a.json", json.dumps(ROWS)[:-9]),
        ("a.json", json.dumps(ROWS)[:-1]),
        ("a.parquet", SAVED_AS["part.snappy.parquet"][:-20]),
    ],
    ids=range(5),
)
def test_a_file_cut_short_stops_the_run(read, name, content):
    with pytest.raises(BadInputError, match=name):
        read(name, content)


@pytest.mark.parametrize("name", ["titled.csv", "semicolons.csv", "plain.jsonl", "part.snappy.parquet"])
@pytest.mark.parametrize(
    "wanted", [{"text_columns": ("body",)}, {"id_column": "body"}, {"keep": (Keep("body"),)}]
)
def test_a_missing_column_lists_those_that_are_there(read, name, wanted):
    with pytest.raises(UsageError, match="no column 'body'; its columns are 'id', 'text'"):
        read(name, SAVED_AS[name], **wanted)


@pytest.mark.parametrize("table", ["id,type\n1,text\n", "no,type,body\n1,text,Good\n2,text,Bad\n"])
def test_a_value_is_not_taken_for_the_header(read, table):
    with pytest.raises(UsageError, match=r"no column 'text'; its columns are .*'type'"):
        read("a.csv", table)


def test_title_and_body_nested_fields_and_partitions(read):
    rows = [
        {"Title": "Hi", "doc": {"Body": "There."}, "id": 1.0},
        {"Title": None, "doc": {"Body": "Alone."}, "id": 2},
    ]
    keep = (Keep("outlet", "string"),)
    for name, content in (("a.json", json.dumps(rows)), ("a.parquet", parquet(pa.Table.from_pylist(rows)))):
        items = read(f"outlet=The%20Post/{name}", content, text_columns=("title", "doc.body"), keep=keep)
        assert outcome(items) == [("1", "Hi\n\nThere."), ("2", "Alone.")]
        assert items[0].kept == ("The Post",)


def test_parquet_times_in_nanoseconds(read):
    table = pa.table({"text": ["A"], "at": pa.array([1_700_000_000_000_000_001], pa.timestamp("ns", "UTC"))})
    assert read("a.parquet", parquet(table), time_column="at")[0].time == datetime.fromtimestamp(1.7e9, UTC)


def test_a_surrogate_or_nul_keeps_its_document_and_its_offsets(read):
    assert outcome(read("a.jsonl", r'{"id":"\udc80","text":"a\ud83db\u0000c"}')) == [
        ("\ufffd", "a\ufffdb\0c")
    ]
    assert outcome(read("a.csv", "id,text\n1,a\0b\n")) == [("1", "a\0b")]


def test_reasons_for_text_that_is_not_scored(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 200)
    german = "Das Essen war leider kalt, und der Kellner hat uns den ganzen Abend unfreundlich behandelt."
    texts = [" \n", None, "long " * 41, german, "Très bien", "lol ur gr8 😀 \x1b[0m", {"nested": 1}]
    items = read("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    reasons = [getattr(item, "reason", None) for item in items]
    assert reasons == ["no_text", "no_text", "too_long", "not_english", None, None, "unreadable"]


def test_an_id_made_of_a_record_is_stable(read):
    one = read("dt=2024-03-01/a.csv", "text,stars\nGood,5\nGood,4\n")
    other = read("dt=2024-03-02/b.csv", "Stars;Text\n5;Good\n")
    assert one[0].doc_id == other[0].doc_id == "f1b50fd69da402905cb0e7dcb4598185" != one[1].doc_id
    assert read("product=x/c.csv", "text,stars\nGood,5\n")[0].doc_id != one[0].doc_id


def test_a_text_file_is_one_document_with_its_line_ends(read):
    assert [item.text for item in read("a.txt", "One.\r\n\r\nTwo.")] == ["One.\r\n\r\nTwo."]


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('ab ,;"\r\n\\{}[]é😀\u2028').map("x{}".format), min_size=1, max_size=5))
def test_what_a_library_wrote_is_read_back(read, monkeypatch, texts):
    monkeypatch.setattr(json_records, "CHUNK_CHARACTERS", 7)
    rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *(row.values() for row in rows)])
    lines = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    for name, content in (("a.csv", table.getvalue()), ("a.json", json.dumps(rows)), ("a.jsonl", lines)):
        assert outcome(read(name, content, check_language=False)) == [tuple(row.values()) for row in rows]

"""docs/analysis.md, run on the example corpus as the real model scores it."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

import sentcore
from sentcore.analytics import ask, sql
from sentcore.analytics.request import QUESTIONS
from sentcore.batch.manifest import TABLES
from sentcore.batch.schemas import SCHEMAS
from sentcore.cli.main import main
from tests.analytics.folders import Story, publish

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
EXAMPLE = "output/example"
ATHENA_TYPES = {
    "date32[day]": "date",
    "timestamp[us, tz=UTC]": "timestamp",
    "int32": "int",
    "int64": "bigint",
    "list<item: string>": "array<string>",
}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(scope="module", autouse=True)
def example(tmp_path_factory):
    with (ROOT / "examples" / "corpus.jsonl").open(encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record.get("text")]
    stories = [Story(f"{r['title']}\n\n{r['text']}", r["published"][:10], (r["outlet"],)) for r in records]
    analyzer = sentcore.load()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("manual"))
        publish(EXAMPLE, "2025-03-07", stories, ["outlet"], analyzer=lambda: analyzer, rejects=1)
        yield


@pytest.mark.parametrize(
    "command", re.findall(r"^sentcore (.*(?:\n  .*)*)", "".join(blocks("sh")), re.MULTILINE)
)
def test_each_command_has_an_answer(command, capsys):
    assert main(shlex.split(command)) == 0
    output, notes = capsys.readouterr()
    assert output.strip()
    # The example corpus is too small for any mover to be sure.
    expected = ["Every mover's interval spans zero, so each of these changes may be chance."]
    assert re.findall(r"Note:\s*(.*)", output + notes) == (expected if " movers" in command else [])


def test_every_question_is_described():
    assert [name for name in QUESTIONS if not re.search(f"\\| [^|]*`{name}[` ]", MANUAL)] == []


def test_a_small_corpus_has_a_best_and_a_worst_with_their_evidence():
    for question, sign, expected in (("best", 1, "name:norvane"), ("worst", -1, "name:halden foods")):
        rows = ask(EXAMPLE, question, limit=10).rows.to_pylist()
        assert expected in [row["entity_id"] for row in rows]
        for row in rows:
            assert row["score"] * sign > 0
            assert row["mention"] in row["sentence"]
            assert row["sentence"][row["evidence_start"] : row["evidence_end"]] == row["evidence"]


@pytest.mark.parametrize("code", [code for code in blocks("python") if "pyspark" not in code])
def test_each_python_example_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def sizes():
    """Rows and columns, by table."""
    return {table: sql(EXAMPLE, f"FROM {table}").rows.shape for table in TABLES}


def test_every_table_opens_in_duckdb_pandas_and_polars():
    for table, size in sizes().items():
        files = f"{EXAMPLE}/{table}/*/*.parquet"
        assert duckdb.read_parquet(files, hive_partitioning=True).to_arrow_table().shape == size
        assert pd.read_parquet(f"{EXAMPLE}/{table}").shape == size
        assert pl.read_parquet(files, hive_partitioning=True).shape == size


def test_every_table_opens_in_spark_sql():
    (code,) = (code for code in blocks("python") if "pyspark" in code)
    # In its own process, so that the job's tests find no JVM running.
    script = f"""
import json
from sentcore.spark.session import spark_context
with spark_context("local[1]"):
    exec({code!r})
    folder = {str(Path(EXAMPLE).resolve())!r}
    rows = {{t: spark.sql(f"SELECT * FROM parquet.`{{folder}}/{{t}}`").collect() for t in {TABLES}}}
    print(json.dumps({{table: [len(found), len(found[0])] for table, found in rows.items()}}))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {table: list(size) for table, size in sizes().items()}


def test_the_athena_definitions_match_the_schemas():
    (definitions,) = blocks("sql")
    found = re.findall(r"TABLE (\w+) \((.*?)\)\nPARTITIONED [^\n]*/\1/';", definitions, re.DOTALL)
    assert {table: [column.split() for column in columns.split(",")] for table, columns in found} == {
        table: [[field.name, ATHENA_TYPES.get(str(field.type), str(field.type))] for field in schema]
        for table, schema in SCHEMAS.items()
    }

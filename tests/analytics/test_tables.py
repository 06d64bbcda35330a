"""Which files are read, on a disk and on S3."""

import shutil
from pathlib import Path

import pytest

from sentcore.analytics import sql
from sentcore.analytics.tables import consult
from sentcore.batch import publish as publishing
from sentcore.batch.manifest import TABLES, committed_batches
from tests.analytics.conftest import publish_news
from tests.analytics.folders import Story, publish

COUNT = "SELECT batch_date::VARCHAR AS batch, count(*) AS n FROM documents GROUP BY ALL ORDER BY ALL"


def test_every_table_is_a_view_with_its_batch_date(query, news):
    for table in TABLES:
        assert query(news, "--sql", f"SELECT min(batch_date) AS first FROM {table}") == [
            {"first": "2024-03-01"}
        ]
    assert query.columns("batch n", news, "--sql", COUNT, "--as-of", "2024-03-05") == [("2024-03-01", 56)]


def test_s3_gives_the_same_answers_as_a_disk(query, news, bucket):
    remote = publish_news(f"{bucket}/out")
    for question in (["movers"], ["sentences", "Brightwell", "--by", "tags", "--once"], ["--sql", COUNT]):
        assert query(remote, *question) == query(news, *question) != []
    assert query.columns("rejects", remote, "health", "--to", "2024-03-01") == [("4 no_text",)]


@pytest.mark.parametrize("where", ["disk", "s3"])
def test_a_column_kept_on_some_nights_is_empty_on_the_others(query, request, tmp_path, where):
    folder = f"{request.getfixturevalue('bucket')}/out" if where == "s3" else tmp_path
    publish(folder, "2024-03-01", ["{Norvane|1}"])
    publish(folder, "2024-03-02", [Story("{Norvane|1}", None, ("Post", 4))], ["type", "score:int"])
    assert query.columns("kept_type", folder, "mentioned", "--by", "type", "--min-documents", "1") == [
        ("Post",),
        (None,),
    ]
    assert query.columns("kept_score", folder, "overview", "--by", "score") == [(4,), (None,)]


def test_a_file_that_no_manifest_lists_is_not_read(query, tmp_path):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"])
    listed = Path(committed_batches(tmp_path)[0].files["documents"][0])
    shutil.copy(listed, listed.with_name("stray.parquet"))
    assert query.columns("n", tmp_path, "--sql", COUNT) == [(1,)]


def test_a_batch_is_whole_even_if_its_run_died_before_moving_its_files(query, tmp_path, monkeypatch):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"])
    monkeypatch.setattr(publishing, "_publish", lambda *_: None)
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"] * 3)
    assert query.columns("batch n", tmp_path, "--sql", COUNT) == [("2024-03-01", 3)]


def test_a_batch_replaced_during_a_question_is_read_again(tmp_path):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"])
    replacements = [["{Norvane|1}"] * 3]

    def work(tables):
        if replacements:
            publish(tmp_path, "2024-03-01", replacements.pop())
        return tables.column(f"SELECT count(*) FROM {tables.scan('documents')}")

    assert consult(tmp_path, None, work) == [3]


def test_a_lost_file_is_an_error_and_not_a_smaller_answer(query, tmp_path):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"] * 2)
    lost = Path(committed_batches(tmp_path)[0].files["documents"][1])
    lost.unlink()
    assert lost.name in query.error(tmp_path, "overview", status=1)
    assert "holds no batches" in query.error(tmp_path / "documents", "overview")


def test_the_folders_own_name_means_nothing(query, tmp_path):
    publish(tmp_path / "day=1999-01-01" / "batch_date=1999-01-01" / "it's 1", "2024-03-01", ["{Other|1}"])
    folder = publish(
        tmp_path / "day=1999-01-01" / "batch_date=1999-01-01" / "it's [1]", "2024-03-01", ["{Norvane|1}"]
    )
    found = query.columns("day batch_date entity_name", folder, "--sql", "FROM entities")
    assert found == [("2024-03-01", "2024-03-01", "Norvane")]


def test_duckdb_fetches_no_extension(news):
    settings = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'"
    assert sql(news, settings).rows["value"].to_pylist() == ["false", "false"]

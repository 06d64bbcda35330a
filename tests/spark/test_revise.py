"""`aggregate` and `forget`."""

import pytest

from sentcore.batch import lease
from sentcore.batch.manifest import TABLES
from sentcore.batch.publish import hold
from sentcore.batch.store import open_store
from tests.spark.corpus import MONDAY, TUESDAY, assert_consistent, column, content, rows, write_lines


def test_aggregate_equals_scoring_with_the_aliases_and_the_folder_remembers_them(sentcore, tmp_path):
    out, fresh, aliases = tmp_path / "out", tmp_path / "fresh", tmp_path / "aliases.csv"
    aliases.write_text("alias,entity\nNorvane,Brightwell\n")
    monday = write_lines(tmp_path / "monday.jsonl", "a", "d"), "--date", MONDAY
    sentcore("score", *monday, "--output", out)
    assert "name:norvane" in column(out, "entities", "entity_id")
    assert sentcore("aggregate", out, "--aliases", aliases)["batches"] == [MONDAY]
    sentcore("score", *monday, "--output", fresh, "--aliases", aliases)
    assert content(out) == content(fresh)

    sentcore("score", write_lines(tmp_path / "tuesday.jsonl", "c"), "--output", out, "--date", TUESDAY)
    assert "name:norvane" not in column(out, "entities", "entity_id")

    aliases.write_text("")
    summary = sentcore("score", *monday, "--output", out, "--aliases", aliases)
    assert (summary["documents_new"], summary["published"]) == (0, True)
    assert "sentcore aggregate" in summary["notes"][-1]
    assert [
        day for day, name in column(out, "entities", "batch_date", "entity_id") if name == "name:norvane"
    ] == [MONDAY]
    assert_consistent(out)


def test_aggregate_reconciles_runs_that_went_side_by_side(sentcore, tmp_path, monkeypatch):
    out = tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.setattr("sentcore.spark.score_job.window_manifests", lambda *_: [])  # neither had committed
        sentcore("score", write_lines(tmp_path / "1.jsonl", "a", "b"), "--output", out, "--date", MONDAY)
        sentcore("score", write_lines(tmp_path / "2.jsonl", "c", "b"), "--output", out, "--date", TUESDAY)
    assert sentcore("aggregate", out, "--from", TUESDAY)["copies_removed"] == 1
    assert column(out, "documents", "doc_id", "batch_date") == [("a", MONDAY), ("b", MONDAY), ("c", TUESDAY)]
    assert column(out, "rejects", "doc_id", "record_number", "reason") == [("b", 2, "already_scored")]
    assert_consistent(out)
    assert "no batch in that range" in sentcore("aggregate", out, "--to", "2020-01-01", status=2)["error"]


def test_forget_leaves_no_trace_and_a_backfill_does_not_undo_it(sentcore, tmp_path):
    out, never = tmp_path / "out", tmp_path / "never"
    source = write_lines(tmp_path / "in.jsonl", "a", "b", "c", "c")
    sentcore("score", source, "--output", out, "--date", MONDAY)
    left_by_a_crash = f"_sentcore/staging/{MONDAY}/{rows(out, 'runs')[0]['run_id']}/text.parquet"
    open_store(out).put(left_by_a_crash, b"Customers love Norvane.")
    summary = sentcore("forget", out, "--id", "c", "unknown")
    assert (summary["documents_removed"], summary["not_found"]) == (1, ["unknown"])
    assert not (out / left_by_a_crash).exists()

    sentcore("score", write_lines(source, "a", "b"), "--output", never, "--date", MONDAY)
    assert content(out, TABLES[:5]) == content(never, TABLES[:5])
    assert column(out, "rejects", "doc_id", "reason") == [(None, "forgotten"), (None, "repeated_id")]
    assert_consistent(out)

    sentcore("score", write_lines(source, "a", "b", "c"), "--output", out, "--date", MONDAY, "--replace")
    assert content(out, TABLES[:5]) == content(never, TABLES[:5])


@pytest.mark.parametrize("command", [["forget", "--id", "a"], ["aggregate"]])
def test_a_batch_in_use_is_not_revised(sentcore, tmp_path, monkeypatch, command):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 0.2)
    out = tmp_path / "out"
    sentcore("score", write_lines(tmp_path / "in.jsonl", "a"), "--output", out, "--date", MONDAY)
    with hold(open_store(out), MONDAY, "another"):
        assert MONDAY in sentcore(command[0], out, *command[1:], status=5)["error"]
    assert column(out, "documents", "doc_id") == ["a"]

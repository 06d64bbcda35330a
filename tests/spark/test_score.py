import shutil
from datetime import UTC, date, datetime

import pytest

import sentcore as library
from sentcore.batch import sharding
from sentcore.batch.store import open_store
from sentcore.model_files import gather
from sentcore.options import Options
from tests.spark.corpus import (
    MONDAY,
    STORIES,
    TUESDAY,
    assert_consistent,
    column,
    content,
    rows,
    write_lines,
    write_many,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def score(sentcore, out):
    return lambda *args, day=MONDAY, status=0: sentcore(
        "score", *args, "--output", out, "--date", day, status=status
    )


def test_every_record_is_scored_or_rejected(score, out, tmp_path):
    french = "Le serveur était très désagréable et la soupe est arrivée froide après une heure d'attente."
    odd = "Half a \ud83d pair and a \0 are 😀 fine. The hotel was great."
    source = write_lines(
        tmp_path / "in.jsonl",
        {"id": "007", "text": STORIES["a"], "at": "2024-03-02T03:00:00Z", "score": 4, "user": {"name": "Al"}},
        {"id": "odd", "text": odd},
        {"id": "007", "text": STORIES["a"]},
        {"id": "empty", "text": " "},
        {"id": "french", "text": french},
        "{broken",
    )
    options = "--time-column", "at", "--timezone", "America/New_York", "--keep", "score,user.name"
    summary = score(source, *options, "--max-rejects", "20%")
    assert (summary["status"], summary["records_read"], summary["documents_undated"]) == ("scored", 6, 1)
    assert column(out, "documents", "doc_id", "day", "published_at", "kept_score", "user_name") == [
        ("007", date(2024, 3, 1), datetime(2024, 3, 2, 3, tzinfo=UTC), 4, "Al"),
        ("odd", date(2024, 3, 4), None, None, None),
    ]
    assert column(out, "rejects", "record_number", "reason") == [
        (3, "repeated_id"), (4, "no_text"), (5, "not_english"), (6, "unreadable"),
    ]  # fmt: skip
    texts = {"007": STORIES["a"], "odd": odd.replace("\ud83d", "\ufffd")}
    for row in rows(out, "sentences") + rows(out, "mentions"):
        assert texts[row["doc_id"]][row["start_char"] : row["end_char"]] == row["text"]
    alone = library.load().analyze([STORIES["a"]]).tables()["sentences"]["score"].to_pylist()
    assert [row["score"] for row in rows(out, "sentences") if row["doc_id"] == "007"] == alone
    assert_consistent(out)


def test_scores_are_identical_under_any_sharding_and_order(sentcore, tmp_path, monkeypatch):
    source = write_many(tmp_path / "in.jsonl", 30)
    assert sentcore("score", source, "--output", tmp_path / "one", "--date", MONDAY)["shards"] == 1
    write_lines(source, *reversed(source.read_text().splitlines()))
    monkeypatch.setattr(sharding, "MAX_SHARD_RECORDS", 8)
    monkeypatch.setattr("sentcore.spark.steps.ROWS_PER_SUM", 100)
    assert sentcore("score", source, "--output", tmp_path / "many", "--date", MONDAY)["shards"] == 4
    tables = "sentences", "mentions", "document_entities", "entities"
    assert content(tmp_path / "many", tables) == content(tmp_path / "one", tables)


def test_reruns_of_a_date(score, out, tmp_path):
    first = write_lines(tmp_path / "first.jsonl", "a", "b")
    score(tmp_path)  # the output lies inside the input
    before = open_store(out).sizes("documents")
    again = score(tmp_path)
    assert (again["status"], again["published"]) == ("nothing_new", False)
    assert "--replace" in again["notes"][0]

    late = write_lines(tmp_path / "a-late.jsonl", "c", "b")
    summary = score(tmp_path)
    assert (summary["documents_new"], summary["records_scored"], summary["rejected_repeated_id"]) == (1, 3, 1)
    assert before.items() < open_store(out).sizes("documents").items()
    assert_consistent(out)

    whole = content(out)
    (lexicon := tmp_path / "terms.csv").write_text("term,polarity\nsoup,negative\n")
    assert "drop 1 of the 3" in score(late, status=4)["error"]
    assert (
        "3 documents scored with another lexicon"
        in score(first, late, "--lexicon", lexicon, status=4)["error"]
    )
    assert "without --keep" in score(first, late, "--keep", "id", status=4)["error"]
    assert content(out) == whole

    assert score(late, "--replace")["documents_new"] == 2
    assert column(out, "documents", "doc_id") == ["b", "c"]
    assert_consistent(out)

    shutil.rmtree(out / "_sentcore")
    assert "manifest is gone" in score(late, status=4)["error"]


def test_a_document_stands_in_one_batch(sentcore, score, out, tmp_path):
    no_id = {"text": STORIES["d"]}
    monday = write_lines(tmp_path / "monday.jsonl", "a", no_id, no_id)
    score(monday)
    repeated = score(monday, day=TUESDAY)
    assert (repeated["status"], repeated["rejected_already_scored"]) == ("nothing_new", 3)
    assert f"--replace with --date {MONDAY}" in repeated["notes"][0]
    assert sentcore("aggregate", out, "--from", TUESDAY)["copies_removed"] == 0
    assert_consistent(out)
    score(write_lines(tmp_path / "tuesday.jsonl", no_id, "a", "b"), day=TUESDAY)
    assert column(out, "runs", "records_scored", "rejected_already_scored") == [(1, 2), (3, 0)]
    assert_consistent(out)


def test_a_feed_that_resends_its_history_outlasts_the_window(score, out, tmp_path):
    for day, ids in ((MONDAY, "a"), (TUESDAY, "ab"), ("2024-03-06", "abc")):
        score(write_lines(tmp_path / "all.jsonl", *ids), "--window", 1, day=day)
    assert column(out, "documents", "doc_id") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("records", "options", "status", "message"),
    [
        (["a", {"id": "a", "text": "Another text."}], [], 3, "--id-column"),
        ([{"text": ""}], [], 3, "no text"),
        (["a", "b"], ["--text-column", "body"], 2, "its columns are 'id', 'text'"),
        (["a"], ["--model", "no-such-model"], 2, "no-such-model"),
        (["a"], ["--timezone", "Mars/Olympus"], 2, "--timezone"),
    ],
)
def test_a_mistake_publishes_nothing(score, out, tmp_path, records, options, status, message):
    assert message in score(write_lines(tmp_path / "in.jsonl", *records), *options, status=status)["error"]
    assert not list(out.glob("*/batch_date=*"))


def test_a_rerun_skips_finished_shards_unless_they_changed(score, out, tmp_path, monkeypatch):
    def crash(*_):
        raise OSError("the disk is full")

    source = write_many(tmp_path / "in.jsonl", 12)
    monkeypatch.setattr(sharding, "MAX_SHARD_RECORDS", 6)
    with monkeypatch.context() as patch:
        patch.setattr("sentcore.spark.score_job.add_up_entities", crash)
        assert "the disk is full" in score(source, status=1)["error"]
    source.write_text(source.read_text().replace("rude", "kind", 1))  # as long as before
    summary = score(source)
    assert (summary["shards"], summary["shards_resumed"]) == (2, 1)
    assert sum("waiter was kind" in text for text in column(out, "sentences", "text")) == 1
    assert not open_store(out).sizes("_sentcore/staging")
    assert_consistent(out)


def test_everything_on_s3_that_throttles(sentcore, bucket, s3_server, tmp_path):
    store = open_store(bucket)
    store.put("in/day 1/a.jsonl", write_lines(tmp_path / "a.jsonl", "a", "d").read_bytes())
    store.put("terms.csv", b"term,polarity\noffice,positive\n")
    store.put("aliases.csv", b"alias,entity\nBrightwell,Norvane\n")
    for name, data in gather(Options()).items():
        store.put(f"model/{name}", data)
    seen = set()

    def throttle_once(method, path):
        if path.endswith(".jsonl") or "/mentions/" in path or "/document_entities/" in path:
            return None if (method, path) in seen else seen.add((method, path)) or "SlowDown"

    s3_server.fail_before = throttle_once
    files = (
        "--model",
        f"{bucket}/model",
        "--lexicon",
        f"{bucket}/terms.csv",
        "--aliases",
        f"{bucket}/aliases.csv",
    )
    assert (
        sentcore("score", f"{bucket}/in/*/*.jsonl", "--output", f"{bucket}/out", *files)["records_scored"]
        == 2
    )
    assert {method for method, _ in seen} == {"GET", "HEAD", "PUT", "DELETE"}
    assert ("name:norvane", 2) in column(f"{bucket}/out", "entities", "entity_id", "documents")
    assert sentcore("forget", f"{bucket}/out", "--id", "a")["documents_removed"] == 1
    assert_consistent(f"{bucket}/out")


def test_the_command_line_wins_over_the_config_file(score, out, tmp_path):
    config = tmp_path / "nightly.toml"
    config.write_text(f'[score]\ndate = {TUESDAY}\ntext-column = ["title", "text"]\nreplace = false\n')
    score(write_lines(tmp_path / "in.jsonl", {"title": "Lunch", "text": "It was good."}), "--config", config)
    assert column(out, "sentences", "batch_date", "text") == [(MONDAY, "It was good."), (MONDAY, "Lunch")]

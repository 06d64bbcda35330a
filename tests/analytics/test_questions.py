"""The named questions, on a small corpus whose answers are known."""

from datetime import date

import pytest

from sentcore.analytics import ask, lookup
from tests.analytics.folders import Story, publish


def test_best_gives_names_and_then_nouns_each_with_an_interval_and_a_sentence(query, news):
    rows = query(news, "best")
    assert [(row["rank"], row["entity"]) for row in rows] == [
        (1, "Norvane"),
        (2, "Brightwell"),
        (1, "battery"),
    ]
    norvane = rows[0]
    assert norvane["score"] == pytest.approx((12 * 0.8 + 6 * 0.6 - 8 * 0.8) / 27)
    assert (norvane["documents"], norvane["positive_mentions"], norvane["negative_mentions"]) == (27, 18, 8)
    for row in rows:
        assert row["low"] < row["score"] < row["high"]
        assert row["sentence"][row["evidence_start"] : row["evidence_end"]] == row["evidence"]
    assert [row["evidence"] for row in rows] == ["superb", "won", "great"]


def test_the_table_shows_each_sentence_under_its_row(query, news):
    lines = query.text(news, "--limit", "2", "worst").splitlines()
    assert (
        lines[2].split()
        == "rank entity type score low high documents mentions positive neutral negative".split()
    )
    assert lines[3].split()[:5] == ["1", "Quillon", "Air", "organization", "-0.90"]
    assert lines[4].strip() == "Quillon Air was [fined] again."
    assert lines[6].split()[1] == "screen"


def test_one_document_never_tops_a_list_and_fillers_come_only_when_asked_for(query, news):
    assert query.columns("entity", news, "best", "--to", "2024-02-29", "--min-documents", "1")[0] == (
        "Norvane",
    )
    assert query.columns("entity", news, "best", "--type", "filler") == [("Reuter",)]
    assert query.columns("entity", news, "mentioned", "--type", "person") == [("Amara Okafor",)]
    assert query.columns("entity mentions", news, "mentioned", "--type", "names", "--limit", "3") == [
        ("Amara Okafor", 30),
        ("Target", 30),
        ("Norvane", 27),
    ]


def test_many_good_documents_outrank_a_few_perfect_ones_which_outrank_many_bland_ones(query, tmp_path):
    texts = ["{Many|+0.6}"] * 30 + ["{Few|+1}"] * 2 + ["{Bland|0}"] * 40 + ["{Bland|+0.6}"]
    assert query.columns("entity", publish(tmp_path, "2024-03-01", texts), "best") == [
        ("Many",),
        ("Few",),
        ("Bland",),
    ]


def test_liked_and_disliked_are_nouns_and_can_be_about_an_entity(query, news):
    assert query.columns("entity evidence", news, "liked") == [("battery", "great")]
    assert query.columns("entity evidence", news, "disliked", "Brightwell") == [("screen", "dim")]
    assert query(news, "disliked", "Norvane") == []
    assert "--min-documents" in query.notes


def test_a_trend_adds_a_late_document_to_its_own_day(query, news):
    assert query.columns("day documents", news, "trend", "norvane inc.") == [
        ("2024-02-10", 12),
        ("2024-02-12", 7),
        ("2024-03-04", 8),
    ]
    weeks = query.columns("week documents", news, "trend", "Norvane", "--every", "week", "--to", "2024-02-29")
    assert weeks == [("2024-02-05", 12), ("2024-02-12", 7)]


def test_movers_compare_the_last_week_with_the_28_days_before(query, news):
    fall, rise = query(news, "movers")
    assert (fall["entity"], fall["documents"], fall["documents_before"]) == ("Norvane", 8, 19)
    assert fall["change"] == pytest.approx(-0.8 - 13.2 / 19)
    assert query.notes == ""
    assert fall["change_low"] < fall["change"] < fall["change_high"] < 0
    assert (fall["evidence"], rise["entity"], rise["evidence"]) == ("costly recall", "Brightwell", "won")


def test_the_baseline_is_exactly_28_days_and_a_stray_date_does_not_become_the_latest_week(query, tmp_path):
    days = {
        "2024-01-31": -1,
        "2024-02-01": 1,
        "2024-02-28": 1,
        "2024-02-29": -1,
        "2024-03-06": -1,
        "2091-01-01": 0,
    }
    folder = publish(tmp_path, "2024-03-07", [Story(f"{{Norvane|{s}}}", day) for day, s in days.items()])
    assert query.columns("score_before documents_before documents", folder, "movers") == [(1, 2, 2)]
    assert "may be chance" in query.notes
    assert "from 2024-02-29 to 2024-03-06" in query.text(folder, "movers")


def test_movers_without_history_say_what_to_do(query, tmp_path):
    assert "--time-column" in query.error(publish(tmp_path, "2024-03-01", ["{Norvane|1}"]), "movers")


def test_compare_gives_the_difference_and_a_row_for_an_absent_entity(query, news):
    first, second = query(news, "compare", "Norvane", "Quillon Air")
    assert first["difference"] is None
    assert second["difference"] == pytest.approx(second["score"] - first["score"])
    rows = query.columns("stars entity documents", news, "compare", "Norvane", "Brightwell", "--by", "stars")
    assert rows[:2] == [(1, "Norvane", 0), (1, "Brightwell", 4)]


def test_sentences_are_those_that_the_score_counts(query, news):
    rows = query(news, "sentences", "Norvane", "--limit", "100")
    assert sum(row["score"] for row in rows) / 27 == pytest.approx(query(news, "best")[0]["score"])
    second = next(row for row in rows if row["evidence"] == "great")
    assert second["sentence"][second["evidence_start"] : second["evidence_end"]] == "great"
    assert (
        query.columns("mention", news, "sentences", "Norvane", "--polarity", "negative")
        == [("Norvane Inc",)] * 8
    )


def test_by_and_where_slice_on_kept_columns(query, news):
    assert query.columns("outlet entity", news, "best", "--by", "Outlet", "--limit", "1") == [
        ("Courier", "Norvane"),
        ("Post", "Norvane"),
    ]
    assert query.columns("tags documents", news, "overview", "--by", "tags") == [
        ("a", 6),
        ("b", 10),
        (None, 64),
    ]
    for conditions, documents in {
        "stars=5": 6,
        "stars=5 stars=1": 10,
        "stars=5 tags=b": 6,
        "stars=4.5": 0,
    }.items():
        rows = query(news, "overview", *(f"--where={condition}" for condition in conditions.split()))
        assert sum(row["documents"] for row in rows) == documents
    assert "choose from source_file, outlet, stars, tags" in query.error(news, "best", "--by", "outelt")


@pytest.mark.parametrize(
    "question",
    [
        "best",
        "worst",
        "mentioned",
        "liked",
        "movers",
        "trend Norvane",
        "compare Norvane Target",
        "sentences Norvane",
    ],
)
def test_a_slice_that_holds_everything_changes_no_answer(query, news, question):
    everything = query(news, *question.split(), "--by", "source_file")
    for sliced, whole in zip(everything, query(news, *question.split()), strict=True):
        assert sliced == pytest.approx(whole | {"source_file": "input.jsonl"})


def test_reprints_count_once_in_each_group(query, news):
    assert query.columns("documents", news, "trend", "Quillon Air") == [(4,)]
    assert query.columns("documents", news, "trend", "Quillon Air", "--once") == [(1,)]
    assert query.columns("documents", news, "trend", "Quillon Air", "--once", "--by", "outlet") == [(1,)] * 3
    assert ("Quillon Air",) not in query.columns("entity", news, "worst", "--once")


def test_a_later_reprint_with_an_earlier_date_changes_no_past_day(query, tmp_path):
    publish(tmp_path, "2024-03-02", [Story("{Norvane|1}", "2024-03-02")])
    publish(tmp_path, "2024-03-03", [Story("{Norvane|1}", "2024-03-01")])
    assert query.columns("day", tmp_path, "trend", "Norvane", "--once") == [("2024-03-02",)]


def test_an_id_with_two_texts_keeps_each_with_its_own_sentence(query, tmp_path):
    publish(tmp_path, "2024-03-01", [Story("{Norvane|+1} rose.", None, ("A",), "same")], ["outlet"])
    publish(tmp_path, "2024-03-02", [Story("{Norvane|-0.9} fell.", None, ("B",), "same")], ["outlet"])
    rows = query.columns("outlet score sentence", tmp_path, "sentences", "Norvane", "--by", "outlet")
    assert rows == [("A", 1, "Norvane rose."), ("B", -0.9, "Norvane fell.")]


def test_as_of_knows_nothing_of_later_batches(query, news):
    rows = query.columns("day documents", news, "trend", "Norvane", "--as-of", "2024-03-05")
    assert rows == [("2024-02-10", 12), ("2024-02-12", 6)]
    assert "Quillon Air" not in query.error(news, "trend", "Quilon Air", "--as-of", "2024-03-05")
    assert "on or before 2024-01-01" in query.error(news, "best", "--as-of", "2024-01-01")


def test_a_misspelt_or_partial_name_gets_suggestions(query, news):
    assert "did you mean 'Norvane'" in query.error(news, "trend", "Norvain")
    assert "did you mean 'Amara Okafor'" in query.error(news, "sentences", "Okafor")
    assert "did you mean 'noun:battery'" in query.error(news, "trend", "batteries")


def test_capitals_tell_a_name_from_a_noun(query, news):
    for typed, entity_id in {
        "Target": "name:target",
        "name:Target": "name:target",
        "Screen": "noun:screen",
    }.items():
        assert query.columns("entity_id", news, "trend", typed) == [(entity_id,)]
    assert query.columns("entity_id", news, "trend", "target") == [("noun:target",)]
    assert "there is also name:target" in query.notes


def test_an_entity_goes_by_its_latest_name_or_else_by_an_older_one(query, tmp_path, monkeypatch):
    monkeypatch.setattr(lookup, "LATEST_BATCHES", 1)
    publish(tmp_path, "2024-03-01", ["{NORVANE|1} and {Brightwell|1}"] * 2)
    publish(tmp_path, "2024-03-02", ["{Norvane|1}"])
    assert query.columns("entity", tmp_path, "mentioned") == [("Norvane",), ("Brightwell",)]


def test_an_alias_finds_its_entity(query, tmp_path):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}", "{NVG|1}"], aliases=b"alias,entity\nNVG,Norvane\n")
    assert query.columns("entity_id documents", tmp_path, "trend", "NVG") == [("name:norvane", 2)]


def test_a_comparison_across_a_change_of_model_says_so(query, tmp_path):
    for day, model in (("2024-03-01", "one"), ("2024-03-20", "two"), ("2024-03-21", "two")):
        publish(tmp_path, day, ["{Norvane|1} and {Brightwell|1}"] * 2, model=model)
    for question in ("movers", "trend Norvane", "best", "compare Norvane Brightwell", "panel Norvane"):
        query(tmp_path, *question.split())
        assert "the model changed with batch 2024-03-20" in query.notes
    query(tmp_path, "trend", "Norvane", "--from", "2024-03-20")
    assert query.notes == ""


def test_health_shows_volume_rejects_missing_nights_and_changes(query, tmp_path):
    publish(tmp_path, "2024-03-01", ["{Norvane|1}"] * 6, rejects=2)
    publish(tmp_path, "2024-03-03", ["{Norvane|1}"] * 3, model="two")
    assert query.columns(
        "status records_scored rejected_share rejects of_usual changed", tmp_path, "health"
    ) == [
        ("published", 6, 0.25, "2 no_text", None, None),
        ("missing", None, None, None, None, None),
        ("published", 3, 0, None, 0.5, "model"),
    ]


def test_an_empty_period_names_the_days_that_there_are(query, news):
    assert query(news, "best", "--from", "2025-01-01") == []
    assert "from 2024-02-10 to 2024-03-05" in query.notes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either --sql or a question"),
        (["bset"], "choose from best, worst"),
        (["sentences", "Amara", "Okafor"], "in quotes"),
        (["compare", "Norvane", "Norvane Inc"], "all one entity"),
        (["health", "--by", "outlet"], "--by does not apply to `health`"),
        (["best", "--type", "company"], "choose from names, person"),
        (["best", "--limit", "0"], "1 or more"),
        (["best", "--from", "2024-03-02", "--to", "2024-03-01"], "is after"),
        (["panel"], "--watch"),
        (["--sql", "SELECT 1", "--once"], "takes only --as-of"),
        (["--sql", "SELECT scor FROM entities"], "score"),
    ],
)
def test_a_wrong_request_says_what_is_wrong(query, news, arguments, message):
    assert message in query.error(news, *arguments)


def test_python_gets_the_same_answer_as_arrow(news):
    answer = ask(news, "worst", last=date(2024, 2, 29), types=["names"])
    assert answer.rows["entity"].to_pylist() == ["Brightwell"]
    assert "The screen of Brightwell is [dim]." in str(answer)

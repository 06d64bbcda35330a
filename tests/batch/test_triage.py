from datetime import date

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentcore.batch import sums
from sentcore.batch.errors import BadInputError
from sentcore.batch.memory import Forgotten
from sentcore.batch.revise import later_copies
from sentcore.batch.schemas import SCHEMAS
from sentcore.batch.sharding import Standing, nesting, shard_of
from sentcore.batch.sources.records import Record, Reject, digest
from sentcore.batch.staging import Stage
from sentcore.batch.store import open_store
from sentcore.batch.tally import Tally
from sentcore.batch.triage import triage

TODAY, YESTERDAY = "2024-03-02", "2024-03-01"
QUICK = settings(max_examples=30, derandomize=True, deadline=None)


def record(source, number, doc_id, text):
    return Record(source, number, doc_id or digest(text), not doc_id, text, digest(text), None, ())


def standing(batch_date, *records):
    columns = ["doc_id", "text_hash", "source_file"][: 3 if batch_date == TODAY else 2]
    keys = pa.table({name: [getattr(item, name) for item in records] for name in columns})
    return Standing(batch_date, "file", keys)


def judge(*items, forgotten=()):
    return triage(items, TODAY, Forgotten(frozenset(map(digest, forgotten))))


def test_the_first_by_path_and_number_wins():
    first = record("a", 2, "x", "one")
    new, rejects, tally = judge(record("b", 1, "x", "one"), record("a", 10, "x", "two"), first)
    assert new == [first]
    assert [(reject.source_file, reject.reason) for reject in rejects] == [
        ("a", "repeated_id"),
        ("b", "repeated_id"),
    ]
    assert tally.conflicts == 1


def test_a_late_file_adds_to_the_batch_and_displaces_nothing():
    published, late = record("b", 1, "x", "one"), record("a", 2, "y", "new")
    new, rejects, tally = judge(standing(TODAY, published), published, record("a", 1, "x", "other"), late)
    assert new == [late]
    assert [reject[:2] for reject in rejects] == [("a", 1)]
    assert (tally.carried, tally.dropped) == (1, 0)


def test_a_missing_or_edited_document_counts_as_dropped():
    batch = standing(TODAY, record("a", 1, "x", "one"), record("a", 2, "y", "two"))
    assert judge(batch, record("a", 1, "x", "edited")).tally.dropped == 2


def test_only_the_same_id_and_text_is_already_scored():
    same, edited = record("a", 1, "x", "one"), record("a", 2, "y", "edited")
    new, rejects, _ = judge(standing(YESTERDAY, same, record("a", 2, "y", "two")), same, edited)
    assert new == [edited]
    assert rejects == [Reject("a", 1, "x", "already_scored", f"stands in batch {YESTERDAY}")]


def test_identical_records_count_within_a_file_and_not_across_files():
    new, rejects, _ = judge(*(record(source, number, None, "Great") for source in "ab" for number in (1, 2)))
    assert [item.doc_id for item in new] == [f"{digest('Great')}-1", f"{digest('Great')}-2"]
    assert [reject.source_file for reject in rejects] == ["b", "b"]
    assert shard_of(new[1].doc_id, 1000) == shard_of(digest("Great"), 1000)


def test_a_forgotten_id_is_neither_scored_nor_named():
    gone = record("a", 1, "x", "one")
    new, rejects, tally = judge(
        standing(TODAY, gone), gone, Reject("a", 2, "x", "no_text", ""), forgotten=["x"]
    )
    assert (new, tally.dropped, tally.stale) == ([], 0, 1)
    assert [(reject.doc_id, reject.reason) for reject in rejects] == [(None, "forgotten"), (None, "no_text")]


def test_max_rejects_counts_only_what_points_to_a_mistake():
    good = [record("a", number, str(number), "text") for number in range(19)]
    judge(*good, Reject("b", 1, None, "unreadable", "is bad")).tally.check(0.05)
    judge(*good, *good[:9], Reject("b", 1, None, "no_text", "is empty")).tally.check(0)
    with pytest.raises(BadInputError, match=r"(?s)2 of 21 .*record 1 of b is bad.*--id-column"):
        judge(*good, Reject("b", 1, None, "unreadable", "is bad"), record("b", 2, "0", "other")).tally.check(
            0.05
        )
    with pytest.raises(BadInputError, match="no text"):
        judge(Reject("b", 1, None, "no_text", "is empty")).tally.check(0.05)


def test_later_copies_stay_in_their_earliest_batch():
    twice, edited = record("a", 1, "x", "one"), record("a", 2, "y", "edited")
    batches = [standing("2024-03-05", twice, edited), standing(YESTERDAY, twice, record("a", 2, "y", "two"))]
    assert list(later_copies(batches)) == [("2024-03-05", "file", {"x": YESTERDAY})]


@QUICK
@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from([None, "x", "y"]), st.sampled_from("123"))),
    st.randoms(),
)
def test_order_and_sharding_change_nothing(rows, random):
    records = [record(source, number, doc_id, text) for number, (source, doc_id, text) in enumerate(rows)]
    whole = judge(*records)
    random.shuffle(records)
    shards = [judge(*(item for item in records if shard_of(item.doc_id, 3) == shard)) for shard in range(3)]
    assert sorted(item for shard in shards for item in shard.new) == sorted(whole.new)
    assert Tally.total(shard.tally for shard in shards) == whole.tally
    assert whole.tally.read == len(records)


@QUICK
@given(
    st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from("AB"), st.floats(-1, 1)), min_size=1),
    st.randoms(),
)
def test_entity_sums_are_identical_under_any_partitioning(tmp_path_factory, rows, random):
    stage = Stage(open_store(tmp_path_factory.mktemp("sums")), TODAY, "run", "staging")
    fixed = {"day": date(2024, 3, 2), "entity_type": "noun", "mentions": 2}

    def add_up(groups):
        tables = [
            pa.Table.from_pylist(
                [fixed | dict(zip(("entity_id", "entity_name", "score"), row, strict=True)) for row in group],
                SCHEMAS["document_entities"],
            )
            for group in groups
        ]
        files = [
            stage.stored(stage.write("document_entities", str(n), table)) for n, table in enumerate(tables)
        ]
        return sums.entities(table for file in files for _, table in sums.partial_sums(file, 2)).to_pylist()

    whole = add_up([rows])
    random.shuffle(rows)
    assert add_up([rows[::2], rows[1::2]]) == whole
    for entity in whole:
        own = [row for row in rows if row[0] == entity["entity_id"]]
        names = [row[1] for row in own]
        assert (entity["documents"], entity["mentions"]) == (len(own), 2 * len(own))
        assert entity["score"] == pytest.approx(sum(row[2] for row in own) / len(own), abs=1e-9)
        assert entity["entity_name"] == max("AB", key=names.count)


@given(st.integers(300, 9000), st.text(max_size=9))
def test_a_large_nights_shards_nest_in_the_next_nights(needed, doc_id):
    earlier, later = nesting(needed), nesting(needed * 3 // 2)
    assert needed <= earlier <= later <= 2 * earlier
    assert shard_of(doc_id, later) % earlier == shard_of(doc_id, earlier)

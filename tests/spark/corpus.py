"""Small corpora to score, and the tables as an outside reader finds them."""

import json
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq

from sentcore.batch.manifest import TABLES
from sentcore.batch.store import open_store

MONDAY, TUESDAY = "2024-03-04", "2024-03-05"
STORIES = {
    "a": "Norvane's profit fell sharply. Analysts blamed the terrible battery.",
    "b": "The soup was delicious, but the waiter was rude.",
    "c": "Customers love Norvane. The battery is excellent.",
    "d": "Brightwell opened an office in Lisbon.",
}


def write_lines(path, *records):
    """A record is a dict, a line as it stands, or the id of one of the stories."""
    records = [{"id": r, "text": STORIES[r]} if isinstance(r, str) and r in STORIES else r for r in records]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records))
    return path


def write_many(path, documents):
    choose, stories = random.Random(0), list(STORIES.values())
    texts = (" ".join(choose.choices(stories, k=6)) for _ in range(documents))
    return write_lines(path, *({"id": f"n{number}", "text": text} for number, text in enumerate(texts)))


def rows(folder, table):
    """By globbing, not by manifest; in a fixed order."""
    store, found = open_store(folder), []
    for key in store.sizes(table):
        if key.endswith(".parquet"):
            batch = {"batch_date": key.split("/")[1].removeprefix("batch_date=")}
            found += [row | batch for row in pq.read_table(pa.BufferReader(store.read(key))).to_pylist()]
    return sorted(found, key=repr)


def column(folder, table, *names):
    values = [tuple(row[name] for name in names) for row in rows(folder, table)]
    return sorted((value if len(names) > 1 else value[0] for value in values), key=repr)


def content(folder, tables=TABLES[:-1]):
    return {table: rows(folder, table) for table in tables}


def assert_consistent(folder):
    tables = content(folder, TABLES)
    for run in tables["runs"]:
        count = {name: sum(row["batch_date"] == run["batch_date"] for row in tables[name]) for name in TABLES}
        assert run["records_read"] == count["documents"] + count["rejects"]
        assert (run["records_scored"], run["records_rejected"]) == (count["documents"], count["rejects"])
        assert all(run[name] == count[name] for name in ("sentences", "mentions", "entities"))
        assert count["runs"] == 1

    def by_entity(table, weight):
        totals = Counter()
        for row in tables[table]:
            if row["entity_id"]:
                totals[row["batch_date"], row["day"], row["entity_id"]] += row.get(weight, 1)
        return totals

    assert by_entity("entities", "mentions") == by_entity("mentions", None)
    assert by_entity("entities", "documents") == by_entity("document_entities", None)
    assert {row["doc_id"] for row in tables["sentences"]} == {row["doc_id"] for row in tables["documents"]}

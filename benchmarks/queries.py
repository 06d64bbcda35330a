"""Time each named question as a user runs it, from the start of the process to its end.

python benchmarks/queries.py FOLDER                  on any folder of tables
python benchmarks/queries.py FOLDER --generate       on a made-up year, written first if it is not there
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentcore.analytics import ask
from sentcore.batch import sums
from sentcore.batch.manifest import FORMAT_VERSION
from sentcore.batch.publish import hold
from sentcore.batch.runs import close_batch, now, record_counts
from sentcore.batch.schemas import SCHEMAS, schema_of
from sentcore.batch.sources.settings import Keep
from sentcore.batch.staging import new_run_id
from sentcore.batch.store import open_store
from sentcore.polarity import POLARITIES

FIRST_DAY = date(2024, 1, 1)
SHARDS = 8  # a night, as on two cores
ENTITIES = 2_000_000  # drawn by Zipf's law; every third is a name
ENTITIES_A_DOCUMENT = 32
MENTIONS_AN_ENTITY = 1.6
SENTENCES_A_DOCUMENT = 8
KEEP = (Keep("outlet", "string"),)


class Year:
    """Made-up tables with the files, the columns and about the proportions of a year of news."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        letters = self.random.integers(ord("a"), ord("z") + 1, (ENTITIES, 11), np.uint8)
        self.names = pa.array(letters.view("S11").ravel()).cast(pa.string())
        is_name = np.arange(ENTITIES) % 3 == 0
        self.ids = pc.binary_join_element_wise(pc.if_else(is_name, "name", "noun"), self.names, ":")
        self.types = pc.if_else(is_name, "organization", "noun")
        words = self.names[:5_000].to_pylist()
        self.texts = pa.array([" ".join(words[i] for i in self.random.integers(0, 5_000, 12)) for _ in words])
        self.leanings = self.random.normal(0, 0.15, ENTITIES)

    def publish(self, folder: Path, day: date, mentions: int) -> None:
        documents = round(mentions / SHARDS / ENTITIES_A_DOCUMENT / MENTIONS_AN_ENTITY) or 1
        with hold(open_store(folder), day.isoformat(), new_run_id()) as (lease, stage):
            files = [
                stage.write(table, f"{shard:05d}", rows)
                for shard in range(SHARDS)
                for table, rows in self.shard(day, shard, documents, -(-mentions // SHARDS)).items()
            ]
            sources = [stage.stored(file) for file in files if file.table == "document_entities"]
            partials = (rows for source in sources for _, rows in sums.partial_sums(source, 1))
            files.append(stage.write("entities", "00000", sums.entities(partials)))
            run = dict.fromkeys(SCHEMAS["runs"].names) | record_counts(documents * SHARDS, Counter())
            run |= {"started_at": now(), "finished_at": now(), "records_read": documents * SHARDS}
            run |= {"settings": json.dumps({}), "format_version": FORMAT_VERSION}
            close_batch(lease, stage, files, run, KEEP)

    def shard(self, day: date, shard: int, documents: int, mentions: int) -> dict[str, pa.Table]:
        random = self.random
        drawn = (ENTITIES ** random.random((documents, ENTITIES_A_DOCUMENT))).astype(np.int64) - 1
        document, entity = np.divmod(np.unique(np.arange(documents)[:, None] * ENTITIES + drawn), ENTITIES)
        score = np.clip(self.leanings[entity] + random.normal(0, 0.35, len(entity)), -1, 1)
        counts = 1 + np.bincount(
            random.integers(0, len(entity), max(mentions - len(entity), 0)), None, len(entity)
        )
        mention = np.repeat(np.arange(len(entity)), counts)
        doc_ids = pa.array([f"{day}-{shard}-{number}" for number in range(documents)])
        names = self.names.take(entity)
        pairs = {
            "doc_id": doc_ids.take(document),
            "entity_id": self.ids.take(entity),
            "entity_name": names,
            "entity_type": self.types.take(entity),
            **_verdicts(score),
        }
        labels = _labels(score)
        sentence = np.arange(documents * SENTENCES_A_DOCUMENT)
        columns = {
            "documents": {
                "doc_id": doc_ids,
                "text_hash": [random.bytes(16).hex() for _ in range(documents)],
                "outlet": self.names.take(random.integers(0, 20, documents)),
                **_verdicts(random.uniform(-1, 1, documents)),
            },
            "sentences": {
                "doc_id": doc_ids.take(sentence // SENTENCES_A_DOCUMENT),
                "sentence_index": sentence % SENTENCES_A_DOCUMENT,
                "text": self.texts.take(random.integers(0, len(self.texts), len(sentence))),
            },
            "mentions": {
                **{name: pc.take(values, mention) for name, values in pairs.items()},
                "text": names.take(mention),
                "sentence_index": random.integers(0, SENTENCES_A_DOCUMENT, len(mention)),
                "mention_index": np.arange(len(mention))
                - np.searchsorted(document[mention], document[mention]),
                "evidence": pc.if_else(labels[mention] != 1, names.take(mention), None),
                "evidence_start": random.integers(0, 60, len(mention)),
                "evidence_end": random.integers(60, 120, len(mention)),
            },
            "document_entities": {
                **pairs,
                "mentions": counts,
                **{f"{p}_mentions": counts * (labels == code) for code, p in enumerate(POLARITIES)},
            },
        }
        return {table: _table(table, day, given) for table, given in columns.items()}


def _labels(score: np.ndarray) -> np.ndarray:
    return 1 + (score < -0.4).astype(int) - (score > 0.4)


def _verdicts(score: np.ndarray) -> dict[str, pa.Array]:
    return {"score": pa.array(score), "polarity": pa.array(POLARITIES).take(_labels(score))}


def _table(table: str, day: date, given: dict) -> pa.Table:
    """Columns that no question reads are left empty, which makes the year quick to write."""
    schema, rows = schema_of(table, KEEP), len(given["doc_id"])
    given = {"day": pa.repeat(day, rows), "start_char": pa.repeat(0, rows), **given}
    return pa.table([given.get(field.name, pa.nulls(rows, field.type)) for field in schema], schema=schema)


def questions(folder: Path, by: str | None) -> list[list[str]]:
    """About the most mentioned names, which have the most rows to read."""
    names = ask(folder, "mentioned", types=["names"], limit=20).rows["entity_id"].to_pylist()
    asked = [
        [name] for name in ("best", "worst", "mentioned", "liked", "disliked", "movers", "overview", "health")
    ]
    asked += [["trend", names[0]], ["compare", *names[:2]], ["sentences", names[0]], ["panel", *names]]
    if by:
        asked += [
            ["best", "--once"],
            ["best", "--by", by],
            ["trend", names[0], "--by", by],
            ["liked", names[0]],
        ]
    return asked


def timed(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU over all threads."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generate", action="store_true")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--mentions", type=int, default=50_000_000)
    parser.add_argument("--by", metavar="COLUMN", help="also time the slices, which read larger tables")
    args = parser.parse_args()
    if args.generate and not args.folder.exists():
        year = Year()
        for number in range(args.days):
            year.publish(args.folder, FIRST_DAY + timedelta(number), -(-args.mentions // args.days))
    runs = ask(args.folder, "health").rows
    print(f"{len(runs):,} batches, {pc.sum(runs['mentions']).as_py():,} mentions\n")
    print("| question | wall, s | CPU, s |\n|---|---|---|")
    for question in questions(args.folder, args.by):
        wall, cpu = timed(
            [str(Path(sys.executable).with_name("sentcore")), "query", str(args.folder), *question]
        )
        label = "panel (20 names)" if question[0] == "panel" else shlex.join(question)
        print(f"| `{label}` | {wall:.2f} | {cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main()

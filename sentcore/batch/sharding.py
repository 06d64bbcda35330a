"""How the work is cut up: files into tasks, and documents into shards."""

import re
from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np
import pyarrow as pa

from sentcore.batch.sources.records import Record, Reject
from sentcore.batch.sources.survey import Conventions, Survey
from sentcore.batch.staging import StoredFile

# A shard is a minute or two of scoring at most, and keeps a worker under 1 GB.
MAX_SHARD_CHARACTERS = 10_000_000
MAX_SHARD_RECORDS = 100_000
MAX_SHARD_KEYS = 1_000_000
# Less text than this does not repay loading the model on another core.
CORE_CHARACTERS = 50_000
# Several shards a core, so that none waits long for the last; but small shards make small files.
SHARDS_PER_CORE = 8
MIN_SHARD_CHARACTERS = 500_000
MANY_SHARDS = 256
MAX_TASK_BYTES = 64 << 20
MIN_TASK_BYTES = 1 << 20
OPENING_BYTES = 16 << 10  # what opening a file is counted as
KEY_COLUMNS = ["doc_id", "text_hash", "source_file"]
HASHED_ID = re.compile(r"([0-9a-f]{32})-\d+")


class Sized(Protocol):
    @property
    def size(self) -> int: ...


class Standing(NamedTuple):
    """Documents that a batch holds already."""

    batch_date: str
    name: str  # of their file in `documents`
    keys: pa.Table


def shard_count(survey: Survey, standing: int, cores: int) -> int:
    needed = max(
        ceil(survey.characters / MAX_SHARD_CHARACTERS),
        ceil(survey.records / MAX_SHARD_RECORDS),
        ceil(standing / MAX_SHARD_KEYS),
        min(ceil(survey.characters / CORE_CHARACTERS), cores),
        min(survey.characters // MIN_SHARD_CHARACTERS, SHARDS_PER_CORE * cores),
        1,
    )
    return nesting(needed if needed < cores else ceil(needed / cores) * cores)


def nesting(shards: int) -> int:
    """A large count becomes a power of two, so that a file of one night goes to few shards of another.

    Otherwise the search for repeats would cut each file of the window into thousands of pieces.
    """
    return shards if shards <= MANY_SHARDS else 1 << (shards - 1).bit_length()


def into_tasks[File: Sized](files: list[File], cores: int) -> list[list[File]]:
    total = sum(file.size + OPENING_BYTES for file in files)
    room = min(max(total / cores, MIN_TASK_BYTES), MAX_TASK_BYTES)
    tasks: list[list[File]] = []
    used = room
    for file in files:
        if used >= room:
            tasks.append([])
            used = 0
        tasks[-1].append(file)
        used += file.size + OPENING_BYTES
    return tasks


def shard_of(key: str, shards: int) -> int:
    """Identical records without an id meet in one shard, where they are numbered."""
    hashed = HASHED_ID.fullmatch(key)
    return crc32((hashed[1] if hashed else key).encode()) % shards


def split(table: pa.Table, column: str, shards: int) -> Iterator[tuple[int, pa.Table]]:
    places = np.array([shard_of(key, shards) for key in table[column].to_pylist()], dtype=np.int64)
    order = np.argsort(places, kind="stable")
    found, starts = np.unique(places[order], return_index=True)
    # `take` copies. A slice would carry the whole table's buffers through the shuffle.
    for shard, rows in zip(found.tolist(), np.split(order, starts[1:]), strict=False):
        yield shard, table.take(rows)


def route_standing(stored: StoredFile, shards: int, columns: list[str]) -> Iterator[tuple[int, Standing]]:
    for shard, keys in split(stored.read(columns), "doc_id", shards):
        yield shard, Standing(stored.batch_date, stored.file.name, keys)


def route(
    items: Iterable[Record | Reject | StoredFile | Survey],
    conventions: Conventions,
    shards: int,
    batch_date: str,
) -> Iterator[tuple[int, Record | Reject | Standing]]:
    for item in items:
        if isinstance(item, StoredFile):
            yield from route_standing(item, shards, KEY_COLUMNS[: 3 if item.batch_date == batch_date else 2])
        elif not isinstance(item, Survey):
            item = conventions.apply(item)
            key = item.doc_id if isinstance(item, Record) else f"{item.source_file} {item.record_number}"
            yield shard_of(key, shards), item

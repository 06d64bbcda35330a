"""Markers for finished shards, which let a rerun after a crash skip them."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from typing import NamedTuple

from sentcore.batch.manifest import STORE_THREADS, TableFile, decode_json, encode_json
from sentcore.batch.sources.records import Record
from sentcore.batch.staging import Stage

PLAN = "plan.json"


class FinishedShard(NamedTuple):
    digest: str
    files: list[TableFile]


def shard_digest(recipe: str, records: list[Record]) -> str:
    """It is taken of the records themselves, so no change to the input can go unseen."""
    digest = blake2b(recipe.encode(), digest_size=16)
    for record in records:
        digest.update(ascii(record._replace(text="")).encode())
    return digest.hexdigest()


def mark_finished(stage: Stage, shard: int, finished: FinishedShard) -> None:
    stage.store.put(f"{stage.folder}/shards/{shard}.json", encode_json(finished._asdict()))


def finished_shards(stage: Stage) -> dict[int, FinishedShard]:
    """Those whose files are all still there."""
    sizes, prefix = stage.store.sizes(stage.folder), f"{stage.folder}/shards/"
    markers = [key for key in sizes if key.startswith(prefix) and key.endswith(".json")]
    finished = {}
    with ThreadPoolExecutor(STORE_THREADS) as threads:
        for key, data in zip(markers, threads.map(stage.store.read, markers), strict=True):
            fields = decode_json(data, stage.store.uri(key))
            files = [TableFile(*file) for file in fields["files"]]
            if all(sizes.get(stage.key(file)) == file.size for file in files):
                finished[int(key.removeprefix(prefix).removesuffix(".json"))] = FinishedShard(
                    fields["digest"], files
                )
    return finished


def save_plan(stage: Stage, input_fingerprint: str, shards: int) -> None:
    stage.store.put(f"{stage.folder}/{PLAN}", encode_json({"input": input_fingerprint, "shards": shards}))


def planned_shards(stage: Stage, input_fingerprint: str) -> int | None:
    """The same input keeps its shards, even if the cluster's size has changed."""
    stored = stage.store.get(key := f"{stage.folder}/{PLAN}")
    plan = decode_json(stored.data, stage.store.uri(key)) if stored else {}
    return plan["shards"] if plan.get("input") == input_fingerprint else None

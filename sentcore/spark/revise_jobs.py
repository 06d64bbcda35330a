"""`sentcore aggregate` and `sentcore forget`: rewrite published batches, one after another."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from math import ceil
from typing import NamedTuple

from pyspark import RDD, SparkContext, StorageLevel

from sentcore.batch.errors import BusyError
from sentcore.batch.manifest import (
    INPUTS,
    Manifest,
    dates_between,
    known_dates,
    nearest_manifests,
    read_head,
    read_manifests,
)
from sentcore.batch.memory import AliasFile, Forgotten
from sentcore.batch.publish import finish_interrupted, hold, staged_keys
from sentcore.batch.revise import Copies, Reviser, forgotten_in, later_copies
from sentcore.batch.runs import close_batch, now, without
from sentcore.batch.sharding import MAX_SHARD_KEYS, nesting, route_standing
from sentcore.batch.staging import new_run_id, stored_files
from sentcore.batch.store import Store, open_store
from sentcore.errors import UsageError
from sentcore.spark.session import spark_context
from sentcore.spark.steps import add_up_entities, each_file, gather, revise_files

log = logging.getLogger(__name__)

# By batch: the documents taken out of it, by reason.
Removed = dict[str, Counter[str]]


class Forgetting(NamedTuple):
    removed: Removed
    not_found: list[str]


def aggregate(
    folder: str,
    first: date | None,
    last: date | None,
    aliases_uri: str | None,
    window: int,
    master: str | None = None,
    spark_settings: Mapping[str, str] = {},
) -> Removed:
    """Rebuild the entities with the folder's aliases, and leave each document in its earliest batch."""
    store, run_id = open_store(folder), new_run_id()
    dates = known_dates(store)
    aliases = AliasFile.load(store, aliases_uri)
    finish_interrupted(store, run_id)
    chosen = read_manifests(store, dates_between(dates, first, last))
    if not chosen:
        raise UsageError(
            f"{store.root} has no batch in that range; its dates run from {dates[0]} to {dates[-1]}"
        )
    start = chosen[0].batch_date
    earlier = nearest_manifests(store, [day for day in dates if day < start], start, window)
    with spark_context(master, spark_settings) as context:
        copies = _later_copies(context, store, [*earlier, *chosen]).persist(StorageLevel.DISK_ONLY)
        try:
            with_copies = set(copies.map(lambda item: item[0]).collect())
            aliases.remember(store)
            return {
                day: _revise_batch(
                    context, store, day, run_id, aliases, copies if day in with_copies else None
                )
                for day in (manifest.batch_date for manifest in chosen)
            }
        finally:
            copies.unpersist()


def forget(
    folder: str, ids: Sequence[str], master: str | None = None, spark_settings: Mapping[str, str] = {}
) -> Forgetting:
    store, run_id = open_store(folder), new_run_id()
    known_dates(store)
    forgotten = Forgotten.add(store, ids)  # first, so that no run that starts later scores them
    busy = _clear_unpublished(store, run_id)
    manifests = read_manifests(store, [day for day in known_dates(store) if day not in busy])
    with spark_context(master, spark_settings) as context:
        files = each_file(context, stored_files(store, manifests, "documents", "rejects"))
        found = files.flatMap(
            lambda f: [(f.batch_date, doc_id) for doc_id in forgotten_in(f, forgotten)]
        ).collect()
        dates = sorted({day for day, _ in found})
        removed = {day: _revise_batch(context, store, day, run_id, None, None) for day in dates}
    if busy:
        raise BusyError(
            f"a run that began earlier is writing batch {', '.join(busy)}, which may still hold these ids; "
            "the other batches are done. Repeat this command when it has ended"
        )
    return Forgetting(removed, sorted(set(ids) - {doc_id for _, doc_id in found}))


def _clear_unpublished(store: Store, run_id: str) -> list[str]:
    """Crashed runs leave text in staging, and a paused one might yet commit. Returns the dates in use."""
    staged, busy = staged_keys(store), []
    for batch_date in known_dates(store):
        if batch_date in staged or read_head(store, batch_date).holder:
            try:
                with hold(store, batch_date, run_id) as (lease, _):
                    leftovers = staged_keys(store).get(batch_date, [])
                    lease.renew()
                    for key in leftovers:
                        store.delete(key)
            except BusyError:
                busy.append(batch_date)
    return busy


def _later_copies(
    context: SparkContext, store: Store, manifests: list[Manifest]
) -> RDD[tuple[str, str, Copies]]:
    files = stored_files(store, manifests, "documents")
    shards = nesting(max(ceil(sum(stored.file.rows for stored in files) / MAX_SHARD_KEYS), 1))
    keys = each_file(context, files).flatMap(
        lambda stored: route_standing(stored, shards, ["doc_id", "text_hash"])
    )
    return gather(keys, shards).mapPartitions(later_copies)


def _revise_batch(
    context: SparkContext,
    store: Store,
    batch_date: str,
    run_id: str,
    aliases: AliasFile | None,
    copies: RDD[tuple[str, str, Copies]] | None,
) -> Counter[str]:
    with hold(store, batch_date, run_id) as (lease, stage):
        base = lease.manifest
        assert base  # a manifest is replaced, never removed
        own = copies.flatMap(lambda item: [item[1:]] if item[0] == batch_date else []) if copies else None
        files, removed = revise_files(
            context, Reviser(stage, Forgotten.load(store), aliases), base.files, own
        )
        files += [*add_up_entities(context, stage, files), *base.of(INPUTS)]
        run = without(base.run, removed) | {"revised_by": run_id, "revised_at": now()}
        close_batch(
            lease, stage, files, run | ({"aliases_fingerprint": aliases.fingerprint} if aliases else {})
        )
    log.info("rebuilt batch %s", batch_date)
    return removed

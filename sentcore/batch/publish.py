"""Verify, commit, then put the files in their tables.

The commit is one conditional write. Everything after it can be repeated, by this run or the next,
and until it is done our own readers find the new files in the staging folder.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from sentcore.batch.errors import BusyError, RunFailedError
from sentcore.batch.lease import Lease, is_abandoned
from sentcore.batch.manifest import (
    STAGING,
    STORE_THREADS,
    TABLES,
    Manifest,
    TableFile,
    batch_folder,
    read_head,
    table_key,
)
from sentcore.batch.staging import Stage, staging_folder
from sentcore.batch.store import Store
from sentcore.storage import needed

log = logging.getLogger(__name__)


@contextmanager
def hold(store: Store, batch_date: str, run_id: str) -> Iterator[tuple[Lease, Stage]]:
    """Take a batch, with any interrupted publication of it finished."""
    with ExitStack() as stack:
        with needed(f"cannot write to {store.root}"):
            lease = stack.enter_context(Lease(store, batch_date, run_id))
        if lease.manifest and lease.manifest.staging:
            log.info("finishing the interrupted publication of batch %s", batch_date)
            _publish(lease, lease.manifest)
        yield lease, Stage(store, batch_date, run_id, staging_folder(batch_date, lease.manifest))


def commit(lease: Lease, stage: Stage, files: list[TableFile], run: dict[str, Any]) -> None:
    """Make `files` the batch. Those that it does not hold already are staged."""
    standing = set(lease.manifest.files if lease.manifest else ())
    new = [file for file in files if file not in standing]
    stage.verify(new)
    _verify_counts(files, run)
    manifest = Manifest(
        stage.batch_date,
        stage.run_id,
        run,
        tuple(files),
        stage.folder,
        staged=tuple(table_key(file, stage.batch_date) for file in new),
        obsolete=tuple(sorted(table_key(file, stage.batch_date) for file in standing.difference(files))),
    )
    lease.commit(manifest)
    _publish(lease, manifest)


def finish_interrupted(store: Store, run_id: str) -> None:
    """Finish what dead runs committed on any date, and clear what they can no longer use."""
    for batch_date, keys in staged_keys(store).items():
        manifest, holder = read_head(store, batch_date)
        if holder and not is_abandoned(holder):
            continue
        if manifest and manifest.staging:
            with suppress(BusyError), hold(store, batch_date, run_id):
                pass
        else:
            resumable = f"{staging_folder(batch_date, manifest)}/"
            _each(store.delete, [key for key in keys if not key.startswith(resumable)])


def staged_keys(store: Store) -> dict[str, list[str]]:
    by_date: dict[str, list[str]] = {}
    for key in store.sizes(STAGING):
        batch_date, within, _ = key.removeprefix(f"{STAGING}/").partition("/")
        if within:
            by_date.setdefault(batch_date, []).append(key)
    return by_date


def _verify_counts(files: list[TableFile], run: dict[str, Any]) -> None:
    documents, rejects = (sum(f.rows for f in files if f.table == t) for t in ("documents", "rejects"))
    if (documents, rejects) != (run["records_scored"], run["records_rejected"]) or (
        documents + rejects != run["records_read"]
    ):
        raise RunFailedError(
            f"{run['records_read']:,} records were read, but {documents:,} scored and {rejects:,} rejected. "
            "Did the input change during the run? Nothing was published"
        )


def _publish(lease: Lease, manifest: Manifest) -> None:
    """Old files go before new ones come, so that a reader that globs never counts a document twice."""
    store = lease.store
    markers = [f"{batch_folder(table, manifest.batch_date)}/_SUCCESS" for table in TABLES]
    _each(store.delete, markers)
    _each(store.delete, manifest.obsolete)
    _each(lambda key: store.copy(f"{manifest.staging}/{key}", key), manifest.staged)
    lease.renew()
    _each(lambda key: store.put(key, b""), markers)
    # Listed first: once the lease is gone, another run may be staging files of its own.
    leftovers = store.sizes(f"{STAGING}/{manifest.batch_date}")
    lease.commit(manifest.published())
    _each(store.delete, leftovers)
    store.prune(f"{STAGING}/{manifest.batch_date}")


def _each(action: Callable[[str], None], keys: Iterable[str]) -> None:
    with ThreadPoolExecutor(STORE_THREADS) as threads:
        list(threads.map(action, keys))

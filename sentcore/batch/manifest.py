"""What a folder has published. Readers go by `committed_batches`, and so never see half a batch.

Each batch has one small JSON file, its head, which holds its manifest and its lease. With both in
one file, a single conditional write commits and proves that the writer still holds the lease.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from sentcore.batch.store import Store, open_store
from sentcore.errors import UsageError
from sentcore.storage import needed

FORMAT_VERSION = 1
TABLES = ("documents", "sentences", "mentions", "document_entities", "entities", "rejects", "runs")
OWN_FOLDER = "_sentcore"
HEADS = f"{OWN_FOLDER}/batches"
STAGING = f"{OWN_FOLDER}/staging"
INPUTS = f"{OWN_FOLDER}/inputs"  # laid out like a table: a row for each input file
STORE_THREADS = 8


class TableFile(NamedTuple):
    table: str
    name: str
    rows: int
    size: int
    part: str  # the files of one part hold the same documents


@dataclass(frozen=True)
class Manifest:
    batch_date: str  # YYYY-MM-DD
    revision: str  # the id of the run that committed it
    run: dict[str, Any]  # the batch's row of `runs`
    files: tuple[TableFile, ...]
    # Only while the commit is being published:
    staging: str | None = None  # the folder that holds the new files
    staged: tuple[str, ...] = ()  # their keys
    obsolete: tuple[str, ...] = ()  # the keys of the files that they replace

    def keys(self, file: TableFile) -> tuple[str, ...]:
        """Where a file can be read now, and then where it will be once it is published."""
        key = table_key(file, self.batch_date)
        return (f"{self.staging}/{key}", key) if key in self.staged else (key,)

    def of(self, table: str) -> list[TableFile]:
        return [file for file in self.files if file.table == table]

    def published(self) -> "Manifest":
        return replace(self, staging=None, staged=(), obsolete=())


class Holder(NamedTuple):
    run_id: str
    host: str
    pid: int
    renewed_at: float  # seconds since 1970, by the holder's clock


class Head(NamedTuple):
    manifest: Manifest | None = None
    holder: Holder | None = None

    def encode(self) -> bytes:
        manifest = self.manifest and {
            **asdict(self.manifest),
            "files": [file._asdict() for file in self.manifest.files],
        }
        lease = self.holder and self.holder._asdict()
        return encode_json({"manifest": manifest, "lease": lease})

    @classmethod
    def decode(cls, data: bytes | None, uri: str) -> "Head":
        if data is None:
            return cls()
        fields = decode_json(data, uri)
        manifest, lease = fields["manifest"], fields["lease"]
        if manifest:
            manifest = Manifest(
                manifest["batch_date"],
                manifest["revision"],
                manifest["run"],
                tuple(TableFile(*(file[name] for name in TableFile._fields)) for file in manifest["files"]),
                manifest["staging"],
                tuple(manifest["staged"]),
                tuple(manifest["obsolete"]),
            )
        return cls(manifest, lease and Holder(*(lease[name] for name in Holder._fields)))


def encode_json(fields: dict[str, Any]) -> bytes:
    return json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=1).encode()


def decode_json(data: bytes, uri: str) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(data)
        version = fields["format_version"]
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{uri} is damaged; restore it from a backup") from None
    if version > FORMAT_VERSION:
        raise UsageError(f"{uri} has format {version}, which needs a newer release of sentcore")
    return fields


def batch_folder(table: str, batch_date: str) -> str:
    return f"{table}/batch_date={batch_date}"


def table_key(file: TableFile, batch_date: str) -> str:
    return f"{batch_folder(file.table, batch_date)}/{file.name}"


def head_key(batch_date: str) -> str:
    return f"{HEADS}/{batch_date}.json"


def read_head(store: Store, batch_date: str) -> Head:
    stored = store.get(head_key(batch_date))
    return Head.decode(stored.data if stored else None, store.uri(head_key(batch_date)))


def batch_dates(store: Store) -> list[str]:
    """Every date that a run has begun, whether or not it committed."""
    names = (key.rpartition("/")[2] for key in store.sizes(HEADS))
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))


def read_manifests(store: Store, dates: list[str]) -> list[Manifest]:
    with ThreadPoolExecutor(STORE_THREADS) as threads:
        heads = threads.map(lambda batch_date: read_head(store, batch_date), dates)
        return [head.manifest for head in heads if head.manifest]


def nearest_manifests(store: Store, dates: list[str], batch_date: str, count: int) -> list[Manifest]:
    """Of the other batches among `dates`, those closest in date."""
    centre = date.fromisoformat(batch_date)
    others = sorted(set(dates) - {batch_date}, key=lambda day: (abs(date.fromisoformat(day) - centre), day))
    found: list[Manifest] = []
    while others and (lacking := count - len(found)):
        found += read_manifests(store, others[:lacking])
        del others[:lacking]
    return found


def window_manifests(store: Store, batch_date: str, own: Manifest | None, count: int) -> list[Manifest]:
    """The batches to search for repeats: the nearest, and any whose documents those met again.

    A feed that sends its whole history every night thus keeps its oldest batches in view.
    """
    nearest = nearest_manifests(store, batch_dates(store), batch_date, count)
    met = {day for manifest in (own, *nearest) if manifest for day in manifest.run["repeated_batches"]}
    return nearest + read_manifests(store, sorted(met - {batch_date, *(m.batch_date for m in nearest)}))


class Batch(NamedTuple):
    batch_date: date
    files: dict[str, list[str]]  # by table: paths or s3:// addresses, at least one
    run: dict[str, Any]  # its row of `runs`, with times as ISO 8601 text


def committed_batches(
    folder: str | os.PathLike[str], first: date | None = None, last: date | None = None
) -> list[Batch]:
    """A folder's batches from `first` to `last` inclusive, oldest first.

    Every path has a `batch_date=YYYY-MM-DD` folder, and no file holds that column. Kept columns can
    differ between batches, so read `documents` with its columns matched by name. A file that has
    gone means that a run has published since: ask again.
    """
    store = open_store(folder)
    return [
        Batch(
            date.fromisoformat(manifest.batch_date),
            {table: [store.uri(manifest.keys(file)[0]) for file in manifest.of(table)] for table in TABLES},
            manifest.run,
        )
        for manifest in read_manifests(store, dates_between(known_dates(store), first, last))
    ]


def known_dates(store: Store) -> list[str]:
    """As `batch_dates`, of a folder that must be an output folder already."""
    with needed(f"cannot read {store.root}"):
        dates = batch_dates(store)
    if not dates:
        raise UsageError(f"{store.root} holds no batches; give the folder that was `score`'s --output")
    return dates


def dates_between(dates: list[str], first: date | None, last: date | None) -> list[str]:
    return [day for day in dates if (first or date.min) <= date.fromisoformat(day) <= (last or date.max)]

"""Where a run puts its files until they are verified and committed."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from sentcore.batch.errors import RunFailedError
from sentcore.batch.manifest import STAGING, Manifest, TableFile, read_head, table_key
from sentcore.batch.store import Store
from sentcore.errors import UsageError
from sentcore.storage import locate, needed

# The name of every file that a run writes into a table.
OWN_FILE = r"\d{8}T\d{6}Z-[0-9a-f]{8}-[\w-]+\.parquet"
ROW_GROUP_BYTES = 32 << 20


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"


def staging_folder(batch_date: str, base: Manifest | None) -> str:
    """Runs that start from one manifest share a folder, which is how one resumes another."""
    return f"{STAGING}/{batch_date}/{base.revision if base else 'first'}"


class StoredFile(NamedTuple):
    """A table's file, as a task is told of it."""

    batch_date: str
    file: TableFile
    uris: tuple[str, ...]  # another run may move it from the first to the last

    @property
    def size(self) -> int:
        return self.file.size

    def read(self, columns: list[str] | None = None) -> pa.Table:
        for uri in self.uris:
            filesystem, path = locate(uri)
            with suppress(FileNotFoundError), filesystem.open_input_file(path) as source:
                return pq.ParquetFile(source).read(columns, use_threads=False)
        raise RunFailedError(
            f"{self.uris[-1]} is missing. If another run has just replaced batch {self.batch_date}, run "
            f"again; if the file was deleted, score that date again with --replace"
        )


def stored_files(store: Store, manifests: Iterable[Manifest], *tables: str) -> list[StoredFile]:
    """Those of the tables' files that have rows."""
    return [
        StoredFile(manifest.batch_date, file, tuple(map(store.uri, manifest.keys(file))))
        for manifest in manifests
        for file in manifest.files
        if file.table in tables and file.rows
    ]


class TableBuffer:
    """A Parquet file in the making, held compressed in memory."""

    def __init__(self, schema: pa.Schema) -> None:
        self.schema, self.rows = schema, 0
        self._sink = pa.BufferOutputStream()
        self._writer = pq.ParquetWriter(self._sink, schema, compression="zstd")
        self._pending: list[pa.Table] = []

    def add(self, table: pa.Table) -> None:
        self._pending.append(table.select(self.schema.names).cast(self.schema))
        self.rows += len(table)
        if sum(pending.nbytes for pending in self._pending) > ROW_GROUP_BYTES:
            self._flush()

    def finish(self) -> bytes:
        self._flush()
        self._writer.close()
        return self._sink.getvalue().to_pybytes()

    def _flush(self) -> None:
        if any(self._pending):
            self._writer.write_table(pa.concat_tables(self._pending))
        self._pending = []


@dataclass(frozen=True)
class Stage:
    """One run's way to the store. It is small, and travels with every task."""

    store: Store
    batch_date: str
    run_id: str
    folder: str

    def key(self, file: TableFile) -> str:
        return f"{self.folder}/{table_key(file, self.batch_date)}"

    def stored(self, file: TableFile) -> StoredFile:
        """A file that is staged, or that the batch holds already."""
        keys = self.key(file), table_key(file, self.batch_date)
        return StoredFile(self.batch_date, file, tuple(map(self.store.uri, keys)))

    def save(self, table: str, label: str, buffer: TableBuffer) -> TableFile:
        """A retried task writes the same bytes to the same key."""
        data = buffer.finish()
        part = f"{self.run_id}-{label}"
        file = TableFile(table, f"{part}.parquet", buffer.rows, len(data), part)
        self.store.put(self.key(file), data)
        return file

    def write(self, table: str, label: str, rows: pa.Table) -> TableFile:
        buffer = TableBuffer(rows.schema)
        buffer.add(rows)
        return self.save(table, label, buffer)

    def check_reach(self) -> None:
        """On a cluster, a local path is each executor's own disk. The lease shows which one we see."""
        with needed("the executors cannot use the output folder"):
            holder = read_head(self.store, self.batch_date).holder
            if holder is None or holder.run_id != self.run_id:
                raise UsageError(
                    f"the executors do not see this run's lease in {self.store.root}; on a cluster, "
                    "write to s3:// or to a file system that every machine mounts"
                )
            probe = f"{STAGING}/probe-{secrets.token_hex(8)}"
            self.store.put(probe, b"")
            self.store.delete(probe)

    def verify(self, files: list[TableFile]) -> None:
        sizes = self.store.sizes(self.folder)
        for file in files:
            if sizes.get(self.key(file)) != file.size:
                raise RunFailedError(f"{self.store.uri(self.key(file))} is not as it was written")

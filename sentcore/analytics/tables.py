"""A folder's committed batches in DuckDB. No file is found by a glob, so half a batch is never seen."""

import glob
import os
from collections.abc import Callable, Collection
from datetime import date
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from sentcore.analytics.quoting import literal, literals
from sentcore.batch.manifest import TABLES, Batch, committed_batches
from sentcore.errors import SentcoreError, UsageError
from sentcore.storage import absolute, is_s3, locate

ATTEMPTS = 3


class Tables:
    """Every table that `scan` gives has a `batch_date` column."""

    def __init__(self, folder: str, batches: list[Batch], connection: duckdb.DuckDBPyConnection) -> None:
        self.folder, self.batches, self._connection = folder, batches, connection
        self._numbers = count()

    def scan(self, table: str, dates: Collection[date] | None = None) -> str:
        """SQL for a table, or for the rows of some of its batches, whose files alone are opened."""
        chosen = [batch for batch in self.batches if dates is None or batch.batch_date in dates]
        read = self._from_s3 if is_s3(self.folder) else self._from_disk
        return f"({read(table, chosen or self.batches[-1:])}{'' if chosen else ' LIMIT 0'})"

    def create_views(self) -> None:
        for table in TABLES:
            self._connection.execute(f"CREATE VIEW {table} AS {self.scan(table)}")

    def keep(self, query: str) -> str:
        """The name of a temporary table that holds the result."""
        name = f"step_{next(self._numbers)}"
        self._connection.execute(f"CREATE TEMP TABLE {name} AS {query}")
        return name

    def fetch(self, query: str) -> pa.Table:
        result = self._connection.sql(query)
        return pa.table({}) if result is None else result.to_arrow_table()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(query).fetchall()

    def column(self, query: str) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def _from_disk(self, table: str, batches: list[Batch]) -> str:
        # Hive partitioning would take a column from any folder above ours that is named like `day=1`.
        paths = literals(glob.escape(path) for batch in batches for path in batch.files[table])
        return f"""
            SELECT * EXCLUDE (__path),
                regexp_extract(__path, 'batch_date=([0-9-]+).[^/]*$', 1)::DATE AS batch_date
            FROM read_parquet([{paths}], hive_partitioning = false, filename = '__path',
                union_by_name = {len(_one_of_each_layout(table, batches)) > 1})"""

    def _from_s3(self, table: str, batches: list[Batch]) -> str:
        """Through pyarrow, since DuckDB's own reader is an extension that it would have to download."""
        import pyarrow.dataset as ds
        import pyarrow.parquet as pq

        filesystem, _ = locate(self.folder)
        files = [(locate(uri)[1], batch.batch_date) for batch in batches for uri in batch.files[table]]
        samples = (locate(batch.files[table][0])[1] for batch in _one_of_each_layout(table, batches))
        schema = pa.unify_schemas([pq.read_schema(path, filesystem=filesystem) for path in samples])
        dataset = ds.FileSystemDataset.from_paths(
            [path for path, _ in files],
            schema.append(pa.field("batch_date", pa.date32())),
            ds.ParquetFileFormat(),
            filesystem,
            [ds.field("batch_date") == batch_date for _, batch_date in files],
        )
        name = f"files_{next(self._numbers)}"
        self._connection.register(name, dataset)
        return f"SELECT * FROM {name}"


def _one_of_each_layout(table: str, batches: list[Batch]) -> list[Batch]:
    """A release can add columns to any table, and `--keep` adds them to `documents`."""
    keys = ("sentcore_version", "settings") if table == "documents" else ("sentcore_version",)
    return list({tuple(batch.run[key] for key in keys): batch for batch in batches}.values())


def consult[T](folder: str | os.PathLike[str], as_of: date | None, work: Callable[[Tables], T]) -> T:
    """Do `work` on the batches up to `as_of`, and again if a run replaces their files meanwhile."""
    folder = absolute(folder)
    batches, attempts = _batches(folder, as_of), ATTEMPTS
    while True:
        try:
            with TemporaryDirectory(prefix="sentcore-") as spill, _connect(spill) as connection:
                return work(Tables(folder, batches, connection))
        except (duckdb.Error, OSError) as error:
            earlier, batches, attempts = batches, _batches(folder, as_of), attempts - 1
            if batches == earlier or not attempts:
                raise _explained(error) from None


def _batches(folder: str, as_of: date | None) -> list[Batch]:
    try:
        batches = committed_batches(folder, last=as_of)
    except OSError as error:
        raise _explained(error) from None
    if not batches:
        raise UsageError(f"{folder} has no finished batch{f' on or before {as_of}' if as_of else ''}")
    return batches


def _explained(error: Exception) -> SentcoreError:
    if isinstance(error, OSError | duckdb.IOException):
        return SentcoreError(f"cannot read a file: {str(error).splitlines()[0]}")
    return UsageError(str(error))


def _connect(spill: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,  # or a mistyped table could be one of our variables
        }
    )
    connection.execute(f"""
        SET temp_directory = {literal(spill)}; SET TimeZone = 'UTC';
        SET enable_progress_bar = false; SET parquet_metadata_cache = true""")
    return connection

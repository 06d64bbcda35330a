"""A batch's row of `runs`, and the files that close a batch."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from sentcore.batch.lease import Lease
from sentcore.batch.manifest import TABLES, TableFile
from sentcore.batch.publish import commit
from sentcore.batch.schemas import SCHEMAS, TIME, schema_of
from sentcore.batch.sources.records import REASONS
from sentcore.batch.sources.settings import Keep
from sentcore.batch.staging import Stage


def now() -> str:
    return datetime.now(UTC).isoformat()


def record_counts(scored: int, rejected: Counter[str]) -> dict[str, int]:
    by_reason = {f"rejected_{reason}": rejected[reason] for reason in REASONS}
    return {"records_scored": scored, "records_rejected": rejected.total(), **by_reason}


def without(run: dict[str, Any], removed: Counter[str]) -> dict[str, Any]:
    """The row once documents have moved to `rejects`."""
    rejected = Counter({reason: run[f"rejected_{reason}"] for reason in REASONS}) + removed
    return run | record_counts(run["records_scored"] - removed.total(), rejected)


def close_batch(
    lease: Lease, stage: Stage, files: list[TableFile], run: dict[str, Any], keep: Iterable[Keep] = ()
) -> dict[str, Any]:
    """Add `runs`, and an empty file to each table that has none, so that every glob matches. Then commit."""
    rows = {table: sum(file.rows for file in files if file.table == table) for table in TABLES}
    run = run | {table: rows[table] for table in ("sentences", "mentions", "entities")}
    times = {
        f.name: datetime.fromisoformat(run[f.name]) for f in SCHEMAS["runs"] if f.type == TIME and run[f.name]
    }
    files = [*files, stage.write("runs", "run", pa.Table.from_pylist([run | times], SCHEMAS["runs"]))]
    present = {file.table for file in files}
    files += [stage.write(t, "empty", schema_of(t, keep).empty_table()) for t in TABLES if t not in present]
    commit(lease, stage, files, run)
    return run

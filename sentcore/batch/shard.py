"""Score one shard, and stage its part of each table."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import pyarrow as pa

from sentcore.batch.manifest import TableFile
from sentcore.batch.memory import AliasFile
from sentcore.batch.resume import FinishedShard, mark_finished, shard_digest
from sentcore.batch.schemas import DOCUMENT_KEYS, DOCUMENT_TABLES, SCHEMAS, schema_of
from sentcore.batch.scoring import analyze_all, entity_tables
from sentcore.batch.sources.kept import storable
from sentcore.batch.sources.records import UNREADABLE, Record, Reject
from sentcore.batch.sources.settings import Keep
from sentcore.batch.staging import Stage, TableBuffer
from sentcore.batch.tally import Tally
from sentcore.batch.triage import Verdict, place
from sentcore.entities.aliases import Aliases

if TYPE_CHECKING:
    from sentcore.analyzer import Analyzer


@dataclass(frozen=True)
class ShardResult:
    files: list[TableFile]
    tally: Tally
    resumed: bool


def rejects_table(rejects: list[Reject]) -> pa.Table:
    return pa.Table.from_pylist([reject._asdict() for reject in rejects], SCHEMAS["rejects"])


@dataclass(frozen=True)
class ShardScorer:
    stage: Stage
    keep: tuple[Keep, ...]
    timezone: str
    aliases: AliasFile
    recipe: str  # changes with everything, other than the records, that decides a shard's files
    finished: dict[int, FinishedShard]  # by an earlier run

    def __call__(self, shard: int, verdict: Verdict, analyzer: Callable[[], "Analyzer"]) -> ShardResult:
        label = f"{shard:05d}"
        digest = shard_digest(self.recipe, verdict.new)
        earlier = self.finished.get(shard)
        tally, resumed = verdict.tally, False
        files: list[TableFile] = []
        failed: list[tuple[Record, str]] = []
        if earlier and earlier.digest == digest:
            files, resumed = earlier.files, True
        elif verdict.new:
            self.stage.check_reach()
            files, failed = self._score(label, verdict.new, analyzer())
            if not failed:
                mark_finished(self.stage, shard, FinishedShard(digest, files))
        for record, detail in failed:
            verdict.rejects.append(record.rejected(UNREADABLE, detail))
            tally.count(verdict.rejects[-1])
            tally.new -= 1
            tally.undated -= record.time is None
        if verdict.rejects:
            rejects = rejects_table(sorted(verdict.rejects, key=place))
            files = [*files, self.stage.write("rejects", label, rejects)]
        return ShardResult(files, tally, resumed)

    def _score(
        self, label: str, records: list[Record], analyzer: "Analyzer"
    ) -> tuple[list[TableFile], list[tuple[Record, str]]]:
        buffers = {table: TableBuffer(schema_of(table, self.keep)) for table in DOCUMENT_TABLES}
        aliases, failed = self.aliases.parse(), []
        for span, result in analyze_all(analyzer, [record.text for record in records]):
            if isinstance(result, Exception):
                failed.append((records[span.start], storable(f"could not be analyzed: {result}")[:200]))
                continue
            for table, rows in self._tables(records[span], result, aliases).items():
                buffers[table].add(rows)
        return [self.stage.save(table, label, buffer) for table, buffer in buffers.items()], failed

    def _tables(
        self, records: list[Record], analyzed: dict[str, pa.Table], aliases: Aliases
    ) -> dict[str, pa.Table]:
        described = self._describe(records)
        tables = {}
        for table, rows in analyzed.items():
            owners = (described if table == "documents" else described.select(DOCUMENT_KEYS)).take(
                rows["document"]
            )
            rows = rows.drop_columns("document")
            tables[table] = pa.table(owners.columns + rows.columns, owners.column_names + rows.column_names)
        return tables | entity_tables(tables["mentions"], aliases, DOCUMENT_KEYS)

    def _describe(self, records: list[Record]) -> pa.Table:
        """The columns of `documents` that come from the input."""
        schema = schema_of("documents", self.keep)
        zone, batch_date = ZoneInfo(self.timezone), date.fromisoformat(self.stage.batch_date)
        columns = {
            name: [getattr(record, name) for record in records]
            for name in ("doc_id", "text_hash", "source_file", "record_number")
        }
        times = columns["published_at"] = [record.time for record in records]
        columns["day"] = [t.astimezone(zone).date() if isinstance(t, datetime) else batch_date for t in times]
        for position, name in enumerate(schema.names[len(SCHEMAS["documents"]) :]):
            columns[name] = [record.kept[position] for record in records]
        return pa.table(columns, pa.schema(schema.field(name) for name in columns))

"""Rewrite published files without scoring again: take documents out, or apply other aliases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sentcore.batch.manifest import TableFile
from sentcore.batch.memory import AliasFile, Forgotten
from sentcore.batch.schemas import DOCUMENT_KEYS, DOCUMENT_TABLES, SCHEMAS
from sentcore.batch.scoring import entity_tables
from sentcore.batch.shard import rejects_table
from sentcore.batch.sharding import Standing
from sentcore.batch.sources.records import ALREADY_SCORED, FORGOTTEN, Reject
from sentcore.batch.staging import Stage, StoredFile
from sentcore.batch.triage import FORGOTTEN_DETAIL, already_scored_detail, rows_of

# For some of a part's ids, the earlier batch that holds the same document.
Copies = dict[str, str]


class Revised(NamedTuple):
    files: list[TableFile]  # what now stands for the old files, changed or not
    removed: Counter[str]  # documents, by the reason that they have in `rejects`


def parts_of(files: Iterable[TableFile]) -> list[dict[str, TableFile]]:
    """Each part's files by table. A file of rejects is a part by itself."""
    parts: dict[tuple[str, bool], dict[str, TableFile]] = defaultdict(dict)
    for file in files:
        if file.table in (*DOCUMENT_TABLES, "rejects"):
            parts[file.part, file.table == "rejects"][file.table] = file
    return list(parts.values())


def later_copies(standing: Iterable[Standing]) -> Iterator[tuple[str, str, Copies]]:
    """Documents that runs going side by side put in two batches: by batch and file, all but the first."""
    first: dict[tuple[str, ...], str] = {}
    for batch_date, name, keys in sorted(standing, key=lambda item: item[:2]):
        copies = {
            key[0]: first[key] for key in rows_of(keys) if first.setdefault(key, batch_date) != batch_date
        }
        if copies:
            yield batch_date, name, copies


def forgotten_in(stored: StoredFile, forgotten: Forgotten) -> set[str]:
    return set(filter(forgotten.holds, stored.read(["doc_id"])["doc_id"].to_pylist()))


@dataclass(frozen=True)
class Reviser:
    stage: Stage
    forgotten: Forgotten
    aliases: AliasFile | None  # None leaves the entities as they are

    def __call__(self, number: int, part: dict[str, TableFile], copies: Copies) -> Revised:
        self.stage.check_reach()
        label = f"r{number:05d}"
        if "rejects" in part:
            return Revised([self._without_forgotten_ids(label, part["rejects"])], Counter())
        gone = dict(self._leaving(part["documents"], copies))
        tables = {table: self._read(part[table], list(gone)) for table in part} if gone else {}
        if self.aliases:
            mentions = tables["mentions"] if gone else self._read(part["mentions"], [])
            rebuilt = entity_tables(mentions, self.aliases.parse(), DOCUMENT_KEYS)
            schema = SCHEMAS["document_entities"]
            tables["mentions"] = rebuilt["mentions"].select(mentions.column_names).cast(mentions.schema)
            tables["document_entities"] = rebuilt["document_entities"].select(schema.names).cast(schema)
        files = [
            self.stage.write(table, label, tables[table])._replace(part=old.part) if table in tables else old
            for table, old in part.items()
        ]
        if gone:
            files.append(self.stage.write("rejects", label, rejects_table(list(gone.values()))))
        return Revised(files, Counter(reject.reason for reject in gone.values()))

    def _leaving(self, documents: TableFile, copies: Copies) -> Iterator[tuple[str, Reject]]:
        columns = self.stage.stored(documents).read(["doc_id", "source_file", "record_number"]).to_pydict()
        for doc_id, source, number in zip(*columns.values(), strict=True):
            if self.forgotten.holds(doc_id):
                yield doc_id, Reject(source, number, None, FORGOTTEN, FORGOTTEN_DETAIL)
            elif doc_id in copies:
                yield (
                    doc_id,
                    Reject(source, number, doc_id, ALREADY_SCORED, already_scored_detail(copies[doc_id])),
                )

    def _read(self, file: TableFile, without: list[str]) -> pa.Table:
        rows = self.stage.stored(file).read()
        return rows.filter(pc.invert(pc.is_in(rows["doc_id"], pa.array(without, pa.string()))))

    def _without_forgotten_ids(self, label: str, file: TableFile) -> TableFile:
        stored = self.stage.stored(file)
        ids = forgotten_in(stored, self.forgotten)
        if not ids:
            return file
        rows = stored.read()
        scrubbed = pc.if_else(pc.is_in(rows["doc_id"], pa.array(ids, pa.string())), None, rows["doc_id"])
        rows = rows.set_column(rows.column_names.index("doc_id"), "doc_id", scrubbed)
        return self.stage.write("rejects", label, rows)

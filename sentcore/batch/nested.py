"""A text's rows of every table as one nested value, for a column beside the text."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sentcore.batch.schemas import DOCUMENT_KEYS, SCHEMAS, analyzed_fields
from sentcore.batch.scoring import analyze_all, entity_tables
from sentcore.batch.sources.records import VISIBLE
from sentcore.batch.sources.settings import MAX_CHARACTERS
from sentcore.entities.aliases import Aliases

if TYPE_CHECKING:
    from sentcore.analyzer import Analyzer

# The struct's lists, and the table that each holds rows of.
LISTS = {"sentences": "sentences", "mentions": "mentions", "entities": "document_entities"}
ROWS = {
    name: pa.struct(field for field in SCHEMAS[table] if field.name not in DOCUMENT_KEYS)
    for name, table in LISTS.items()
}
SENTIMENT = pa.struct([*analyzed_fields("documents"), *((name, pa.list_(row)) for name, row in ROWS.items())])


def sentiment_column(analyzer: "Analyzer", aliases: Aliases, texts: list[str]) -> pa.Array:
    wanted = [row for row, text in enumerate(texts) if len(text) <= MAX_CHARACTERS and VISIBLE.search(text)]
    chunks, scored = [pa.array([], SENTIMENT)], []
    for span, tables in analyze_all(analyzer, [texts[row] for row in wanted]):
        if not isinstance(tables, Exception):
            chunks.append(_nest(tables | entity_tables(tables["mentions"], aliases, ["document"])))
            scored += wanted[span]
    places = dict(zip(scored, range(len(scored)), strict=True))
    return pa.concat_arrays(chunks).take(pa.array([places.get(row) for row in range(len(texts))], pa.int64()))


def _nest(tables: dict[str, pa.Table]) -> pa.StructArray:
    documents = tables["documents"]
    for name, table in LISTS.items():
        rows = tables[table].sort_by("document")
        offsets = np.searchsorted(rows["document"].to_numpy(), np.arange(len(documents) + 1)).astype(np.int32)
        documents = documents.append_column(
            name, pa.ListArray.from_arrays(offsets, _struct(rows, ROWS[name]))
        )
    return _struct(documents, SENTIMENT)


def _struct(rows: pa.Table, struct: pa.StructType) -> pa.StructArray:
    columns = [rows[field.name].combine_chunks().cast(field.type) for field in struct]
    return pa.StructArray.from_arrays(columns, fields=list(struct))

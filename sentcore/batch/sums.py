"""From `document_entities` to `entities`, with the same result however the rows are divided."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from sentcore.batch.schemas import MENTION_COUNTS, SCHEMAS
from sentcore.batch.sharding import split
from sentcore.batch.staging import StoredFile

# Scores are added as whole numbers of this fraction. Being a power of two, it also lets a reader
# add up `score_sum` over days and batches without rounding.
SCORE_UNIT = 2.0**-30
KEYS = ["day", "entity_id"]
LABELS = ["entity_name", "entity_type"]
SUMS = ["documents", *MENTION_COUNTS, "units"]


def partial_sums(stored: StoredFile, partitions: int) -> Iterator[tuple[int, pa.Table]]:
    rows = stored.read([*KEYS, *LABELS, *MENTION_COUNTS, "score"])
    units = pc.round(pc.divide(rows["score"].cast(pa.float64()), SCORE_UNIT)).cast(pa.int64())
    rows = rows.append_column("units", units).append_column("documents", pa.repeat(1, len(rows)))
    return split(_sum_by(rows, KEYS + LABELS, SUMS), "entity_id", partitions)


def entities(partials: Iterable[pa.Table]) -> pa.Table:
    """An entity takes the name and the type that most of its documents give it."""
    tables = list(partials)
    if not tables:
        return SCHEMAS["entities"].empty_table()
    rows = pa.concat_tables(tables)
    by_keys = [(key, "ascending") for key in KEYS]
    totals = _sum_by(rows, KEYS, SUMS).sort_by(by_keys)
    for label in LABELS:
        votes = _sum_by(rows, [*KEYS, label], ["documents"])
        votes = votes.sort_by([("documents", "descending"), (label, "ascending")])
        winners = votes.group_by(KEYS, use_threads=False).aggregate([(label, "first")]).sort_by(by_keys)
        totals = totals.append_column(label, winners[f"{label}_first"])
    score_sum = pc.multiply(totals["units"].cast(pa.float64(), safe=False), SCORE_UNIT)
    totals = totals.append_column("score_sum", score_sum)
    totals = totals.append_column("score", pc.divide(score_sum, totals["documents"]))
    return totals.select(SCHEMAS["entities"].names).cast(SCHEMAS["entities"])


def _sum_by(rows: pa.Table, keys: list[str], columns: list[str]) -> pa.Table:
    sums = rows.group_by(keys, use_threads=False).aggregate([(column, "sum") for column in columns])
    return sums.rename_columns({f"{column}_sum": column for column in columns})

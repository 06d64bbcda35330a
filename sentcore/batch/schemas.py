"""The tables' columns. No file holds `batch_date`: its folder's name does."""

from collections.abc import Iterable

import pyarrow as pa

from sentcore.batch.sources.kept import ARROW_TYPES
from sentcore.batch.sources.records import REASONS
from sentcore.batch.sources.settings import Keep
from sentcore.errors import UsageError
from sentcore.results import SCHEMAS as ANALYZED

TIME = pa.timestamp("us", "UTC")
DOCUMENT_KEYS = ["doc_id", "day"]
# The tables with rows for each document. A part has one file in each.
DOCUMENT_TABLES = ("documents", "sentences", "mentions", "document_entities")
MENTION_COUNTS = ("mentions", "positive_mentions", "neutral_mentions", "negative_mentions")
ENTITY = ("entity_id", "entity_name", "entity_type")


def _all(data_type: pa.DataType, *names: str) -> list[pa.Field]:
    return [pa.field(name, data_type) for name in names]


def analyzed_fields(table: str) -> list[pa.Field]:
    return [field for field in ANALYZED[table] if field.name != "document"]


_KEYS = [("doc_id", pa.string()), ("day", pa.date32())]
SCHEMAS = {
    "documents": pa.schema(
        [
            *_KEYS,
            ("published_at", TIME),
            *analyzed_fields("documents"),
            *_all(pa.string(), "text_hash", "source_file"),
            ("record_number", pa.int64()),
        ]
    ),
    "sentences": pa.schema([*_KEYS, *analyzed_fields("sentences")]),
    "mentions": pa.schema([*_KEYS, *analyzed_fields("mentions"), ("entity_id", pa.string())]),
    "document_entities": pa.schema(
        [
            *_KEYS,
            *_all(pa.string(), *ENTITY),
            *_all(pa.int32(), *MENTION_COUNTS),
            ("polarity", pa.string()),
            *_all(pa.float64(), "score", "salience"),
        ]
    ),
    "entities": pa.schema(
        [
            ("day", pa.date32()),
            *_all(pa.string(), *ENTITY),
            *_all(pa.int64(), "documents", *MENTION_COUNTS),
            *_all(pa.float64(), "score_sum", "score"),
        ]
    ),
    "rejects": pa.schema(
        [
            ("source_file", pa.string()),
            ("record_number", pa.int64()),
            *_all(pa.string(), "doc_id", "reason", "detail"),
        ]
    ),
    "runs": pa.schema(
        [
            ("run_id", pa.string()),
            *_all(TIME, "started_at", "finished_at"),
            *_all(pa.int64(), "input_files", "input_bytes"),
            *_all(pa.int64(), "records_read", "records_scored", "records_rejected"),
            *_all(pa.int64(), *(f"rejected_{reason}" for reason in REASONS)),
            *_all(pa.int64(), "documents_new", "documents_undated", "sentences", "mentions", "entities"),
            *_all(pa.int64(), "shards", "shards_resumed"),
            *_all(pa.string(), "model", "model_fingerprint", "lexicon_fingerprint", "aliases_fingerprint"),
            *_all(pa.string(), "input_fingerprint", "settings", "sentcore_version", "spark_version"),
            ("repeated_batches", pa.list_(pa.string())),
            ("revised_by", pa.string()),
            ("revised_at", TIME),
            ("format_version", pa.int32()),
        ]
    ),
}


def kept_name(keep: Keep) -> str:
    """SQL engines ignore case, so a kept `Score` would hide our `score`."""
    taken = keep.name.lower() in (*SCHEMAS["documents"].names, "batch_date")
    return f"kept_{keep.name}" if taken else keep.name


def check_kept_names(keep: Iterable[Keep]) -> None:
    names = [kept_name(column).lower() for column in keep]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"two --keep columns would both be stored as {repeated[0]!r}")


def schema_of(table: str, keep: Iterable[Keep]) -> pa.Schema:
    kept = [(kept_name(k), ARROW_TYPES[k.type or "string"]) for k in keep] if table == "documents" else []
    return pa.schema([*SCHEMAS[table], *kept])

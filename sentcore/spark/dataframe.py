"""Score any DataFrame, for those whose corpus is a table."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StringType, StructField, StructType

from sentcore.batch.memory import AliasFile
from sentcore.batch.nested import SENTIMENT, sentiment_column
from sentcore.batch.scoring import check_model, load_analyzer
from sentcore.errors import UsageError
from sentcore.model_files import fingerprints, gather
from sentcore.options import Options
from sentcore.storage import read_bytes


def score(
    df: DataFrame,
    text_column: str = "text",
    *,
    output_column: str = "sentiment",
    aliases: str | os.PathLike[str] | None = None,
    **model_options: Any,
) -> DataFrame:
    """`df` with one more column: a struct of each text's scores, sentences, mentions and entities.

    It is null where the text is null, blank or too long, or cannot be analyzed. `model_options` are
    the arguments of `sentcore.load`. The session is left as it was. Like any DataFrame the result is
    lazy, and each action scores again: write it or persist it before using it twice.
    """
    position = _text_position(df, text_column, output_column)
    options = Options(**{name: value and os.fspath(value) for name, value in model_options.items()})
    # The files travel in the closure, which Spark broadcasts. Spark Connect has no other way.
    files = gather(options)
    check_model(files, options)
    key = fingerprints(files)
    alias_file = AliasFile(read_bytes(aliases) if aliases else None, given=True)
    alias_file.parse()

    def add_sentiment(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        names = alias_file.parse()
        for batch in batches:
            # Spark does not check that its strings are UTF-8.
            raw = batch.column(position).cast(pa.large_binary()).to_pylist()
            texts = [(text or b"").decode(errors="replace") for text in raw]
            column = sentiment_column(load_analyzer(key, options, lambda: files), names, texts)
            yield batch.append_column(output_column, column)

    schema = StructType([*df.schema.fields, StructField(output_column, from_arrow_type(SENTIMENT))])
    return df.mapInArrow(add_sentiment, schema)


def _text_position(df: DataFrame, text_column: str, output_column: str) -> int:
    names = [name.lower() for name in df.columns]
    if text_column.lower() not in names:
        raise UsageError(
            f"the DataFrame has no column {text_column!r}; its columns are {', '.join(df.columns)}"
        )
    if output_column.lower() in names:
        raise UsageError(f"the DataFrame has a column {output_column!r} already; give another output_column")
    position = names.index(text_column.lower())
    if not isinstance(data_type := df.schema[position].dataType, StringType):
        raise UsageError(f"column {text_column!r} is {data_type.simpleString()}, not string")
    return position

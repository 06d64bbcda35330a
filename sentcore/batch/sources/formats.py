"""Open an input file and read its rows, whatever its format and compression."""

import io
import lzma
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from sentcore.batch.errors import BadInputError
from sentcore.batch.sources.delimited import read_delimited
from sentcore.batch.sources.json_records import read_json
from sentcore.batch.sources.listing import InputFile
from sentcore.batch.sources.rows import UNDECODED, Row, Unreadable, missing_column, wrong_encoding
from sentcore.batch.sources.settings import DEFAULT_ID_COLUMN, MAX_CHARACTERS, SourceSettings, fold
from sentcore.errors import UsageError
from sentcore.storage import locate, needed

BUFFER_BYTES = 4 << 20  # each read of S3 is a request
PARQUET_ROWS = 256
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")


def read_rows(file: InputFile, settings: SourceSettings) -> Iterator[Row]:
    """A damaged file stops the run, since nothing says how many records it has lost."""
    filesystem, path = locate(file.uri)
    with needed(f"cannot read {file.uri} (on a cluster, every executor must see it)"):
        source = filesystem.open_input_file(path)
    try:
        with source:
            if file.size == 0 and file.format != "text":
                return
            if file.format == "parquet":
                yield from _read_parquet(source, file, settings)
                return
            with _as_text(source, file, settings) as stream:
                if file.format == "text":
                    yield _read_text(stream, file, settings)
                elif file.format == "conllu":
                    yield from _read_conllu(stream, file, settings)
                elif file.format in ("csv", "tsv"):
                    yield from read_delimited(stream, file.uri, settings, tabs=file.format == "tsv")
                else:
                    yield from read_json(stream, file.uri, settings)
    except UnicodeError:
        raise UsageError(f"{file.uri} {wrong_encoding(settings.encoding)}") from None
    except (OSError, EOFError, lzma.LZMAError, pa.ArrowException) as error:
        if "AWS Error" in str(error):
            raise  # not the file's fault, and worth another try
        raise BadInputError(f"{file.uri} is damaged or cut short: {error}") from None


def _as_text(source: pa.NativeFile, file: InputFile, settings: SourceSettings) -> TextIO:
    raw: Any = pa.BufferedInputStream(source, min(BUFFER_BYTES, file.size + 1))
    if file.compression == "xz":
        raw = lzma.LZMAFile(raw)  # noqa: SIM115
    elif file.compression:
        raw = pa.CompressedInputStream(raw, file.compression)
    return io.TextIOWrapper(raw, settings.codec, errors="surrogateescape", newline="")


def _read_text(stream: TextIO, file: InputFile, settings: SourceSettings) -> Row:
    text = stream.read(MAX_CHARACTERS + 1)
    if UNDECODED.search(text) or 4 * text.count("\0") > len(text):
        return Unreadable(wrong_encoding(settings.encoding))
    return {settings.text_columns[0]: text, "file_name": file.uri.rpartition("/")[2]}


def _read_conllu(stream: TextIO, file: InputFile, settings: SourceSettings) -> Iterator[Row]:
    """Each `# newdoc` comment opens a document, and may give its id."""
    opening: re.Match[str] | None = None
    lines: list[str] = []
    for line in chain(stream, ["# newdoc"]):
        if not (found := NEW_DOCUMENT.match(line)):
            lines.append(line)
            continue
        if opening or any(own.strip() and not own.startswith("#") for own in lines):
            row = _read_text(io.StringIO("".join(lines)), file, settings)
            yield row | {DEFAULT_ID_COLUMN: opening and opening[1]} if isinstance(row, dict) else row
        opening, lines = found, []


def _read_parquet(source: pa.NativeFile, file: InputFile, settings: SourceSettings) -> Iterator[Row]:
    # Spark still writes times as INT96, whose range nanoseconds cannot hold.
    parquet = pq.ParquetFile(
        source, buffer_size=BUFFER_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
    )
    names = parquet.schema_arrow.names
    if not _holding(names, settings.text_columns):
        raise missing_column(file.uri, settings.text_columns, names)
    # Without an id, the whole record makes one.
    has_id = _holding(names, (settings.id_column or DEFAULT_ID_COLUMN,))
    wanted = _holding(names, settings.columns) if has_id else None
    for batch in parquet.iter_batches(PARQUET_ROWS, columns=wanted, use_threads=False):
        columns = [_python_values(column) for column in batch.columns]
        for values in zip(*columns, strict=True):
            yield dict.fromkeys(names) | dict(zip(batch.schema.names, values, strict=True))


def _holding(names: list[str], columns: tuple[str, ...]) -> list[str]:
    return [name for name in names if any(f"{fold(c)}.".startswith(f"{fold(name)}.") for c in columns)]


def _python_values(column: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(column.type):  # Python's times end at microseconds
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    try:
        return column.to_pylist(maps_as_pydicts="lossy")
    except (ValueError, OverflowError):
        return [_python_value(cell) for cell in column]


def _python_value(cell: pa.Scalar) -> Any:
    try:
        return cell.as_py(maps_as_pydicts="lossy")
    except (ValueError, OverflowError):
        return Unreadable(f"holds a value that is not a valid {cell.type}")

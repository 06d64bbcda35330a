"""From the paths, folders and globs that the user gave to a list of files."""

import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from pyarrow.fs import FileInfo, FileSelector, FileSystem, FileType

from sentcore.batch.manifest import OWN_FOLDER
from sentcore.batch.staging import OWN_FILE
from sentcore.errors import UsageError
from sentcore.storage import absolute, is_s3, locate, needed

EXTENSIONS = {
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".tsv": "tsv", ".tab": "tsv",
    ".parquet": "parquet", ".pq": "parquet", ".txt": "text", ".text": "text", ".conllu": "conllu",
}  # fmt: skip
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".zstd": "zstd", ".lz4": "lz4", ".xz": "xz"}
ADVICE = {".xlsx": "save it as CSV UTF-8", ".xls": "save it as CSV UTF-8", ".zip": "unpack it"}
WILDCARD = re.compile(r"[*?\[]")
OWN_OUTPUT = re.compile(rf"/{OWN_FOLDER}/|/batch_date=[\d-]+/{OWN_FILE}$")


class InputFile(NamedTuple):
    uri: str
    size: int
    format: str
    compression: str | None


class Listing(NamedTuple):
    files: list[InputFile]  # by path
    skipped: list[str]  # in a folder or glob, and of no format that we read


def list_inputs(inputs: Sequence[str], forced_format: str | None, exclude: Collection[str] = ()) -> Listing:
    """`exclude` names files, such as the lexicon, that may lie among the input."""
    files: dict[str, InputFile] = {}
    skipped: set[str] = set()
    for given in inputs:
        try:
            with needed(f"cannot read {given}"):
                found = [(uri, size) for uri, size in _find(given) if not OWN_OUTPUT.search(uri)]
        except UnicodeError:
            raise UsageError(f"a file's name in {given!a} is not UTF-8; rename it") from None
        for uri, size in found:
            name = PurePosixPath(uri.lower())
            compression = COMPRESSIONS.get(name.suffix)
            extension = PurePosixPath(name.stem).suffix if compression else name.suffix
            named = uri == absolute(given)
            if file_format := forced_format or EXTENSIONS.get(extension):
                if named or uri not in exclude:
                    files[uri] = InputFile(uri, size, file_format, compression)
            elif named:
                advice = ADVICE.get(extension, "name its format with --input-format")
                raise UsageError(
                    f"{given} is not named as JSON Lines, JSON, CSV, TSV, Parquet or text; {advice}"
                )
            else:
                skipped.add(uri)
    if not files:
        hint = f"; if {min(skipped)} is one, name its format with --input-format" if skipped else ""
        raise UsageError(
            f"found no input files in {', '.join(inputs)} (sentcore's own output is never read){hint}"
        )
    return Listing([files[uri] for uri in sorted(files)], sorted(skipped))


def _find(given: str) -> Iterator[tuple[str, int]]:
    filesystem, path = locate(given)
    matches = [filesystem.get_file_info(path)]
    if matches[0].type == FileType.NotFound:  # so a name with brackets in it is taken as it stands
        wildcard = WILDCARD.search(path)
        if not wildcard:
            raise UsageError(f"{given} does not exist")
        folder = path[: wildcard.start()].rpartition("/")[0]
        patterns = path.removeprefix(f"{folder}/").split("/")
        matches = list(_glob(filesystem, filesystem.get_file_info(folder or "/"), patterns))
        if not matches:
            raise UsageError(f"no file matches {given}")
    scheme = "s3://" if is_s3(given) else ""
    for match in matches:
        if match.type == FileType.Unknown:
            raise UsageError(f"{given} is a pipe or device; save its content to a file")
        below = (
            [match] if match.is_file else filesystem.get_file_info(FileSelector(match.path, recursive=True))
        )
        for info in below:
            if info.is_file and not any(map(_is_hidden, info.path.removeprefix(match.path).split("/"))):
                yield f"{scheme}{info.path}", info.size


def _glob(filesystem: FileSystem, start: FileInfo, patterns: list[str]) -> Iterator[FileInfo]:
    if not patterns:
        yield start
    elif start.type == FileType.Directory:
        pattern, *rest = patterns
        if pattern == "**":
            yield from _glob(filesystem, start, rest)
        for info in filesystem.get_file_info(FileSelector(start.path)):
            name = info.base_name
            if fnmatchcase(name, pattern) and (_is_hidden(pattern) or not _is_hidden(name)):
                yield from _glob(filesystem, info, patterns if pattern == "**" else rest)


def _is_hidden(name: str) -> bool:
    """As in Hadoop: `_SUCCESS`, `_temporary` and `.part.crc` are no data, but `_day=1` is a partition."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)

"""Paths and `s3://` addresses, as pyarrow file systems."""

import os
from functools import cache
from pathlib import Path

from pyarrow import fs

from sentcore.errors import UsageError

S3_SCHEMES = ("s3", "s3a")
S3_ATTEMPTS = 8


def is_s3(uri: str) -> bool:
    return uri.startswith(tuple(f"{scheme}://" for scheme in S3_SCHEMES))


def absolute(uri: str | os.PathLike[str]) -> str:
    """One spelling for each place, which means the same in any process: `/path` or `s3://bucket/key`."""
    uri = os.fspath(uri)
    scheme, marked, rest = uri.partition("://")
    if is_s3(uri):
        return f"s3://{rest.rstrip('/')}"
    if marked and scheme != "file":
        raise UsageError(f"cannot open {uri}: give a local path or an s3:// address")
    return str(Path(rest if marked else uri).expanduser().resolve())


def locate(uri: str | os.PathLike[str]) -> tuple[fs.FileSystem, str]:
    """The file system that holds `uri`, and its path there."""
    uri = absolute(uri)
    if not is_s3(uri):
        return fs.LocalFileSystem(), uri
    path = uri.removeprefix("s3://")
    return _s3_filesystem(path.partition("/")[0], *_s3_settings()), path


def read_bytes(uri: str | os.PathLike[str]) -> bytes:
    """A whole file as it is stored. One that is missing or closed to us is the user's to put right."""
    try:
        filesystem, path = locate(uri)
        with filesystem.open_input_stream(path, compression=None) as stream:
            return stream.read()
    except FileNotFoundError:
        raise UsageError(f"{uri} does not exist") from None
    except OSError as error:
        raise UsageError(f"cannot read {uri}: {error}") from None


def _s3_settings() -> tuple[str | None, str | None]:
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    return endpoint, os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")


@cache
def _s3_filesystem(bucket: str, endpoint: str | None, region: str | None) -> fs.S3FileSystem:
    return fs.S3FileSystem(
        endpoint_override=endpoint,
        region=region if endpoint else fs.resolve_s3_region(bucket),
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=S3_ATTEMPTS),
    )

"""Paths and `s3://` addresses, as pyarrow file systems."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pyarrow import fs

from sentcore.errors import UsageError

S3_SCHEMES = ("s3", "s3a")
S3_ATTEMPTS = 8
# How pyarrow, and then boto3, word a failure of S3 or of the network. pyarrow gives no code but in words.
OUTAGE = re.compile(
    r"AWS Error (SLOW_DOWN|THROTTLING|INTERNAL_FAILURE|SERVICE_UNAVAILABLE|NETWORK_CONN|REQUEST_TIMEOUT)"
    r"|HTTP status 5\d\d|reached max retries|endpoint URL"
)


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
    # Links are not followed: a link's own name says what format the file has.
    return os.path.abspath(os.path.expanduser(rest if marked else uri))  # noqa: PTH100, PTH111


def locate(uri: str | os.PathLike[str]) -> tuple[fs.FileSystem, str]:
    """The file system that holds `uri`, and its path there."""
    uri = absolute(uri)
    if not is_s3(uri):
        return fs.LocalFileSystem(), uri
    path = uri.removeprefix("s3://")
    return _s3_filesystem(s3_client(), path.partition("/")[0]), path


def read_bytes(uri: str | os.PathLike[str]) -> bytes:
    """A whole file as it is stored. One that is missing or closed to us is the user's to put right."""
    with needed(f"cannot read {uri}"):
        filesystem, path = locate(uri)
        try:
            with filesystem.open_input_stream(path, compression=None) as stream:
                return stream.read()
        except FileNotFoundError:
            raise UsageError(f"{uri} does not exist") from None


@contextmanager
def needed(failure: str) -> Iterator[None]:
    """A missing path or permission becomes a UsageError. An outage stays an OSError, worth a retry."""
    try:
        yield
    except OSError as error:
        if OUTAGE.search(str(error)):
            raise OSError(f"{failure}: {error}") from None
        raise UsageError(f"{failure}: {error}") from None


def s3_client() -> Any:
    """boto3's client for the AWS settings now in force."""
    return _s3_client(frozenset(item for item in os.environ.items() if item[0].startswith("AWS_")))


@cache
def _s3_client(_settings: frozenset[tuple[str, str]]) -> Any:
    import boto3
    from botocore.config import Config

    config = Config(retries={"mode": "standard", "total_max_attempts": S3_ATTEMPTS}, connect_timeout=10)
    return boto3.Session().client("s3", config=config)


@cache
def _s3_filesystem(client: Any, bucket: str) -> fs.S3FileSystem:
    """pyarrow reads fewer settings than boto3, so boto3 says where the bucket is for both."""
    endpoint = client.meta.endpoint_url
    on_aws = endpoint.endswith((".amazonaws.com", ".amazonaws.com.cn")) and urlsplit(
        endpoint
    ).netloc.startswith("s3.")
    return fs.S3FileSystem(
        endpoint_override=None if on_aws else endpoint,
        region=_bucket_region(client, bucket) if on_aws else client.meta.region_name,
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=S3_ATTEMPTS),
    )


def _bucket_region(client: Any, bucket: str) -> str:
    from botocore.exceptions import BotoCoreError, ClientError

    response = {}
    with suppress(BotoCoreError):  # the first real request reports what is wrong
        try:
            response = client.head_bucket(Bucket=bucket)
        except ClientError as error:  # a refusal names the region too
            response = error.response
    headers = response.get("ResponseMetadata", {}).get("HTTPHeaders", {})
    return headers.get("x-amz-bucket-region", client.meta.region_name)

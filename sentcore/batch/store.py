"""The output folder's files, on a disk or in S3. Every write is whole or absent."""

import os
import secrets
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sentcore.batch.errors import BusyError
from sentcore.storage import S3_ATTEMPTS, absolute, is_s3, s3_client

GUARD_SECONDS = 30


class Stored(NamedTuple):
    data: bytes
    version: str | bytes  # what `swap` must find


@dataclass(frozen=True)
class Store(ABC):
    """Keys are paths below `root`, with `/` between folders. Failures are `OSError`s."""

    root: str

    def uri(self, key: str) -> str:
        return f"{self.root}/{key}"

    @abstractmethod
    def get(self, key: str) -> Stored | None: ...

    @abstractmethod
    def put(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def swap(self, key: str, old: Stored | None, data: bytes) -> Stored | None:
        """Write only if the key still holds `old`. None means that another writer came first."""

    @abstractmethod
    def copy(self, source: str, target: str) -> None: ...

    @abstractmethod
    def delete(self, key: str) -> None:
        """A key that is already gone is no error."""

    @abstractmethod
    def sizes(self, folder: str) -> dict[str, int]:
        """Every key below a folder, with its bytes."""

    def prune(self, folder: str) -> None:  # noqa: B027
        """Remove a folder that holds no file, where the store has folders."""

    def read(self, key: str) -> bytes:
        stored = self.get(key)
        if stored is None:
            raise FileNotFoundError(f"{self.uri(key)} is missing")
        return stored.data

    def update(self, key: str, change: Callable[[bytes | None], bytes]) -> bytes:
        """Change a small file without losing what another run writes to it meanwhile."""
        while True:
            old = self.get(key)
            data = change(old.data if old else None)
            if (old and old.data == data) or self.swap(key, old, data):
                return data


def open_store(folder: str | os.PathLike[str]) -> Store:
    root = absolute(folder)
    return S3Store(root) if is_s3(root) else LocalStore(root)


class LocalStore(Store):
    def get(self, key: str) -> Stored | None:
        try:
            data = Path(self.uri(key)).read_bytes()
        except FileNotFoundError:
            return None
        return Stored(data, data)

    def put(self, key: str, data: bytes) -> None:
        with self._replacing(key, beside=key) as draft:
            draft.write_bytes(data)

    def swap(self, key: str, old: Stored | None, data: bytes) -> Stored | None:
        from filelock import FileLock, Timeout

        guard = Path(self.uri(f"{key}.guard"))
        guard.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(guard, timeout=GUARD_SECONDS):
                if self.get(key) != old:
                    return None
                self.put(key, data)
        except Timeout:
            raise BusyError(f"another run is stopped in the middle of writing {self.uri(key)}") from None
        return Stored(data, data)

    def copy(self, source: str, target: str) -> None:
        # A draft that a kill leaves behind is then in staging, where it is cleared.
        with self._replacing(target, beside=source) as draft:
            try:
                draft.hardlink_to(self.uri(source))
            except OSError:  # a file system without hard links
                shutil.copyfile(self.uri(source), draft)

    def delete(self, key: str) -> None:
        Path(self.uri(key)).unlink(missing_ok=True)

    def sizes(self, folder: str) -> dict[str, int]:
        found = {}
        for path in Path(self.uri(folder)).rglob("*"):
            with suppress(FileNotFoundError):  # another run's draft, renamed since
                if path.is_file():
                    found[path.relative_to(self.root).as_posix()] = path.stat().st_size
        return found

    def prune(self, folder: str) -> None:
        for path, _, _ in os.walk(self.uri(folder), topdown=False):
            with suppress(OSError):
                Path(path).rmdir()

    @contextmanager
    def _replacing(self, key: str, beside: str) -> Iterator[Path]:
        """A hidden draft, which takes the key's place once it is safely on the disk."""
        path = Path(self.uri(key))
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(self.uri(beside)).with_name(f".{secrets.token_hex(8)}.draft")
        try:
            yield draft
            _sync(draft)
            draft.replace(path)
            _sync(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class S3Error(OSError):
    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class S3Store(Store):
    """boto3 throughout: pyarrow has no conditional write, and publishes a partial object on failure."""

    def get(self, key: str) -> Stored | None:
        try:
            with self._request(key) as (client, address):
                response = client.get_object(**address)
                return Stored(response["Body"].read(), response["ETag"])
        except S3Error as error:
            if error.code == "NoSuchKey":
                return None
            raise

    def put(self, key: str, data: bytes) -> None:
        with self._request(key) as (client, address):
            client.put_object(**address, Body=data)

    def swap(self, key: str, old: Stored | None, data: bytes) -> Stored | None:
        condition = {"IfMatch": old.version} if old else {"IfNoneMatch": "*"}
        for _ in range(S3_ATTEMPTS):
            try:
                with self._request(key) as (client, address):
                    return Stored(data, client.put_object(**address, Body=data, **condition)["ETag"])
            except S3Error as error:
                if error.code not in ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"):
                    raise
            now = self.get(key)
            if now and now.data == data:  # our own write, retried because its answer was lost
                return now
            if now != old:
                return None
        raise S3Error(f"{self.uri(key)}: the store refuses a conditional write whose condition holds")

    def copy(self, source: str, target: str) -> None:
        with self._request(target) as (client, address):
            client.copy_object(**address, CopySource=self._address(source))

    def delete(self, key: str) -> None:
        with self._request(key) as (client, address):
            client.delete_object(**address)

    def sizes(self, folder: str) -> dict[str, int]:
        with self._request(f"{folder}/") as (client, address):
            prefix = address["Key"]
            pages = client.get_paginator("list_objects_v2").paginate(Bucket=address["Bucket"], Prefix=prefix)
            return {
                f"{folder}/{item['Key'].removeprefix(prefix)}": item["Size"]
                for page in pages
                for item in page.get("Contents", ())
            }

    def _address(self, key: str) -> dict[str, str]:
        bucket, _, path = self.uri(key).removeprefix("s3://").partition("/")
        return {"Bucket": bucket, "Key": path}

    @contextmanager
    def _request(self, key: str) -> Iterator[tuple[Any, dict[str, str]]]:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield s3_client(), self._address(key)
        except ClientError as error:
            raise S3Error(f"{self.uri(key)}: {error}", error.response["Error"].get("Code", "")) from None
        except BotoCoreError as error:
            raise S3Error(f"{self.uri(key)}: {error}") from None

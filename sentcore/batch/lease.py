"""One run at a time on a batch.

Only the conditional write of the head decides who may commit. Clocks and process ids merely say
when it is worth trying to take a lease over, so a wrong one costs a run and never the tables.
"""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from sentcore.batch.errors import BusyError
from sentcore.batch.manifest import Head, Holder, Manifest, head_key
from sentcore.batch.store import Store, Stored

LEASE_SECONDS = 60.0
RENEW_SECONDS = 3.0

log = logging.getLogger(__name__)


def this_host() -> str:
    """Containers can share a host name without sharing process ids."""
    try:
        return f"{socket.gethostname()} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()


def is_abandoned(holder: Holder) -> bool:
    if time.time() - holder.renewed_at > LEASE_SECONDS:
        return True
    if holder.host == this_host():
        try:
            os.kill(holder.pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


class Lease:
    """Held for the length of a `with` block, and renewed from a thread."""

    def __init__(self, store: Store, batch_date: str, run_id: str) -> None:
        self.store, self.batch_date, self.run_id = store, batch_date, run_id
        self.manifest: Manifest | None = None
        self._key = head_key(batch_date)
        self._stored: Stored | None = None
        self._writing = threading.Lock()
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Self:
        stored = self.store.get(self._key)
        head = self._decode(stored)
        if head.holder and not is_abandoned(head.holder):
            stored = self._outwait(stored, head.holder)
            head = self._decode(stored)
        self._stored = self.store.swap(self._key, stored, Head(head.manifest, self._holder()).encode())
        if self._stored is None:
            raise BusyError(f"another run has just taken batch {self.batch_date} of {self.store.root}")
        self.manifest = head.manifest
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._renewer.join()
        with suppress(OSError, BusyError):  # a lease that is not given back expires
            self._write(None, None)

    def renew(self) -> None:
        self._write(None, self._holder())

    def commit(self, manifest: Manifest) -> None:
        self._write(manifest, self._holder())

    def _write(self, manifest: Manifest | None, holder: Holder | None) -> None:
        with self._writing:
            while True:
                data = Head(manifest or self.manifest, holder).encode()
                if stored := self.store.swap(self._key, self._stored, data):
                    self._stored, self.manifest = stored, manifest or self.manifest
                    return
                # An earlier write of ours may have gone through although it seemed to fail.
                stored = self.store.get(self._key)
                head = self._decode(stored)
                if not head.holder or head.holder.run_id != self.run_id:
                    raise BusyError(
                        f"this run was out of touch for over {LEASE_SECONDS:.0f} seconds, and another has "
                        f"taken batch {self.batch_date} over"
                    )
                self._stored, self.manifest = stored, head.manifest

    def _keep_renewing(self) -> None:
        with suppress(BusyError):  # the commit will meet it too
            while not self._ended.wait(RENEW_SECONDS):
                with suppress(OSError):
                    self.renew()

    def _outwait(self, stored: Stored | None, holder: Holder) -> Stored | None:
        """Watch the lease: a live holder renews it, and a dead one lets it expire."""
        log.info("batch %s is held by run %s; waiting for a sign of life", self.batch_date, holder.run_id)
        deadline = time.monotonic() + LEASE_SECONDS
        while time.monotonic() < deadline and not is_abandoned(holder):
            time.sleep(RENEW_SECONDS / 6)
            if self.store.get(self._key) != stored:
                raise BusyError(
                    f"run {holder.run_id} (process {holder.pid} on {holder.host.split()[0]}) is writing "
                    f"batch {self.batch_date} of {self.store.root}; try again when it has ended"
                )
        return stored

    def _holder(self) -> Holder:
        return Holder(self.run_id, this_host(), os.getpid(), time.time())

    def _decode(self, stored: Stored | None) -> Head:
        return Head.decode(stored.data if stored else None, self.store.uri(self._key))

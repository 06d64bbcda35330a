"""A progress bar on a terminal, and a log line now and then elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark import Accumulator, AccumulatorParam, SparkContext
from tqdm import tqdm

POLL_SECONDS = 0.5
LOG_SECONDS = 15

log = logging.getLogger(__name__)


class ByShard(AccumulatorParam[dict[int, int]]):
    """A shard that is scored twice counts once."""

    def zero(self, value: dict[int, int]) -> dict[int, int]:
        return {}

    def addInPlace(self, value1: dict[int, int], value2: dict[int, int]) -> dict[int, int]:
        return value1 | value2


@contextmanager
def progress(context: SparkContext, documents: int) -> Iterator[Accumulator[dict[int, int]]]:
    """Each task adds `{shard: its documents}`."""
    done: Accumulator[dict[int, int]] = context.accumulator({}, ByShard())
    ended = threading.Event()

    def show() -> None:
        logged_at, logged = time.monotonic(), 0
        with tqdm(
            total=documents, desc="scoring", unit=" documents", leave=False, smoothing=0, disable=None
        ) as bar:
            while not ended.wait(POLL_SECONDS):
                count = sum(done.value.values())
                if sys.stderr.isatty():
                    bar.n = count
                    bar.refresh()
                elif count > logged and time.monotonic() - logged_at > LOG_SECONDS:
                    log.info("scored %s of %s documents", f"{count:,}", f"{documents:,}")
                    logged_at, logged = time.monotonic(), count

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield done
    finally:
        ended.set()
        thread.join()

"""What the commands that run on Spark share: their options, their log and their report."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from sentcore.errors import SentcoreError

WINDOW = 35


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2024-03-31") from None


def batch_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of batches, 1 or more")
    return int(text)


def add_history_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--aliases", metavar="FILE", help="a CSV of alias,entity; the folder remembers it")
    group.add_argument(
        "--window",
        type=batch_count,
        default=WINDOW,
        metavar="N",
        help="how many other batches to search for a document already scored (default: %(default)s)",
    )


def add_job_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running")
    group.add_argument("--master", metavar="URL", help="a Spark master (default: every core of this machine)")
    group.add_argument(
        "--config", metavar="FILE", help="a TOML file of options and Spark settings; see conf/"
    )
    group.add_argument("--json", action="store_true", help="print the summary as one line of JSON")
    parser.set_defaults(spark_settings={})


def report(args: argparse.Namespace, text: str, fields: dict[str, Any]) -> None:
    print(json.dumps(fields) if args.json else text)


@contextmanager
def job(args: argparse.Namespace) -> Iterator[None]:
    """Log to standard error, and tell a scheduler of a failure as it is told of a success."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        logging.Formatter("%(message)s" if sys.stderr.isatty() else "%(asctime)s %(message)s")
    )
    logger = logging.getLogger("sentcore")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    # py4j logs a stack trace to the root logger for each call that is cut short.
    logging.root.addHandler(silence := logging.NullHandler())
    try:
        try:
            yield
        except OSError as error:
            raise SentcoreError(f"the run failed, and can be run again: {error}") from None
    except SentcoreError as error:
        if args.json:
            print(json.dumps({"status": "failed", "exit_code": error.exit_code, "error": str(error)}))
        raise
    finally:
        logger.removeHandler(handler)
        logging.root.removeHandler(silence)

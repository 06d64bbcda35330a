"""The `sentcore` command.

Each command is a module with `add_parser(subparsers)` and `run(args) -> int`. It imports what is
slow to load inside `run`, so that `--help` is instant.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from sentcore.errors import SentcoreError

# Modules of sentcore.cli, in the order that --help lists them.
COMMANDS: tuple[str, ...] = (
    "score",
    "aggregate",
    "forget",
    "query",
    "report",
    "explain",
    "parse",
    "evaluate",
    "train",
    "fetch-stanza",
)  # fmt: skip
INTERRUPTED = 130
PIPE_CLOSED = 141


class ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"sentcore {version('sentcore')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sentcore", description="Sentence- and entity-level sentiment for whole corpora."
    )
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name in COMMANDS:
        command = import_module(f"sentcore.cli.{name.replace('-', '_')}")
        command.add_parser(subparsers)
        subparsers.choices[name].set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, which under cron may be ASCII
    parser, argv = build_parser(), list(sys.argv[1:] if argv is None else argv)
    args = parser.parse_args(argv)
    try:
        if getattr(args, "config", None):
            from sentcore.cli.config import with_config

            args = with_config(parser, argv, args.config)
        status: int = args.run(args)
        sys.stdout.flush()
    except SentcoreError as error:
        print(f"sentcore: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("sentcore: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # As in `sentcore parse FILE | head`. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:  # a full disk, or a store that is down
        print(f"sentcore: {error}", file=sys.stderr)
        return SentcoreError.exit_code
    return status

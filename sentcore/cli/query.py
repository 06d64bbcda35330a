"""`sentcore query`: named questions and SQL over a folder of tables."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from sentcore.analytics import ask, sql
from sentcore.analytics.request import PERIODS, QUESTIONS, TYPES, Request
from sentcore.cli.job_options import iso_date
from sentcore.errors import UsageError


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    questions = (f"  {f'{name} {q.arguments}':26}{q.summary}" for name, q in QUESTIONS.items())
    parser = subparsers.add_parser(
        "query",
        help="ask a named question, or run SQL, on the tables",
        usage="%(prog)s DIR (QUESTION [ENTITY...] | --sql SQL) [options]",
        description="questions:\n" + "\n".join(questions),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("folder", metavar="DIR", help="the folder of tables, local or s3://")
    words = parser.add_argument("words", metavar="QUESTION", nargs="+", default=[], help="and its entities")
    words.required = False  # with nargs="*", argparse refuses an option between DIR and the question
    parser.add_argument("--sql", default=None, help="a query in DuckDB's SQL; each table is a view")
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    add_selection_options(parser)
    rows = parser.add_argument_group("the rows")
    rows.add_argument(
        "--type", dest="types", type=_listed, action="extend", metavar="T,...", help=f"of {', '.join(TYPES)}"
    )
    rows.add_argument("--limit", type=int, metavar="N", help=f"in each group (default: {Request.limit})")
    rows.add_argument(
        "--min-documents", type=int, metavar="N", help=f"to be ranked (default: {Request.min_documents})"
    )
    rows.add_argument("--every", choices=PERIODS, help="for trend (default: day) and overview")
    rows.add_argument("--polarity", metavar="P", help="for sentences: positive, neutral or negative")
    rows.add_argument("--watch", metavar="FILE", help="for panel: a name a line, or a CSV with a name column")


def add_selection_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the documents", argument_default=argparse.SUPPRESS)
    group.add_argument("--from", dest="first", type=iso_date, metavar="D", help="the first day")
    group.add_argument("--to", dest="last", type=iso_date, metavar="D", help="the last day")
    group.add_argument("--as-of", type=iso_date, metavar="D", help="read no batch later than this date")
    group.add_argument("--by", metavar="COLUMN", help="split by a column that `score --keep` kept")
    group.add_argument(
        "--where", type=_condition, action="append", metavar="COLUMN=VALUE", help="only these documents"
    )
    group.add_argument("--once", action="store_true", help="count reprints of one text once")


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(Request) if field.name in args}


def run(args: argparse.Namespace) -> int:
    from sentcore.analytics.formats import as_note, write_csv, write_json

    options = given_options(args)
    if bool(args.words) == bool(args.sql):
        raise UsageError(f"give either --sql or a question: {', '.join(QUESTIONS)}")
    if args.sql and options.keys() - {"as_of"}:
        raise UsageError("--sql takes only --as-of and --format; write the rest in the query")
    answer = sql(args.folder, args.sql, **options) if args.sql else ask(args.folder, *args.words, **options)
    if args.format == "table":
        print(answer)
    else:
        (write_csv if args.format == "csv" else write_json)(answer, sys.stdout)
        for note in answer.notes:
            print(as_note(note), file=sys.stderr)
    return 0


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def _condition(text: str) -> tuple[str, str]:
    column, marked, value = text.partition("=")
    if not marked:
        raise argparse.ArgumentTypeError(f"{text!r} is not like outlet=Courier")
    return column.strip(), value.strip()

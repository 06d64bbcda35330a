"""`sentcore report`: one HTML file that works offline."""

import argparse

from sentcore.cli.query import add_selection_options, given_options

ENTITIES = 500


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write an HTML report that works offline",
        description="Write one HTML file: an overview, the movers, and a searchable list of entities, each "
        "with its trend and its sentences. It quotes the corpus, so share it as you would the corpus.",
    )
    parser.add_argument("folder", metavar="DIR", help="the folder of tables, local or s3://")
    parser.add_argument("--output", required=True, metavar="FILE.html", help="local or s3://")
    parser.add_argument("--title", metavar="TEXT", help="default: after the folder's name")
    parser.add_argument(
        "--limit", type=int, default=ENTITIES, metavar="N", help="entities to list (default: %(default)s)"
    )
    add_selection_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.analytics.report import write_report

    write_report(args.folder, args.output, args.title, **given_options(args))
    print(f"Wrote {args.output}")
    return 0

"""`sentcore aggregate`: rebuild the entities of published batches, without scoring again."""

import argparse

from sentcore.cli.job_options import add_history_options, add_job_options, iso_date, job, report


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "aggregate",
        help="rebuild the entities after the aliases change",
        description="Rebuild every table that holds an entity_id, without scoring again. A document that "
        "runs going side by side put in two batches stays in the earlier one.",
    )
    parser.add_argument("folder", metavar="DIR", help="the folder of tables, local or s3://")
    batches = parser.add_argument_group("the batches")
    batches.add_argument("--from", dest="first", type=iso_date, metavar="D", help="the first batch date")
    batches.add_argument("--to", dest="last", type=iso_date, metavar="D", help="the last batch date")
    add_history_options(batches)
    add_job_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.batch.sources.records import ALREADY_SCORED
    from sentcore.batch.summary import counted
    from sentcore.spark.revise_jobs import aggregate

    with job(args):
        removed = aggregate(
            args.folder, args.first, args.last, args.aliases, args.window, args.master, args.spark_settings
        )
    copies = sum(reasons[ALREADY_SCORED] for reasons in removed.values())
    text = f"Rebuilt {counted(len(removed), 'batch', 'batches')}, from {min(removed)} to {max(removed)}."
    if copies:
        text += f" Moved {counted(copies, 'document')} to `rejects`, as already scored in an earlier batch."
    report(args, text, {"status": "rebuilt", "batches": list(removed), "copies_removed": copies})
    return 0

"""`sentcore forget`: take documents out of every table, for good."""

import argparse

from sentcore.cli.job_options import add_job_options, job, report


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "forget",
        help="remove documents from every table and total",
        description="Remove documents from every table and total. No later run scores these ids again.",
    )
    parser.add_argument("folder", metavar="DIR", help="the folder of tables, local or s3://")
    parser.add_argument(
        "--id", dest="ids", nargs="+", action="extend", required=True, metavar="ID", help="a doc_id"
    )
    add_job_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.batch.summary import counted
    from sentcore.spark.revise_jobs import forget

    with job(args):
        ids = [doc_id.strip() for doc_id in args.ids]
        removed, not_found = forget(args.folder, ids, args.master, args.spark_settings)
    documents = sum(reasons.total() for reasons in removed.values())
    text = f"Removed {counted(documents, 'document')} from {counted(len(removed), 'batch', 'batches')}."
    if not_found:
        text += f" Not found, but barred from later runs all the same: {', '.join(not_found)}"
    fields = {"documents_removed": documents, "batches": list(removed), "not_found": not_found}
    report(args, text, {"status": "forgotten", **fields})
    return 0

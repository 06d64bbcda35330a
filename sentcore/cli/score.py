"""`sentcore score`: a corpus in, a batch of tables out."""

import argparse
from datetime import date

from sentcore.batch.sources.settings import FORMATS, Keep, SourceSettings
from sentcore.cli.job_options import add_history_options, add_job_options, iso_date, job, report
from sentcore.cli.model_options import add_model_options, options_from
from sentcore.errors import UsageError


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def share(text: str) -> float:
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= value <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share from 0 to 1, like 0.05 or 5%")
    return value


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "score",
        help="score a corpus into a batch of tables",
        description="Score a corpus on Spark, and publish it as one batch of Parquet tables.",
        usage="%(prog)s INPUT... --output DIR [options]",
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or globs, local or s3://")
    batch = parser.add_argument_group("the batch")
    batch.add_argument("--output", metavar="DIR", help="the folder of tables, local or s3:// (required)")
    batch.add_argument(
        "--date", type=iso_date, metavar="YYYY-MM-DD", help="the batch's date (default: today)"
    )
    batch.add_argument("--replace", action="store_true", help="discard this date's batch and score it anew")
    batch.add_argument(
        "--max-rejects",
        type=share,
        default=0.05,
        metavar="SHARE",
        help="fail if more records are unreadable, or repeat an id with another text (default: %(default)s)",
    )
    add_history_options(batch)
    _add_input_options(parser.add_argument_group("the input"))
    add_job_options(parser)
    add_model_options(parser)


def _add_input_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--id-column", metavar="NAME", help="default: id, or else a hash of the record")
    add(
        "--text-column",
        type=names,
        default="text",
        metavar="NAME,...",
        help="joined by a blank line (default: text)",
    )
    add("--keep", type=names, default="", metavar="NAME[:TYPE],...", help="columns to copy to `documents`")
    add("--time-column", metavar="NAME", help="when each document was published; it gives `day`")
    add("--time-format", metavar="F", help="as for strptime, like %%d/%%m/%%Y (default: the usual spellings)")
    add(
        "--timezone",
        default="UTC",
        metavar="TZ",
        help="for `day`, and for times without a zone (default: UTC)",
    )
    add("--encoding", default="utf-8", metavar="E", help="of text, CSV and JSON files (default: utf-8)")
    add("--input-format", choices=FORMATS, help="of every input file (default: by its extension)")


def run(args: argparse.Namespace) -> int:
    from sentcore.batch.request import ScoreRequest
    from sentcore.spark.score_job import score_corpus

    with job(args):
        if not args.output:
            raise UsageError("score needs --output DIR")
        source = SourceSettings(
            text_columns=args.text_column,
            id_column=args.id_column,
            keep=tuple(map(Keep.parse, args.keep)),
            time_column=args.time_column,
            time_format=args.time_format,
            timezone=args.timezone,
            encoding=args.encoding,
            format=args.input_format,
            check_language=args.parser != "conllu",
        )
        request = ScoreRequest(
            inputs=tuple(args.inputs),
            output=args.output,
            batch_date=(args.date or date.today()).isoformat(),
            source=source,
            options=options_from(args),
            aliases=args.aliases,
            replace=args.replace,
            max_rejects=args.max_rejects,
            window=args.window,
            master=args.master,
            spark_settings=args.spark_settings,
        )
        summary = score_corpus(request)
    report(args, summary.as_text(), summary.as_json())
    return 0

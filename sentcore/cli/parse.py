"""`sentcore parse`: a file's trees and names, as CoNLL-U."""

import argparse
import sys

from sentcore.cli.model_options import add_model_options, options_from
from sentcore.cli.score import names


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "print a file's trees as CoNLL-U, with names in MISC"
    parser = subparsers.add_parser("parse", help=summary, description=summary)
    parser.add_argument(
        "file", metavar="FILE", help="text, or any file that `score` reads; - for standard input"
    )
    parser.add_argument("--text-column", type=names, default="text", metavar="NAME,...", help="default: text")
    parser.add_argument("--id-column", metavar="NAME", help="default: id")
    parser.add_argument("--encoding", default="utf-8", metavar="E", help="default: utf-8")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.analyzer import Analyzer
    from sentcore.batch.sources.listing import list_inputs
    from sentcore.batch.sources.records import NO_TEXT, FileReader, Reject
    from sentcore.batch.sources.settings import SourceSettings
    from sentcore.document import calls
    from sentcore.errors import UsageError
    from sentcore.parsing.conllu_writer import conllu_sentences

    settings = SourceSettings(args.text_column, args.id_column, encoding=args.encoding, check_language=False)
    documents: list[tuple[str, str]] = []
    if args.file == "-":
        try:
            documents.append(("stdin", sys.stdin.buffer.read().decode(settings.codec)))
        except UnicodeError:
            raise UsageError(f"standard input is not {args.encoding}; name its --encoding") from None
    for file in [] if args.file == "-" else list_inputs([args.file], None).files:
        reader = FileReader(file, settings)
        for record in reader:
            if not isinstance(record, Reject):
                documents.append(
                    (str(record.record_number) if record.id_is_hash else record.doc_id, record.text)
                )
            elif record.reason != NO_TEXT:
                raise UsageError(f"{file.uri}, record {record.record_number}: {record.detail}")
        if reader.columns and reader.found.isdisjoint(settings.text_columns):
            raise UsageError(
                f"{file.uri} has the columns {', '.join(reader.columns)}; name one with --text-column"
            )
    analyzer = Analyzer.load(options_from(args))
    for part in calls([text for _, text in documents]):
        ids, texts = zip(*documents[part], strict=True)
        parsed = analyzer.parse(texts)
        sys.stdout.buffer.writelines(
            s.encode() for s in conllu_sentences(parsed.words, parsed.trees, list(ids))
        )
    return 0

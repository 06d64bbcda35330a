"""`sentcore evaluate`: how well a model does on your own labelled text."""

import argparse

from sentcore.cli.labelled_options import add_labelled_options, examples_from
from sentcore.cli.model_options import add_model_options, options_from


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "measure a model on a labelled file, with its confusion matrix and worst errors"
    parser = subparsers.add_parser("evaluate", help=summary, description=summary)
    add_labelled_options(parser)
    parser.add_argument("--errors", type=int, default=10, metavar="N", help="how many to show (default: 10)")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.analyzer import Analyzer
    from sentcore.evaluation.accuracy import measure
    from sentcore.evaluation.review import review

    examples = examples_from(args)
    print(review(examples, measure(Analyzer.load(options_from(args)), examples), max(0, args.errors)))
    return 0

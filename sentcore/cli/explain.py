"""`sentcore explain`: the computation behind a text's scores."""

import argparse
import json
from typing import Any

from sentcore.cli.model_options import add_model_options, options_from


def add_parser(subparsers: Any) -> None:
    summary = "show a text's tree with each step's polarity, and each entity's stack"
    parser = subparsers.add_parser("explain", help=summary, description=summary)
    parser.add_argument("text", metavar="TEXT")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print every step's decision values as JSON")
    form.add_argument("--html", action="store_true", help="print a page that draws the tree")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from sentcore.analyzer import Analyzer

    explanation = Analyzer.load(options_from(args)).explain(args.text)
    if args.json:
        print(json.dumps(explanation.data, ensure_ascii=False))
    elif args.html:
        print(f'<!doctype html><meta charset="utf-8"><title>sentcore</title>{explanation._repr_html_()}')
    else:
        print(explanation)
    return 0

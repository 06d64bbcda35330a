"""The options that choose a model, shared by every command that scores text."""

import argparse

from sentcore.options import COMPOSERS, MODELS, PARSERS, SCORERS, Options


def add_model_options(parser: argparse.ArgumentParser) -> None:
    everyday = parser.add_argument_group("model")
    everyday.add_argument(
        "--model",
        default=Options.model,
        metavar="|".join((*MODELS, "FOLDER")),
        help="a shipped model, or a folder that `sentcore train` wrote (default: %(default)s)",
    )
    everyday.add_argument(
        "--lexicon", metavar="FILE", help="a CSV of term,polarity that overrides the model's own words"
    )
    papers = parser.add_argument_group("the papers' methods")
    papers.add_argument(
        "--parser",
        choices=PARSERS,
        default=Options.parser,
        help="where the dependency trees come from (default: %(default)s)",
    )
    papers.add_argument(
        "--composer",
        choices=COMPOSERS,
        default=Options.composer,
        help="what labels each step of a tree (default: %(default)s)",
    )
    papers.add_argument(
        "--scorer",
        choices=SCORERS,
        help="what turns a mention's stack of contexts into a score (default: the model's own)",
    )


def options_from(args: argparse.Namespace) -> Options:
    return Options(
        model=args.model, parser=args.parser, composer=args.composer, scorer=args.scorer, lexicon=args.lexicon
    )

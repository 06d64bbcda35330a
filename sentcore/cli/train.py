"""`sentcore train`: adapt the SVMs to your own labelled text."""

import argparse

from sentcore.cli.labelled_options import add_labelled_options, examples_from
from sentcore.options import Options


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "adapt the model to a labelled file, and write a folder for --model"
    parser = subparsers.add_parser("train", help=summary, description=summary)
    add_labelled_options(parser)
    parser.add_argument("--output", required=True, metavar="FOLDER", help="new or empty; local or s3://")
    parser.add_argument("--model", default=Options.model, metavar="FOLDER", help="the model to start from")
    parser.add_argument("--lexicon", metavar="FILE", help="a CSV of term,polarity, kept in the new model")


def run(args: argparse.Namespace) -> int:
    from sentcore import model_files
    from sentcore.evaluation.review import figures
    from sentcore.polarity import POLARITIES
    from sentcore.training.adaptation import FOLDS, adapt

    model_files.check_free(args.output)
    adapted = adapt(Options(args.model, lexicon=args.lexicon), examples_from(args))
    model_files.write(args.output, adapted.files)
    print(f"{len(adapted.before.gold):,} labels, each held out once in {FOLDS} folds")
    print(f"  before: {figures(adapted.before)}\n  after:  {figures(adapted.after)}")
    for polarity, count in zip(POLARITIES, adapted.before.confusion.sum(1), strict=True):
        if not count:
            print(f"No label is {polarity}, so the new model will seldom say so.")
    if adapted.after.macro_f1 <= adapted.before.macro_f1:
        print("Training did not help on these labels: keep the model that you have.")
    print(f"Wrote the model. Use it with --model {args.output}")
    return 0

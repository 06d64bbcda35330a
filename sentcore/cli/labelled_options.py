"""The options that describe a labelled file, shared by `evaluate` and `train`."""

import argparse

from sentcore.corpora.example import Example


def add_labelled_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, JSON Lines or Parquet")
    group = parser.add_argument_group("the file")
    for name, meaning in (
        ("text", "the text"),
        ("label", "its polarity"),
        ("target", "who or what the label is for"),
    ):
        group.add_argument(
            f"--{name}-column", default=name, metavar="NAME", help=f"{meaning} (default: {name})"
        )
    group.add_argument(
        "--labels",
        default="",
        metavar="LABEL=POLARITY,...",
        help="what your labels mean, like 0=negative,1=positive",
    )
    group.add_argument("--encoding", default="utf-8", metavar="E", help="default: utf-8")


def examples_from(args: argparse.Namespace) -> list[Example]:
    from sentcore.evaluation.labelled_file import Layout, read_labelled

    layout = Layout(args.text_column, args.label_column, args.target_column, args.labels, args.encoding)
    return read_labelled(args.file, layout)

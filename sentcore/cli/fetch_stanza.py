"""`sentcore fetch-stanza`: download the models that `--parser stanza` needs."""

import argparse


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    summary = "download the models that --parser stanza needs"
    parser = subparsers.add_parser("fetch-stanza", help=summary, description=summary)
    parser.add_argument(
        "folder", metavar="FOLDER", nargs="?", help="default: $STANZA_RESOURCES_DIR, or Stanza's own cache"
    )


def run(args: argparse.Namespace) -> int:
    from sentcore.parsing.stanza_parser import FOLDER_VARIABLE, fetch, model_folder
    from sentcore.storage import absolute

    folder = absolute(args.folder or model_folder())
    fetch(folder)
    print(f"Stanza's models are in {folder}.")
    if folder != absolute(model_folder()):
        print(f"Set {FOLDER_VARIABLE}={folder} wherever you score with them.")
    return 0

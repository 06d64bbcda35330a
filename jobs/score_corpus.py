"""For spark-submit. It takes the arguments of `sentcore score`."""

import sys

from sentcore.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["score", *sys.argv[1:]]))

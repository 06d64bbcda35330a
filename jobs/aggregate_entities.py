"""For spark-submit. It takes the arguments of `sentcore aggregate`."""

import sys

from sentcore.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["aggregate", *sys.argv[1:]]))

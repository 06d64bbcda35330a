"""Prints every accuracy figure. Usage: evaluate.py DATA [MODEL]"""

import sys
from pathlib import Path

import sentcore
from sentcore.evaluation.scorecard import scorecard

if __name__ == "__main__":
    for line in scorecard(Path(sys.argv[1]), sentcore.load(*sys.argv[2:])):
        print(line, flush=True)

"""Trains the `papers` model, and prints the papers' tables. Usage: papers.py DATA [WORK_FOLDER]"""

import sys
from pathlib import Path

from sentcore.training.papers.experiments import run

if __name__ == "__main__":
    for line in run(*map(Path, sys.argv[1:])):
        print(line, flush=True)

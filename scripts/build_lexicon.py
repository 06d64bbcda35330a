"""Rebuilds the shipped lexicon, and prints its counts and precision. Usage: build_lexicon.py DATA"""

import sys
from pathlib import Path

from sentcore.training.lexicon import build

if __name__ == "__main__":
    for name, figure in build(Path(sys.argv[1])).items():
        print(f"{name}: {figure:,}")

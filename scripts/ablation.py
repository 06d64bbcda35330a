"""Prints what each feature group adds. Usage: ablation.py DATA"""

import sys
from pathlib import Path

import sentcore
from sentcore.training.ablation import ablation

if __name__ == "__main__":
    print(*ablation(Path(sys.argv[1]), sentcore.load()), sep="\n")

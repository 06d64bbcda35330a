"""Prints every accuracy figure of the shipped default. Usage: evaluate.py DATA"""

import sys
from itertools import chain
from pathlib import Path

import sentcore
from sentcore.evaluation.scorecard import scorecard
from sentcore.options import Options
from sentcore.training.new_domain import new_domain

if __name__ == "__main__":
    data = Path(sys.argv[1])
    for line in chain(scorecard(data, sentcore.load()), new_domain(data, Options())):
        print(line, flush=True)

"""Rebuilds the shipped encoder and SVMs. Usage: build_model.py DATA WORK_FOLDER"""

import logging
import sys
from pathlib import Path

from sentcore.training.build import build

if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("sentcore").setLevel(logging.INFO)
    build(*map(Path, sys.argv[1:]))

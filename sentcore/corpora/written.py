"""The project's own model-labelled sentences, in `data/written`.

A line is the sentence's sign, a space, and its text with each target marked `[like this]+`.
Those in `aspects/` mark every aspect of a product, and nothing else, as SemEval-14 does.
"""

import re
from pathlib import Path

from sentcore.corpora.example import Example, Labelled, Split, carve
from sentcore.corpora.sentences import lines
from sentcore.polarity import SIGNS

FOLDER = Path(__file__).parents[2] / "data" / "written"
_TARGET = re.compile(r"\[([^\[\]]+)\]([+=-])")


def read_line(line: str) -> Example:
    text, *marked = _TARGET.split(line[2:])
    targets = []
    for term, sign, after in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        targets.append(Labelled(len(text), len(text) + len(term), SIGNS.index(sign)))
        text += term + after
    return Example(text, SIGNS.index(line[0]), tuple(targets))


def written(folder: Path, _data: Path, split: Split) -> list[Example]:
    paths = [] if split == "test" else sorted(folder.glob("*.txt"))
    return carve([read_line(line) for path in paths for line in lines(path) if line], split, 8)

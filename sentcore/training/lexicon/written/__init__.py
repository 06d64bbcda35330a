"""The word lists written for this project."""

import re
from importlib import resources
from typing import NamedTuple

from sentcore.lexicon.entries import ANY_CLASS
from sentcore.lexicon.terms import spelling
from sentcore.polarity import SIGNS

_CLASSES = {"a": "ADJ", "r": "ADV", "n": "NOUN", "v": "VERB"}


class Label(NamedTuple):
    polarity: int
    reverser: bool
    leaning: bool  # often neutral


def read(name: str) -> dict[tuple[str, str], Label]:
    """A list's labels by term and word class. A later section overrules an earlier one."""
    labels = {}
    for line in (resources.files(__name__) / name).read_text(encoding="utf-8").splitlines():
        if head := re.fullmatch(r"\[([+=-])(~?)( leaning)?\]", line):
            label = Label(SIGNS.index(head[1]), bool(head[2]), bool(head[3]))
        elif not line.startswith("# "):
            for item in line.split():
                term, word_class = item, ANY_CLASS
                if limited := re.fullmatch(r"([\w']+)/(\w+)", item):
                    term, word_class = limited[1], _CLASSES.get(limited[2], limited[2])
                if re.search(r"[a-z]{2}", term):
                    term = term.replace("_", " ")
                labels[spelling(term), word_class] = label
    return labels

"""A labelled text, whichever data set it came from."""

import re
import zlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

# `held` is kept from the encoder and its teacher, so that the SVMs see how far to trust them.
Split = Literal["train", "held", "test"]


class Labelled(NamedTuple):
    """A range of characters and its polarity."""

    start: int
    end: int
    polarity: int


@dataclass(frozen=True)
class Example:
    text: str
    polarity: int | None = None
    targets: tuple[Labelled, ...] = ()
    phrases: tuple[Labelled, ...] = ()


def fingerprint(text: str) -> int:
    """The same number for copies of a text that differ in case, spacing or punctuation."""
    return zlib.crc32(re.sub(r"\W+", "", text.lower()).encode())


def carve(examples: list[Example], split: Split, percent_held: int) -> list[Example]:
    """One side of a set that has no development split of its own."""
    return [e for e in examples if (fingerprint(e.text) % 100 < percent_held) == (split == "held")]


def find_target(text: str, term: str, polarity: int) -> list[Labelled]:
    """The first place where a term stands, as a whole word if it does anywhere."""
    pattern = re.escape(term.strip())
    found = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I) or re.search(pattern, text, re.I)
    return [Labelled(*found.span(), polarity)] if found and pattern else []


_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]]+|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"', "`": "'"}


def detokenize(tokens: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """Treebank tokens as running text, with each token's offsets."""
    text, offsets, open_left = "", [], True
    for token in tokens:
        if not (open_left or token == "''" or _CLINGS_LEFT.fullmatch(token)):
            text += " "
        word = _ESCAPES.get(token, token).replace("\\/", "/").replace("\\*", "*")
        offsets.append((len(text), len(text) + len(word)))
        text += word
        open_left = token in ("(", "[", "$", "#", "@", "-LRB-", "``", "`")
    return text, offsets

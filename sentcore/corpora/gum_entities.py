"""GUM's nested mentions, and the flat names that follow from them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sentcore.document import NAME_TAGS

Rows = list[list[str]]
_NAME_TYPES = {"person": "PER", "organization": "ORG", "place": "LOC"}
_OFFICES = frozenset("President Minister Secretary Governor Mayor Speaker Justice Honor King Queen".split())
_WITHIN_NAMES = frozenset(("of", "the", "for", "and", "&", "-", "'s", "’s", "on", "de"))


class GumMention(NamedTuple):
    chain: str
    type: str
    words: range
    head: int


def gum_mentions(rows: Rows) -> Iterator[GumMention]:
    """Inner mentions come before those that hold them."""
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for word, row in enumerate(rows):
        marks = "".join(re.findall(r"(?:^|\|)Entity=([^|]+)", row[9]))
        for opening, kind, alone, closing in re.findall(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)", marks):
            if opening:
                opened[opening].append((word, kind))
            if (alone or closing) and opened[chain := opening or closing]:
                first, kind = opened[chain].pop()
                words = range(first, word + 1)
                yield GumMention(
                    chain, kind, words, next(w for w in words if int(rows[w][6]) - 1 not in words)
                )


def gum_names(rows: Rows) -> list[int]:
    """A name is the capitalised run around a proper noun that heads a person, organization or place."""
    tags = [0] * len(rows)
    for mention in gum_mentions(rows):
        head, kind = mention.head, _NAME_TYPES.get(mention.type)
        if not kind or rows[head][3] != "PROPN" or (kind == "PER" and _is_office(rows[head])):
            continue
        first = last = head
        for step in (-1, 1):
            word = head + step
            while word in mention.words and _continues(rows[word], kind, before=step < 0):
                if rows[word][1][0].isupper():
                    first, last = min(first, word), max(last, word)
                word += step
        tags[first : last + 1] = [NAME_TAGS.index(f"I-{kind}")] * (last + 1 - first)
        tags[first] -= 1
    return tags


def _is_office(row: list[str]) -> bool:
    return row[4] == "NNPS" or row[1] in _OFFICES


def _continues(row: list[str], kind: str, before: bool) -> bool:
    if kind == "PER":  # without titles, or where the person is from
        return not before and (row[7] == "flat" or row[1] == "-")
    if row[1] in _WITHIN_NAMES:
        return not (before and row[1] in ("'s", "’s", "the"))
    return row[1][0].isupper() and row[3] not in ("DET", "ADP", "PRON")

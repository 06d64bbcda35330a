"""Finds a list's words and phrases in running text."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from sentcore.document import Ints, Words

# Variation selectors and skin tones do not change what an emoji says.
_PLAIN = dict.fromkeys([0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)]) | {0x2019: "'", 0x2018: "'"}
_JOINT = re.compile(r"(?<=\w\w)-|(?<=\w)-(?=\w)|(?<=\w)(?=n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\bcan)(?=not\b)")
_DRAWN_OUT = re.compile(r"(\D)\1\1+|([()])\2+")


def spelling(term: str) -> str:
    """A term as the lexicon keys it: in lower case, with a space wherever text is cut or hyphenated."""
    term = term.lower()
    if term.isalpha() and term != "cannot":
        return term
    return " ".join(_JOINT.sub(" ", term.translate(_PLAIN)).split())


def plainer(key: str) -> tuple[str, ...]:
    """What an unknown word may stand for: "goooood", "#fail", ":)))", or an emoji joined to others."""
    if _DRAWN_OUT.search(key):
        return _DRAWN_OUT.sub(r"\1\1\2", key), _DRAWN_OUT.sub(r"\1\2", key)
    return () if key.isalpha() else (key.removeprefix("#").split("\u200d")[0],)


class Matches(NamedTuple):
    """Places where terms of one length stand. Every array is by match."""

    term: Ints
    words: Ints  # by match and place in the term


class Terms:
    """A trie of terms. Every term, word of a term and beginning of a term has a number."""

    def __init__(self, keys: list[str]) -> None:
        number = self._number = {key: i for i, key in enumerate(dict.fromkeys(keys))}
        edges = []
        phrases = [key for key in number if " " in key]
        for phrase in phrases:
            stem, _, word = phrase.rpartition(" ")
            if " " in stem and stem not in number:
                phrases.append(stem)
            before, last = number.setdefault(stem, len(number)), number.setdefault(word, len(number))
            edges.append((before << 32 | last, number[phrase]))
        # The last edge is a sentinel, so that every search lands on an edge.
        table = np.array([*edges, (np.iinfo(np.int64).max, -1)], dtype=np.int64)
        self._edge, self._target = table[np.argsort(table[:, 0])].T.copy()
        self._continues = np.zeros(len(number) + 1, dtype=np.bool_)
        self._continues[self._edge[:-1] >> 32] = True

    def __len__(self) -> int:
        return len(self._number)

    def __contains__(self, key: str) -> bool:
        return key in self._number

    def numbers(self, keys: Sequence[str]) -> Ints:
        """Each key's number, or -1."""
        return np.fromiter(map(self._number.get, keys, repeat(-1)), np.int64, len(keys))

    def phrases(self, words: Words, readings: Sequence[Ints]) -> Iterator[Matches]:
        """The matches of two words, then of three, and so on, stepping over hyphens.

        A reading gives each word a number, or -1; a word may match by any of its readings.
        """
        following = _following(words)
        readings = [
            np.append(np.where(r == readings[0], -1, r) if k else r, -1) for k, r in enumerate(readings)
        ]
        starts = [np.flatnonzero(self._continues[r]) for r in readings]
        term = np.concatenate([r[at] for r, at in zip(readings, starts, strict=True)])
        path: Ints = np.concatenate(starts)[:, None]
        while len(term):
            then = following[path[:, -1]]
            wanted = np.concatenate([term << 32 | r[then] for r in readings])
            edge = np.searchsorted(self._edge, wanted)
            hits = np.flatnonzero(self._edge[edge] == wanted)
            term, path = self._target[edge[hits]], np.column_stack((path, then))[hits % len(path)]
            yield Matches(term, path)
            term, path = term[self._continues[term]], path[self._continues[term]]


def _following(words: Words) -> Ints:
    """By word: the next word of its sentence that is no hyphen within a compound, or -1."""
    following = np.arange(1, len(words) + 1)
    following[words.sentence_bounds[1:] - 1] = -1
    if "-" in words.forms:
        before = np.flatnonzero(words.form[1:] == words.forms.index("-"))
        before = before[(words.end[before] == words.start[before + 1]) & (following[before] >= 0)]
        following[before] = following[before + 1]
    return following

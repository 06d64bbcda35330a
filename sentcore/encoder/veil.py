"""Hides names from the rest of their sentence, so that who is named cannot change a score.

A small network marks the words that look like names. Each run of them gives way to one blank,
which is the same for every name, and which is all that the other words can attend to. The name's
own words follow the sentence's last position. They see everything, and give only syntax and tags.
"""

from typing import NamedTuple

import numpy as np

from sentcore.document import Flags, Floats, Ints, bounds_of, owners
from sentcore.encoder.inputs import EVERYDAY

# How far to each side each of the veil's layers looks.
REACHES = (1, 2, 1)
BLANK, OPENING = -2, -1
# A veiled word is told how far it stands from its name's start and end, up to these.
_FROM_START, _FROM_END = 4, 3
PART_COUNT = 1 + _FROM_START * _FROM_END


class Layout(NamedTuple):
    """Which position of the encoder reads what."""

    bounds: Ints  # by sentence: into the positions
    word: Ints  # by position: a word, BLANK or OPENING
    place: Ints  # by position: where it stands in the veiled sentence
    part: Ints  # by position: which part of a name it is; 0 for those that all can see
    own: Ints  # by word: the position in its sentence that reads it
    voice: Ints  # by word: the one that gives its ctx, which for a veiled word is the blank


def windows(bounds: Ints, reaches: tuple[int, ...] = REACHES) -> Ints:
    """By reach and word: a word before it, itself and one after; -1 outside its sentence."""
    sentence = owners(bounds)
    found = np.arange(len(sentence))[:, None] + np.multiply.outer(reaches, (-1, 0, 1))[:, None]
    return np.where((found >= bounds[sentence, None]) & (found < bounds[sentence + 1, None]), found, -1)


def veiled_words(scores: Floats, shape: Ints, bounds: Ints) -> Flags:
    """Hiding a verb does more harm than showing a name, so an everyday word is veiled only inside one."""
    likely = scores > 0
    before, _, after = np.append(likely, False)[windows(bounds, (1,))[0]].T
    return likely & ((shape != EVERYDAY) | (before & after))


def lay_out(veiled: Flags, bounds: Ints) -> Layout:
    sentence, words = owners(bounds), np.arange(len(veiled))
    opens = veiled & ((words == bounds[sentence]) | ~np.roll(veiled, 1))
    shown, hidden = bounds_of(~veiled | opens), bounds_of(veiled)
    voice = shown[1:] - shown[bounds][sentence]
    shown_sizes = 1 + np.diff(shown[bounds])
    own = np.where(veiled, shown_sizes[sentence] + hidden[:-1] - hidden[bounds][sentence], voice)
    positions = bounds_of(shown_sizes + np.diff(hidden[bounds]))
    word, place, part = np.full(positions[-1], OPENING), *np.zeros((2, positions[-1]), np.int64)
    for at, read in ((voice, BLANK), (own, words)):
        word[positions[sentence] + at], place[positions[sentence] + at] = read, voice
    name = np.cumsum(opens)[veiled] - 1
    from_start = words[veiled] - words[opens][name]
    from_end = np.bincount(name)[name] - 1 - from_start
    part[(positions[sentence] + own)[veiled]] = (
        1 + from_start.clip(max=_FROM_START - 1) * _FROM_END + from_end.clip(max=_FROM_END - 1)
    )
    return Layout(positions, word, place, part, own, voice)

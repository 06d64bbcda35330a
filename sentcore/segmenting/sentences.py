"""Where sentences start: after their punctuation, and at line breaks that are not hard wraps."""

import numpy as np
from numba import njit

from sentcore.document import Ints
from sentcore.segmenting.traits import (
    BANG,
    BRACKET,
    BULLET,
    CLOSER,
    COLON,
    CREDIT,
    DIGIT,
    ELLIPSIS,
    FACE,
    JOINER,
    LETTER,
    LOWER,
    NAMING,
    OPENER,
    OUTLINE,
    PAUSE,
    SHORTENED,
    STOP,
    TAG,
    UPPER,
    WEEKDAY,
    traits_of,
)

# Attention and parsing grow faster than a sentence's length, so longer ones are cut into pieces.
MAX_WORDS = 120
DATE_WORDS = 6  # "Monday, May 4, 2026"
FOOTNOTE_WORDS = 3  # "[better source needed]"


def sentence_starts(
    forms: list[str], form: Ints, gaps: list[str], gap: Ints, start: Ints, end: Ints, bounds: Ints
) -> Ints:
    """The first word of each sentence. `gaps` hold the space before each word."""
    traits = np.array([traits_of(f) for f in forms], np.int32)[form]
    lines = [g.replace("\r\n", "\n").replace("\r", "\n").split("\n") for g in gaps]
    newlines = np.array([len(g) - 1 for g in lines], np.int32)[gap]
    indent = np.array([len(g[-1].expandtabs()) for g in lines], np.int32)[gap]
    return np.flatnonzero(_mark_starts(traits, newlines, indent, start, end, bounds))


@njit(cache=True)
def _mark_starts(traits: Ints, newlines: Ints, indent: Ints, start: Ints, end: Ints, bounds: Ints) -> Ints:
    starts = np.zeros(len(traits), np.int8)
    for document in range(len(bounds) - 1):
        first, last = bounds[document], bounds[document + 1]
        full = _full_line(traits, newlines, start, end, first, last)
        opened = line = cited = first
        ending = 0  # the traits of the mark that ended the sentence, while closing quotes follow it
        for word in range(first, last):
            here, spaced = traits[word], newlines[word] > 0 or indent[word] > 0
            tags_close = here & TAG and (word + 1 == last or traits[word + 1] & TAG or newlines[word + 1])
            cited = max(cited, _footnote_end(traits, word, last))
            trails = newlines[word] == 0 and (
                here & FACE or tags_close or word < cited or (here & CLOSER and not spaced)
            )
            if word == first or newlines[word] > 1:
                starts[word] = 1
            elif (
                ending
                and not trails
                and _follows_ending(ending, traits[max(first, word - 2) : word + 1], spaced)
            ):
                starts[word] = not (word - opened == 2 and traits[opened] & OUTLINE)  # "1." numbers a list
            elif here & CREDIT and word + 1 < last and traits[word + 1] & COLON and word - opened > 1:
                starts[word] = 1  # a caption's credit
            elif newlines[word]:
                filled = end[word - 1] - start[line] + 1 + end[word] - start[word]
                deeper = indent[word] >= indent[line] + 2
                starts[word] = _line_ends(traits[word - 1], here, deeper, filled, full)
            elif word - opened == DATE_WORDS and _is_date_line(traits, newlines, opened, last):
                starts[word] = 1
            elif _is_date_line(traits, newlines, word, last):
                starts[word] = not traits[word - 1] & (JOINER | OPENER | PAUSE | BULLET)
            elif word - opened > 2 and word + 1 < last:
                starts[word] = _lost_break(traits[word - 1], here, traits[word + 1])
            if not starts[word] and word - opened == MAX_WORDS:
                opened = _last_pause(traits, word)
                starts[opened] = 1
            if starts[word]:
                opened = word
            if newlines[word]:
                line = word
            if not trails:
                ending = here & (STOP | BANG | ELLIPSIS | SHORTENED)
    return starts


@njit(cache=True)
def _full_line(traits: Ints, newlines: Ints, start: Ints, end: Ints, first: int, last: int) -> float:
    """How long a line must be, with the next word, to have been wrapped."""
    widest, line, wraps = 0, first, 0
    for word in range(first, last):
        if newlines[word]:
            wraps += newlines[word] == 1 and traits[word] & LOWER != 0 and end[word] - start[line] >= 40
            line = word
        widest = max(widest, end[word] - start[line])
    # Where lines plainly break in mid-sentence, an uneven margin is no sign of a headline.
    return (0.5 if wraps > 1 else 0.8) * widest if 40 <= widest <= 132 else np.inf


@njit(cache=True)
def _follows_ending(ending: int, around: Ints, spaced: bool) -> bool:
    """`around` holds the traits of the two words before this one, and its own."""
    here = around[-1]
    runs_on = here & UPPER and around[0] & LOWER  # "broke.Then", but not "NRV.L"
    if here & (PAUSE | STOP | BANG | ELLIPSIS) or not (spaced or runs_on):
        return False
    if ending & SHORTENED:
        return here & OPENER != 0
    if ending & STOP and around[0] & LETTER:  # "E. coli", "(b. May 1950)"
        return here & (OPENER if around[0] & LOWER else UPPER) != 0
    if ending & ELLIPSIS:
        return spaced and here & UPPER != 0
    return not (around[-2] & CLOSER and here & LOWER)  # "Why?" she asked


@njit(cache=True)
def _line_ends(before: int, here: int, deeper: bool, filled: int, full: float) -> bool:
    """Whether a single line break ends a headline, list item or paragraph that has no full stop."""
    if before & JOINER:
        return False
    if here & LOWER:
        return filled < 30
    return deeper or here & (BULLET | OPENER) != 0 or (filled < full and not here & JOINER)


@njit(cache=True)
def _footnote_end(traits: Ints, word: int, last: int) -> int:
    """Where a mark like "[2]" or "[citation needed]" ends, if one opens here. It trails its sentence.

    So does a bare number between a full stop and a sentence's usual first word.
    """
    if 0 < word < last - 1 and traits[word] & DIGIT and traits[word - 1] & STOP and traits[word + 1] & OPENER:
        return word + 1
    if traits[word] & BRACKET:
        for inner in range(word + 1, min(word + 1 + FOOTNOTE_WORDS, last - 1)):
            if not traits[inner] & (DIGIT | LOWER):
                break
            if traits[inner + 1] & CLOSER:
                return inner + 2
    return 0


@njit(cache=True)
def _is_date_line(traits: Ints, newlines: Ints, word: int, last: int) -> bool:
    """Whether a whole date opens here that no sentence goes on from, as under a headline."""
    after = word + DATE_WORDS
    if not traits[word] & WEEKDAY or after >= last:
        return False
    spelt = traits[word + 1] & traits[word + 4] & PAUSE and traits[word + 3] & traits[word + 5] & DIGIT
    return bool(spelt and (traits[after] & UPPER or newlines[after] > 1))


@njit(cache=True)
def _lost_break(before: int, here: int, after: int) -> bool:
    """Whether a heading or caption runs straight into a sentence: "Rates on hold The bank said"."""
    is_word = before & (LOWER | UPPER | DIGIT) and not before & (JOINER | OPENER)
    return bool(is_word and here & OPENER and not here & NAMING and (after & LOWER or before & DIGIT))


@njit(cache=True)
def _last_pause(traits: Ints, word: int) -> int:
    for cut in range(word, word - MAX_WORDS // 2, -1):
        if traits[cut - 1] & PAUSE:
            return cut
    return word

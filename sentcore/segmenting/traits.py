"""What a word's form tells of where sentences start, as bits."""

import re
import string

from sentcore.segmenting.words import ABBREVIATIONS, EMOJI, EMOTICON, TITLES, URL

STOP, BANG, ELLIPSIS, SHORTENED, CLOSER, FACE, TAG, LOWER = (1 << bit for bit in range(8))
UPPER, OPENER, JOINER, PAUSE, DIGIT, BULLET, CREDIT, COLON, NAMING, BRACKET, LETTER, OUTLINE, WEEKDAY = (
    1 << bit for bit in range(8, 21)
)
_OPENERS = (
    "The A An This That These Those There It Its He She They We I You His Her Their Our My But However "
    "And Yet So If When While Although After Before As In On At For What Why How Some Many Most No Not "
    "Meanwhile Despite According Since Last One Both All Now Then Here Please Do Is"
).split()
_JOINERS = ("the a an of in on at to for from by with and or but as that than is was said , & ( -").split()
_LISTED = (
    (OPENER, frozenset(_OPENERS)),
    (JOINER, frozenset(_JOINERS + [f"{title}." for title in TITLES])),
    (SHORTENED, frozenset(f"{word}." for word in ABBREVIATIONS)),
    (CLOSER, frozenset([*"\"')]>}", "''"])),
    (PAUSE, frozenset([*",;:—", "--"])),
    (CREDIT, frozenset(("Image", "Photo", "Photograph", "Video", "Credit", "Source"))),
    (COLON, frozenset(":")),
    (NAMING, frozenset("A I One Now Here Her Is Do Last All No Not You It Most".split())),  # "Xbox One"
    (BRACKET, frozenset("[")),
    (LETTER, frozenset(string.ascii_letters) - frozenset("Iaiu")),  # those four are words
    (WEEKDAY, frozenset("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split())),
    (BULLET, frozenset("-*•·–>")),
)
_SHAPES = re.compile(
    rf"(\.)|([.?!]*[?!][.?!]{{0,9}}|。)|(\.\.+|…)|((?!e\.g|i\.e|v\.)(?:[A-Za-z]\.)+)|({EMOTICON}|{EMOJI})"
    rf"|(#\w+|{URL})|(\d+)|(\d\d?(?:\.\d\d?)+)"
)
_SHAPE_TRAITS = (0, STOP, BANG, ELLIPSIS, SHORTENED, FACE, TAG, DIGIT | OUTLINE, OUTLINE)


def traits_of(form: str) -> int:
    traits = LOWER if form[0].islower() else UPPER if form[0].isupper() else 0
    for trait, listed in _LISTED:
        if form in listed:
            traits |= trait
    shape = None if form.isalpha() else _SHAPES.fullmatch(form[:200])
    return traits | _SHAPE_TRAITS[shape.lastindex or 0] if shape else traits

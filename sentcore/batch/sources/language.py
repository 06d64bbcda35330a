"""Text that is clearly not English, by Compact Language Detector 2. In doubt, text is English."""

import re

import pycld2

MIN_BYTES = 60  # of letters
MIN_PERCENT = 80
MAX_ENGLISH_PERCENT = 15
SAMPLE_CHARACTERS = 400
# English, unknown, and what CLD2 takes informal English for. Codes of scripts without a language begin xx.
AS_ENGLISH = ("en", "un", "sco", "zzp", "xx")
# CLD2 refuses control characters and non-characters.
NOT_LETTERS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U00010000-\U0010ffff]")


def foreign_language(text: str) -> str | None:
    """The language's name, if the text's opening is in it, and then the whole text too."""
    language = _detect(text[:SAMPLE_CHARACTERS])
    return _detect(text) if language and len(text) > SAMPLE_CHARACTERS else language


def _detect(text: str) -> str | None:
    reliable, letters, languages = pycld2.detect(NOT_LETTERS.sub(" ", text), isPlainText=True)
    foreign = sum(percent for _, code, percent, _ in languages if not code.startswith(AS_ENGLISH))
    english = sum(percent for _, code, percent, _ in languages if code == "en")
    clear = reliable and letters >= MIN_BYTES and foreign >= MIN_PERCENT and english <= MAX_ENGLISH_PERCENT
    return languages[0][0].title() if clear else None

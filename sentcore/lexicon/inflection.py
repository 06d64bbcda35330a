"""Regular English inflection, for words that have no lemma yet."""

import re

_ENDING = re.compile(r"(?<=..)(s|ed|ing|ier|iest)$")
_SHORT_SYLLABLE = re.compile(r"([^aeiou]|qu|^)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(s?qu|[^aeiouy]*)[aeiou][^aeiouwxy]")


def inflect(base: str, ending: str) -> list[str]:
    """A word's spellings with -s, -ed, -ing, -er or -est. Stress decides between two, so both are given."""
    after_consonant = base[-2:-1] not in "aeiou"
    if base.endswith("y") and after_consonant and ending != "ing":
        return [base[:-1] + ("ies" if ending == "s" else "i" + ending)]
    if ending == "s":
        if base.endswith(("s", "x", "z", "sh")):
            return [base + "es"]
        return [base + "es", base + "s"] if base.endswith(("ch", "o")) else [base + "s"]
    if ending == "ing" and base.endswith(("ie", "ee", "oe", "ye")):
        return [base[:-2] + "ying" if base.endswith("ie") else base + ending]
    if base.endswith("e"):
        return [base[:-1] + ending]
    doubled = [base + base[-1] + ending] if _SHORT_SYLLABLE.search(base) else []
    return doubled if _ONE_SYLLABLE.fullmatch(base) else [*doubled, base + ending]


def stem_guesses(form: str) -> tuple[str, list[str]]:
    """A form's ending, and the words that it might be added to; `inflect` tells which it can be."""
    if not (found := _ENDING.search(form)):
        return "", []
    ending, stem = found[1], form[: found.start()]
    if ending in ("ier", "iest"):
        return ending[1:], [stem + "y"]
    if ending == "s":
        return ending, [stem, stem[:-1], stem[:-2] + "y"]
    return ending, [stem + "e", stem, stem[:-1], stem[:-1] + ("y" if ending == "ed" else "ie")]


def regular_bases(form: str) -> list[str]:
    """The spellings, words or not, that regular inflection turns into this form."""
    ending, guesses = stem_guesses(form)
    return [guess for guess in guesses if form in inflect(guess, ending)]

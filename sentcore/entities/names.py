"""One spelling for each name, whatever its case, accents, title, possessive or company suffix."""

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

LEGAL_SUFFIXES = frozenset(
    "inc incorporated corp corporation co cos company ltd limited plc llc llp lp ag sa nv bv se spa ab asa "
    "oyj gmbh kk pty pvt pte bhd".split()
)
MALE_TITLES = frozenset("mr sir lord".split())
FEMALE_TITLES = frozenset("mrs ms miss dame lady madam".split())
# Unlike "General" or "King", these seldom open the name of anything but a person.
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | frozenset("mx dr prof professor president chairman chairwoman senator sen rep gov governor".split())
)
_SILENT = re.compile(r"['’]s\b|['’.\u0300-\u036f]")


def plain_words(name: str) -> list[str]:
    name = _SILENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    return re.findall(r"\w+\+*", name.replace("&", " and "))


def _stripped(name: str) -> str:
    words = plain_words(name)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and (words[-1] in LEGAL_SUFFIXES or words[-1] == "and"):
        words.pop()
    return " ".join(words) or " ".join(name.casefold().split())


_KNOWN = [
    line.split(" | ")
    for line in (files(__package__) / "known-names.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]
_USUAL_KEY = {_stripped(variant): _stripped(variants[0]) for variants in _KNOWN for variant in variants}
KNOWN_NAMES = {_stripped(variants[0]): variants[0] for variants in _KNOWN}  # by key


@lru_cache(maxsize=1 << 15)
def name_key(name: str) -> str:
    """What follows `name:` in an entity's id."""
    key = _stripped(name)
    return _USUAL_KEY.get(key, key)

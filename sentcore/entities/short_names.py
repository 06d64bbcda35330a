"""Joins surnames, shortened company names and acronyms to the full name that their document gives."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from sentcore.entities.names import KNOWN_NAMES, LEGAL_SUFFIXES, plain_words
from sentcore.entities.references import Reference

# "Norvane" is short for "Norvane Holdings", but not for "Norvane Watch".
_TRADES = frozenset(
    "group holdings holding industries international bank bancorp airlines airways motors motor systems "
    "technologies technology partners capital financial resources energy petroleum oil mining foods "
    "pharmaceuticals communications electronics enterprises stores brothers and sons trust labs".split()
)
_MINOR = frozenset("of the and for on in de".split())
_GENERATIONS = ("jr", "sr", "ii", "iii")


@dataclass
class _Name:
    key: str
    references: list[Reference] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.words = self.key.removeprefix("name:").split()

    def settle(self) -> None:
        kinds = Counter(r.kind for r in self.references)
        self.kind = max(kinds, key=lambda kind: (kind != "filler", kind != "name", kinds[kind]))
        endings = {
            r.text.rpartition(" ")[2].lower().replace(".", "") for r in self.references if " " in r.text
        }
        self.incorporated = not endings.isdisjoint(LEGAL_SUFFIXES)
        if self.incorporated and self.kind != "filler":
            self.kind = "organization"
        # A headline may use the short name before the story gives the full one.
        self.introduced = next((r.first for r in self.references if r.sentence), self.references[0].first)


def join_names(found: list[Reference]) -> None:
    """Gives all the mentions of one name the same key, type and spelling."""
    names: dict[str, _Name] = {}
    for reference in found:
        if reference.key and reference.is_name:
            if reference.key not in names:
                names[reference.key] = _Name(reference.key)
            names[reference.key].references.append(reference)
    for name in names.values():
        name.settle()
    fuller = _fuller_names(names, found) if len(names) > 1 else {}
    for name in names.values():
        full = name
        while full.key in fuller:
            full = fuller[full.key]
        spelling = KNOWN_NAMES.get(full.key.removeprefix("name:")) or max(
            (r.text for r in full.references), key=lambda text: (not text.isupper(), len(text))
        )
        for reference in name.references:
            reference.key, reference.kind, reference.name = full.key, full.kind, spelling


def _fuller_names(names: dict[str, _Name], found: list[Reference]) -> dict[str, _Name]:
    """By key: the one longer name that it stands for. A name that could stand for two is left alone."""
    candidates: dict[str, dict[str, _Name]] = defaultdict(dict)
    for full in names.values():
        if len(full.words) > 1 and full.kind != "filler":
            for words in _short_forms(full):
                short = names.get(f"name:{words}")
                if short and short is not full and _may_shorten(short, full):
                    candidates[short.key][full.key] = full
            for letters in _acronyms(full):
                short = names.get(f"name:{letters}")
                if short and all(r.text.replace(" and ", "").isupper() for r in short.references):
                    candidates[short.key][full.key] = full
    for left, right in pairwise(found):
        if _is_given_in_brackets(left, right):
            candidates[str(right.key)] = {str(left.key): names[str(left.key)]}
    fuller = {}
    for key, fulls in candidates.items():
        # "Ana Reis" and "Ana Luisa Reis" are one candidate for "Reis".
        longest = [full for full in fulls.values() if fulls.keys().isdisjoint(candidates.get(full.key, ()))]
        if len(longest) == 1 and key.removeprefix("name:") not in KNOWN_NAMES:
            fuller[key] = longest[0]
    return fuller


def _short_forms(full: _Name) -> set[str]:
    words = full.words
    if full.kind == "person":
        words = [word for word in words if word not in _GENERATIONS] or words
        endings = {" ".join(words[cut:]) for cut in range(len(words))}
        return endings | {words[0], f"{words[0]} {words[-1]}"}
    cuts = range(1, len(words))
    return {" ".join(words[:cut]) for cut in cuts if full.incorporated or _TRADES.issuperset(words[cut:])}


def _may_shorten(short: _Name, full: _Name) -> bool:
    if short.incorporated or len(short.words) >= len(full.words):
        return False
    if full.kind == "person":
        return short.kind != "place" or short.words[-1] == full.words[-1]
    in_headline_only = short.references[-1].sentence == 0
    return short.kind != "place" and (in_headline_only or full.references[0].first < short.introduced)


def _acronyms(full: _Name) -> set[str]:
    if full.kind == "person":
        return set()
    spellings = [full.words, *(plain_words(text) for text in {r.text for r in full.references})]
    initials = {"".join(w[0] for w in words if w not in skip) for words in spellings for skip in (_MINOR, ())}
    initials.add("".join(" and " if word == "and" else word[0] for word in full.words))  # "AT&T"
    return {letters for letters in initials if len(letters) > 1}


def _is_given_in_brackets(left: Reference, right: Reference) -> bool:
    """As in "Norvane Power Corp (Norpco)", or a ticker."""
    if right.before not in ("(", "<") or right.first != left.last + 1 or not (left.is_name and right.is_name):
        return False
    short, full = (str(r.key).removeprefix("name:") for r in (right, left))
    letters = iter(left.text.lower())
    return (
        " " not in short
        and len(short) < len(full)
        and short[0] == full[0]
        and all(c in letters for c in short)
    )

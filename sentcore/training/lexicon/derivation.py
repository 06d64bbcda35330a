"""Words that English makes by rule and WordNet mostly leaves out."""

import re
from collections.abc import Iterator
from pathlib import Path

from sentcore.corpora.sentences import lines
from sentcore.errors import UsageError
from sentcore.lexicon.inflection import inflect
from sentcore.polarity import NEG, POS
from sentcore.training.lexicon.wordnet import Entry, WordNet

DICTIONARIES = {
    f"w{kind}-insane": Path(f"/usr/share/dict/{kind}-english-insane") for kind in ("american", "british")
}
# A shorter stem with an affix too often spells another word: "ban" + "er", "hard" + "ly".
_SHORTEST_STEM = 5
# By the stem's word class and the new word's: suffixes that keep the polarity.
_SUFFIXES = {
    "ADJ": {"ADV": "ly", "NOUN": "ness ity"},
    "VERB": {"NOUN": "er ment ation", "ADJ": "able ive"},
    "NOUN": {"ADJ": "ful ish ous"},
}
# The word classes that take a prefix, and what it makes of each polarity. "Unharmful" is hardly praise.
_PREFIXES = {
    "un": (("ADJ",), {POS: NEG}),
    "non": (("ADJ",), {POS: NEG}),
    "over": (("ADJ", "VERB"), {POS: NEG, NEG: NEG}),
    "mis": (("VERB",), {POS: NEG}),
    "re": (("VERB",), {POS: POS, NEG: NEG}),
}


def dictionary() -> frozenset[str]:
    """SCOWL's spelling lists, which tell the derived words that exist."""
    for package, path in DICTIONARIES.items():
        if not path.exists():
            raise UsageError(f"no word list at {path}; install {package}")
    return frozenset(word for path in DICTIONARIES.values() for word in lines(path))


def participles(entry: Entry, wordnet: WordNet) -> list[Entry]:
    """A verb's participles as adjectives ("crippling", "crippled"), and its gerund as a noun."""
    term, word_class = entry
    if word_class != "VERB":
        return []
    irregular = wordnet.irregular.get(entry, [])
    present = [form for form in irregular if form.endswith("ing")] or inflect(term, "ing")
    past = [form for form in irregular if not form.endswith(("ing", "s"))] or inflect(term, "ed")
    past = [form for form in past if form.endswith(("n", "ne"))] or past  # "broken", not "broke"
    return [*((form, "ADJ") for form in present + past), *((form, "NOUN") for form in present)]


def affixed(entry: Entry, polarity: int) -> Iterator[tuple[Entry, int]]:
    """The words that an affix might make of a polar entry, and their polarities."""
    term, word_class = entry
    if len(term) >= _SHORTEST_STEM:
        for made_class, suffixes in _SUFFIXES.get(word_class, {}).items():
            for suffix in suffixes.split():
                yield from (((form, made_class), polarity) for form in _suffixed(term, suffix))
        for prefix, (classes, outcomes) in _PREFIXES.items():
            if word_class in classes and polarity in outcomes:
                yield (prefix + term, word_class), outcomes[polarity]
        if word_class == "NOUN" and polarity == POS:
            yield (term + "less", "ADJ"), NEG


def _suffixed(term: str, suffix: str) -> list[str]:
    if suffix == "ly":
        return [
            re.sub("(?<=[^aeioul])lely$", "ly", re.sub("icly$", "ically", re.sub("y$", "i", term) + "ly"))
        ]
    if suffix[0] in "aeio":
        return [form.removesuffix("ed") + suffix for form in inflect(term, "ed")]
    return [re.sub("(?<=[^aeiou])y$", "i", term) + suffix]

"""Words that English makes by rule and WordNet mostly leaves out."""

import re
from pathlib import Path

from sentcore.corpora.sentences import lines
from sentcore.errors import UsageError
from sentcore.lexicon.inflection import inflect
from sentcore.polarity import POS
from sentcore.training.lexicon.wordnet import Entry, WordNet

DICTIONARY = Path("/usr/share/dict/american-english-insane")
# A shorter stem with an affix too often spells another word: "ban" + "er", "hard" + "ly".
_SHORTEST_STEM = 5


def dictionary() -> frozenset[str]:
    """SCOWL's spelling list, which tells the derived words that exist."""
    if not DICTIONARY.exists():
        raise UsageError(f"no word list at {DICTIONARY}; install wamerican-insane")
    return frozenset(lines(DICTIONARY))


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


def affixed(entry: Entry, polarity: int) -> tuple[list[Entry], list[Entry]]:
    """Words with the entry's polarity, and negative ones made from a positive entry."""
    term, word_class = entry
    alike: list[Entry] = []
    if len(term) < _SHORTEST_STEM:
        return [], []
    if word_class == "ADJ":
        stem = re.sub("y$", "i", term)
        adverb = re.sub("(?<=[^aeioul])lely$", "ly", re.sub("icly$", "ically", stem + "ly"))
        alike = [(adverb, "ADV"), (stem + "ness", "NOUN")]
    elif word_class == "VERB":
        alike = [(form, "NOUN") for form in inflect(term, "er")]
        alike += [(form + "ly", "ADV") for form in inflect(term, "ing")]
    # "Unharmful" is hardly praise, so only positive words turn over.
    opposed = [entry, *alike] if polarity == POS and word_class == "ADJ" else []
    return alike, [("un" + form, c) for form, c in opposed]

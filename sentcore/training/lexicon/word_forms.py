"""Spells the lexicon out by word form, for look-ups made before a word is tagged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sentcore.corpora.sentences import lines
from sentcore.lexicon.entries import ANY_CLASS, WordForm
from sentcore.lexicon.inflection import inflect, regular_bases, stem_guesses
from sentcore.polarity import NTR, REV, SIGNS
from sentcore.training.lexicon.assemble import Verdict
from sentcore.training.lexicon.wordnet import Entry, WordNet

# Roughly what share of a word's uses has each ending.
_SHARES = {
    "NOUN": {"s": 0.25},
    "VERB": {"s": 0.1, "ed": 0.35, "ing": 0.15},
    "ADJ": {"er": 0.02, "est": 0.02},
}
# Words that look inflected, but seldom mean what their stem does.
_OWN_WORDS = frozenset((
    "bedding", "ceiling", "during", "earring", "evening", "goods", "herring", "means", "morning", "news",
    "odds", "pudding", "series", "species", "sterling", "wedding", "wicked", "need", "seed", "feed", "weed",
))  # fmt: skip


def spell_out(
    data: Path, wordnet: WordNet, verdicts: dict[Entry, Verdict], counts: Counter[str]
) -> list[WordForm]:
    tagged = _tagged(data)
    readings = _readings(wordnet, verdicts, counts)
    rows = []
    for form, weights in sorted(readings.items()):
        by_class: dict[str, float] = defaultdict(float, tagged.get(form, {}))
        for (_, word_class), weight in weights.items():
            by_class[word_class] += 3 * weight / sum(weights.values())
        by_class.pop(ANY_CLASS, None)
        usual = max(by_class, key=by_class.__getitem__, default=ANY_CLASS)
        entry = max(weights, key=lambda e: (e[1] == usual, e[1] == ANY_CLASS, weights[e]))
        valence = _valence(verdicts.get(entry)) if entry[1] in (usual, ANY_CLASS) else NTR
        row = WordForm(
            form,
            "" if valence == NTR else SIGNS[valence],
            usual if len(by_class) > 1 and (counts[form] or (form, usual) in verdicts) else "",
            _base(form, weights),
        )
        if any(row[1:]):
            rows.append(row)
    return rows


def dictionary(wordnet: WordNet) -> dict[str, dict[str, Any]]:
    """WordNet's nouns, verbs and comparatives, as `Lemmatizer` reads them."""
    found = {}
    for word_class in ("NOUN", "VERB"):
        bases = sorted(term for term, own in wordnet.entries if own == word_class and term.isalpha())
        irregular = defaultdict(list)
        for base in bases:
            for form in wordnet.irregular.get((base, word_class), ()):
                irregular[form].append(base)
        found[word_class] = {"bases": " ".join(bases), "irregular": irregular}
    in_y = sorted(term for term, own in wordnet.entries if own == "ADJ" and term.endswith("y"))
    graded = {
        form: [base]
        for base in in_y
        for form in wordnet.irregular.get((base, "ADJ"), ())
        if form.endswith(("ier", "iest"))
    }
    return found | {word_class: {"bases": "", "irregular": graded} for word_class in ("ADJ", "ADV")}


def _valence(verdict: Verdict | None) -> int:
    if verdict is None or not verdict.clear:
        return NTR
    return REV if verdict.reverser and verdict.polarity == NTR else verdict.polarity


def _tagged(data: Path) -> dict[str, Counter[str]]:
    """By form: how often the English Web Treebank's training text has it in each word class."""
    tagged: dict[str, Counter[str]] = defaultdict(Counter)
    for line in lines(next((data / "ud-ewt").glob("en_ewt-ud-train.conllu*"))):
        if (word := re.match(r"\d+\t([^\t]+)\t[^\t]+\t(\w+)", line)) and word[2] != "PROPN":
            tagged[word[1].lower()][word[2]] += 1
    return tagged


def _readings(
    wordnet: WordNet, verdicts: dict[Entry, Verdict], counts: Counter[str]
) -> dict[str, dict[Entry, float]]:
    """By form: the entries that it may belong to, and how common each is."""
    uses = {entry: sum(c) + 0.3 * len(c) for entry, c in zip(wordnet.entries, wordnet.counts, strict=True)}
    readings: dict[str, dict[Entry, float]] = defaultdict(dict)
    for entry, verdict in verdicts.items():
        if " " not in entry[0]:
            weight = uses.get(entry, 0.01 if verdict.source == "derived" else 1.0)
            readings[entry[0]][entry] = weight
            for form, share in _inflections(entry, wordnet, counts) if verdict.source != "derived" else ():
                if form not in _OWN_WORDS and " " not in form:
                    readings[form].setdefault(entry, share * weight)
    return readings


def _inflections(entry: Entry, wordnet: WordNet, counts: Counter[str]) -> Iterator[tuple[str, float]]:
    term, word_class = entry
    yield from ((form, 0.3) for form in wordnet.irregular.get(entry, []))
    for ending, share in _SHARES.get(word_class, {}).items():
        # Few adjectives take -er and -est, so only those seen with -est do.
        if word_class != "ADJ" or any(counts[form] for form in inflect(term, "est")):
            yield from ((form, share) for form in inflect(term, ending))


def _base(form: str, weights: dict[Entry, float]) -> str:
    """The word that a form inflects, unless the regular rules find it."""
    ending, _ = stem_guesses(form)
    term, _ = max(weights, key=weights.__getitem__)
    if form in _OWN_WORDS:
        return form
    if term != form:
        return "" if term in regular_bases(form) else term
    # "Carrier" only looks like a comparative.
    return form if ending in ("er", "est") and all(e[0] == form for e in weights) else ""

"""Reads WordNet 3.0's database files (Debian's `wordnet-base`)."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sentcore.corpora.sentences import lines
from sentcore.errors import UsageError
from sentcore.lexicon.entries import ANY_CLASS
from sentcore.lexicon.inflection import inflect, stem_guesses
from sentcore.lexicon.terms import spelling

FILES = {"ADJ": "adj", "ADV": "adv", "NOUN": "noun", "VERB": "verb"}
CLASS_OF = {"a": "ADJ", "s": "ADJ", "r": "ADV", "n": "NOUN", "v": "VERB"}

Entry = tuple[str, str]  # a term and its word class


class Synset(NamedTuple):
    terms: list[str]  # without names, which the lexicon leaves neutral
    topic: str  # the lexicographer's file
    definition: str
    pointers: list[tuple[str, int]]  # WordNet's symbol, and the synset that it points to


@dataclass(frozen=True)
class WordNet:
    synsets: list[Synset]
    entries: list[Entry]
    senses: list[list[int]]  # by entry: its synsets, the commonest first
    counts: list[list[int]]  # by entry and sense: how often SemCor has it
    links: list[tuple[str, Entry, Entry]]  # pointers between single words, such as antonyms
    irregular: dict[Entry, list[str]]  # an entry's irregular inflections


def with_words(wordnet: WordNet, words: Iterable[str]) -> WordNet:
    """Adds the words that WordNet has in no form, such as slang, with no word class and a blank sense."""
    known = {term for term, _ in wordnet.entries}.union(*wordnet.irregular.values())
    adjectives = [term for term, word_class in wordnet.entries if word_class == "ADJ"]
    known.update(form for term in adjectives for ending in ("er", "est") for form in inflect(term, ending))
    new = sorted({w for w in words if len(w) > 3 and w not in known and known.isdisjoint(stem_guesses(w)[1])})
    return replace(
        wordnet,
        synsets=[*wordnet.synsets, Synset([], "99", "", [])],
        entries=[*wordnet.entries, *((word, ANY_CLASS) for word in new)],
        senses=wordnet.senses + [[len(wordnet.synsets)]] * len(new),
        counts=wordnet.counts + [[0]] * len(new),
    )


def read() -> WordNet:
    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (folder / "data.noun").exists():
        raise UsageError(f"no WordNet in {folder}; install wordnet-base, or set WNSEARCHDIR")
    place, synsets, links = _synsets(folder)
    tagged: dict[tuple[str, str, int], int] = {}
    for key, number, count in map(str.split, lines(folder / "cntlist.rev")):
        lemma, kind = key.split("%")
        tagged[lemma, CLASS_OF["nvars"[int(kind[0]) - 1]], int(number) - 1] = int(count)
    found: dict[Entry, dict[int, int]] = defaultdict(dict)
    irregular = defaultdict(list)
    for word_class, name in FILES.items():
        for fields in _records(folder / f"index.{name}"):
            term = _term(fields[0])
            for rank, offset in enumerate(fields[-int(fields[2]) :]):
                if term in synsets[synset := place[word_class, offset]].terms and len(term) > 1:
                    found[term, word_class][synset] = tagged.get((fields[0], word_class, rank), 0)
        for form, *bases in map(str.split, lines(folder / f"{name}.exc")):
            for base in bases:
                irregular[_term(base), word_class].append(_term(form))
    senses, counts = [list(s) for s in found.values()], [list(s.values()) for s in found.values()]
    return WordNet(synsets, list(found), senses, counts, links, dict(irregular))


def _term(lemma: str) -> str:
    return spelling(re.sub(r"\(\w+\)$", "", lemma).replace("_", " "))


def _records(path: Path) -> list[list[str]]:
    return [line.split() for line in lines(path) if not line.startswith(" ")]


def _synsets(folder: Path) -> tuple[dict[Entry, int], list[Synset], list[tuple[str, Entry, Entry]]]:
    records = [fields for name in FILES.values() for fields in _records(folder / f"data.{name}")]
    place = {(CLASS_OF[fields[2]], fields[0]): i for i, fields in enumerate(records)}
    lemmas = [fields[4 : 4 + 2 * int(fields[3], 16) : 2] for fields in records]
    terms = [list(map(_term, row)) for row in lemmas]
    synsets, links = [], []
    for i, fields in enumerate(records):
        at, pointers = 5 + 2 * len(lemmas[i]), []
        for k in range(at, at + 4 * int(fields[at - 1]), 4):
            symbol, offset, kind, ends = fields[k : k + 4]
            pointers.append((symbol, other := place[CLASS_OF[kind], offset]))
            if ends != "0000":
                source, target = terms[i][int(ends[:2], 16) - 1], terms[other][int(ends[2:], 16) - 1]
                links.append((symbol, (source, CLASS_OF[fields[2]]), (target, CLASS_OF[kind])))
        definition = " ".join(fields[fields.index("|") + 1 :]).split('"')[0].lower()
        common = [
            t for t, lemma in zip(terms[i], lemmas[i], strict=True) if re.fullmatch("[a-z_'()-]+", lemma)
        ]
        synsets.append(Synset(common, fields[1], definition, pointers))
    return place, synsets, links

"""Turns the public word lists into training labels for WordNet's entries."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sentcore.corpora.sentences import lines
from sentcore.document import Flags, Floats, Ints
from sentcore.lexicon.entries import ANY_CLASS
from sentcore.lexicon.terms import spelling
from sentcore.polarity import NEG, NTR, POS
from sentcore.training.lexicon import written
from sentcore.training.lexicon.wordnet import CLASS_OF, FILES, Entry, WordNet

UNLABELLED = -1
# A word this common would be in some list if it were polar.
COMMON = 6
# One in so many of the rare words that no list has stands for them all as neutral.
RARE_SAMPLE = 5


class Labels(NamedTuple):
    """Every array is by entry."""

    polarity: Ints  # or UNLABELLED
    listed: Flags  # whether people gave the polarity, in Hu and Liu's list or VADER's
    reverser: Ints  # 1, 0 or UNLABELLED
    weak: Floats  # by entry and source: automatic or indirect ratings, which are only taught as side tasks


def own_labels(wordnet: WordNet) -> dict[Entry, written.Label]:
    """The content words written for this project, spelt out by word class."""
    labels, known = written.read("content-words.txt"), set(wordnet.entries)
    spelt: dict[Entry, written.Label] = {}
    for (term, word_class), label in labels.items():
        if word_class == ANY_CLASS:
            spelt |= {(term, c): label for c in [c for c in FILES if (term, c) in known] or [ANY_CLASS]}
    return spelt | {entry: label for entry, label in labels.items() if entry[1] != ANY_CLASS}


def collect(data: Path, wordnet: WordNet, counts: Counter[str]) -> Labels:
    rated, own = ratings(data), own_labels(wordnet)
    senti, effects, shifters = _sentiwordnet(data), _effects(data), _shifters(data)
    polar_terms = rated.keys() | {term for (term, _), label in own.items() if label.polarity != NTR}
    polarity, reverser = np.full((2, len(wordnet.entries)), UNLABELLED)
    listed, weak = np.zeros(len(polarity), dtype=np.bool_), np.zeros((len(polarity), 3), dtype=np.float32)
    for i, entry in enumerate(wordnet.entries):
        term, scores = entry[0], senti.get(entry, [])
        size = len(wordnet.senses[i])
        weak[i] = sum(scores) / size, sum(map(abs, scores)) / size, effects.get(entry, 0.0)
        if entry in own:
            polarity[i] = own[entry].polarity
        elif abs(rated.get(term, 0)) >= 0.7:
            polarity[i], listed[i] = POS if rated[term] > 0 else NEG, True
        elif term not in rated and abs(weak[i, 2]) < 0.5:
            common = counts[term] >= COMMON and weak[i, 1] < 0.3
            rare = not scores and i % RARE_SAMPLE == 0
            if common or (rare and polar_terms.isdisjoint(_kin(wordnet, i))):
                polarity[i] = NTR
        reverser[i] = 1 if entry in own and own[entry].reverser else shifters.get(entry, UNLABELLED)
    return Labels(polarity, listed, reverser, weak)


def _kin(wordnet: WordNet, entry: int) -> Iterator[str]:
    """An entry's last word, and the terms of its first sense and of the three senses above that."""
    yield wordnet.entries[entry][0].split()[-1]
    level = wordnet.senses[entry][:1]
    for _ in range(4):
        yield from (wordnet.synsets[at].terms[0] for at in level if wordnet.synsets[at].terms)
        level = [to for at in level for symbol, to in wordnet.synsets[at].pointers if symbol == "@"]


def ratings(data: Path) -> dict[str, float]:
    """VADER's mean ratings, moved one point by Hu and Liu's lists."""
    rated: dict[str, float] = defaultdict(float)
    for term, rating, *_ in (line.split("\t") for line in lines(data / "vader" / "vader_lexicon.txt")):
        rated[spelling(term)] = float(rating)
    for name, sign in (("positive", 1), ("negative", -1)):
        for line in lines(data / "huliu-lexicon" / "opinion_lexicon" / f"{name}-words.txt", "latin-1"):
            if line and not line.startswith(";"):
                rated[spelling(line)] += sign
    return dict(rated)


def _sentiwordnet(data: Path) -> dict[Entry, list[float]]:
    scores = defaultdict(list)
    for line in lines(data / "sentiwordnet-derived" / "SentiWordNet.tsv")[1:]:
        term, _, score, kind = line.split("\t")
        scores[spelling(term.replace("_", " ")), CLASS_OF[kind]].append(float(score))
    return scores


def _effects(data: Path) -> dict[Entry, float]:
    """What a verb does to its object, from -1 to 1."""
    found = defaultdict(list)
    for line in lines(data / "effectwordnet" / "goldStandard.tff"):
        _, effect, terms, *_ = line.split("\t")
        for term in terms.split(","):
            found[spelling(term.replace("_", " "))].append({"+": 1.0, "-": -1.0}.get(effect[0], 0.0))
    for row in csv.DictReader(lines(data / "connotation-frames" / "full_frame_info.txt"), delimiter="\t"):
        found[row["verb"]].append(float(row["effect(t)"]))
    return {(term, "VERB"): sum(values) / len(values) for term, values in found.items()}


def _shifters(data: Path) -> dict[Entry, int]:
    folder = data / "shifters"
    rows = [
        ["verb", *row] for row in csv.reader(lines(folder / "shifters.english.verb.sense.lemmas_only.csv"))
    ]
    rows += csv.reader(lines(folder / "shifters.english.all.lemma.csv"))
    return {(spelling(row[1].replace("_", " ")), row[0].upper()): int(row[2] == "SHIFTER") for row in rows}

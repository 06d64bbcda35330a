"""Turns the classifier's judgements into the lexicon's entries."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sentcore.document import Floats, Ints
from sentcore.lexicon.entries import ANY_CLASS
from sentcore.polarity import NEG, NTR, POS
from sentcore.training.lexicon import derivation, written
from sentcore.training.lexicon.classifier import Learned
from sentcore.training.lexicon.labels import COMMON, Labels, own_labels
from sentcore.training.lexicon.wordnet import Entry, WordNet

# The least probabilities, set where held-out precision passes 85%.
POLAR, REVERSER = 0.5, 0.8
# How sure a word must be to have a valence, and a neutral phrase to overrule its words.
CLEAR = 0.7
# A phrase needs one word that the corpora have less often than this.
EVERYDAY = 250
# A sense rated this high is polar, and one rated under half of it is neutral.
POLAR_SENSE = 0.35

# WordNet's files of animals, artifacts, body parts, food, places, objects, plants and substances. Only here
# is a neutral phrase trusted to silence its words ("killer whale", "alarm clock").
_CONCRETE = frozenset(("05", "06", "08", "13", "15", "17", "20", "27"))

_TAGS = {
    frozenset((POS, NTR)): "POSNTR",
    frozenset((NEG, NTR)): "NEGNTR",
    frozenset((POS, NEG)): "POSNEG",
    frozenset((POS, NTR, NEG)): "ANY",
}
_SENSES = {tag: senses for senses, tag in _TAGS.items()}


class Verdict(NamedTuple):
    polarity: int
    reverser: bool
    ambiguity: str
    clear: bool  # whether the encoder may rely on it
    source: str  # learned, derived or written


def polarities(probabilities: Floats) -> Ints:
    sign = np.where(probabilities[:, POS] > probabilities[:, NEG], POS, NEG)
    return np.where(probabilities[:, [POS, NEG]].max(axis=1) >= POLAR, sign, NTR)


def judge(wordnet: WordNet, labels: Labels, learned: Learned, counts: Counter[str]) -> dict[Entry, Verdict]:
    """A verdict on every word, on the phrases that have a sure one, and on words derived from polar ones."""
    verdicts = dict(_learned(wordnet, learned))
    for entry, listed in zip(wordnet.entries, labels.listed, strict=True):
        # A common word that no list has is at most a connotation.
        if counts[entry[0]] >= COMMON and not listed and entry in verdicts:
            verdicts[entry] = verdicts[entry]._replace(clear=False)
    # "To do" and "fall in" are seldom the phrases that WordNet means.
    verdicts = {
        e: v
        for e, v in verdicts.items()
        if " " not in e[0] or min(map(counts.__getitem__, e[0].split())) < EVERYDAY
    }
    for entry, label in (own_labels(wordnet) | written.read("function-words.txt")).items():
        senses = set(_SENSES.get(verdicts[entry].ambiguity, ())) if entry in verdicts else set()
        senses |= {label.polarity, NTR} if label.leaning else {label.polarity}
        tag = _TAGS.get(frozenset(senses), "NONE")
        verdicts[entry] = Verdict(label.polarity, label.reverser, tag, not label.leaning, "written")
    general = {term for (term, c), v in verdicts.items() if c == ANY_CLASS and v.source == "written"}
    verdicts = {e: v for e, v in verdicts.items() if v.source == "written" or e[0] not in general}
    return _derived(verdicts, wordnet) | verdicts


def telling(verdicts: dict[Entry, Verdict]) -> dict[Entry, Verdict]:
    """The entries without which some word would get other priors. An unknown word is plainly neutral."""
    marked = {term for (term, _), v in verdicts.items() if v.polarity != NTR or v.reverser}
    return {
        (term, word_class): v
        for (term, word_class), v in verdicts.items()
        if v.ambiguity != "NONE" or term in marked or not marked.isdisjoint(term.split())
    }


def _learned(wordnet: WordNet, learned: Learned) -> Iterator[tuple[Entry, Verdict]]:
    polarity = polarities(learned.final.polarity)
    clear = learned.final.polarity[np.arange(len(polarity)), polarity] >= CLEAR
    strongest = learned.sense_ratings.max(axis=1)
    sense = np.where(
        strongest >= POLAR_SENSE, np.array([POS, NEG])[learned.sense_ratings.argmax(axis=1)], NTR
    )
    unsure = (strongest < POLAR_SENSE) & (strongest >= POLAR_SENSE / 2)
    for i, entry in enumerate(wordnet.entries):
        concrete = wordnet.synsets[wordnet.senses[i][0]].topic in _CONCRETE
        if " " in entry[0] and polarity[i] == NTR and not (clear[i] and concrete):
            continue
        others = [sense[s] for s in wordnet.senses[i] if not unsure[s]] if len(wordnet.senses[i]) > 1 else []
        tag = _TAGS.get(frozenset((polarity[i], *others)), "NONE")
        reverser = bool(learned.final.reverser[i] >= REVERSER)
        yield (
            entry,
            Verdict(int(polarity[i]), reverser, tag, bool(clear[i] and polarity[i] != NTR), "learned"),
        )


def _derived(verdicts: dict[Entry, Verdict], wordnet: WordNet) -> dict[Entry, Verdict]:
    """Two rounds, since a derived word derives others: "annoy", "annoying", "annoyingly"."""
    attested = derivation.dictionary()
    unlisted = attested - {term for term, _ in verdicts}
    stems = {e: v for e, v in verdicts.items() if e[0].isalpha() and (v.polarity != NTR or v.reverser)}
    derived: dict[Entry, Verdict] = {}
    for _ in range(2):
        made: dict[Entry, Verdict] = {}
        for entry, verdict in stems.items():
            same = verdict._replace(source="derived")
            made |= {e: same for e in derivation.participles(entry, wordnet) if e[0] in attested}
            if verdict.polarity != NTR:
                for new, polarity in derivation.affixed(entry, verdict.polarity):
                    if new[0] in unlisted:
                        tag = verdict.ambiguity if polarity == verdict.polarity else "NONE"
                        made[new] = Verdict(polarity, False, tag, verdict.clear, "derived")
        stems = {e: v for e, v in made.items() if e not in verdicts and e not in derived}
        derived |= stems
    return derived

"""What the classifier sees of an entry: its senses, its spelling, and its neighbours in WordNet."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from sentcore.document import Floats
from sentcore.lexicon.entries import ANY_CLASS
from sentcore.lexicon.inflection import stem_guesses
from sentcore.training.lexicon.vectors import word_vectors
from sentcore.training.lexicon.wordnet import FILES, WordNet

_NEGATORS = frozenset(("not", "no", "without", "lacking", "lack", "absence", "devoid", "never", "free"))
_OPPOSITE = re.compile(r"(?:un|in|im|il|ir|dis|non ?|anti ?|mis)(.{4,})|(.{3,})less(?:ly|ness)?")
_SUFFIX = re.compile(r"(ly|ness|ity|er|ment|ion|ful|ous|ive|able|ish|y|ist|ism|al|ed|ing|s)$")
_ALIKE = {"&": "similar", "^": "similar", "$": "similar", "@": "broader", "~": "narrower", "+": "derived"}

type Matrix = sparse.csr_matrix


class Features(NamedTuple):
    sense_weights: Matrix  # by entry and synset; rows sum to one
    senses: Matrix  # by synset: its definition's words, and the synsets near it
    spellings: Matrix  # by entry
    vectors: Floats  # by entry: its own vector, then that of its definitions
    neighbours: list[Matrix]  # for each kind of neighbour, by entry and entry; rows sum to one or nothing
    traits: Floats  # by entry: word class, number of senses and the like


def extract(wordnet: WordNet, cache: Path) -> Features:
    weights = _matrix(
        (
            (i, synset, (count + 1) ** 0.7 / (rank + 1))
            for i, (senses, counts) in enumerate(zip(wordnet.senses, wordnet.counts, strict=True))
            for rank, (synset, count) in enumerate(zip(senses, counts, strict=True))
        ),
        (len(wordnet.entries), len(wordnet.synsets)),
    )
    vocabulary = sorted({word for term, _ in wordnet.entries for word in term.split()})
    known = set(vocabulary)
    definitions = [_definition_words(synset.definition, known) for synset in wordnet.synsets]
    terms = [term for term, _ in wordnet.entries]
    in_vocabulary = TfidfVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float32)
    plain = in_vocabulary.fit_transform(definitions)
    negated = in_vocabulary.transform([[w[1:] for w in words if w[0] == "~"] for words in definitions])
    parts = in_vocabulary.transform([term.split() for term in terms])
    vectors = word_vectors(vocabulary, cache)
    vectors -= vectors.mean(axis=0)
    # By word and entry: the entries that a word of a definition or a phrase may be.
    place = {word: i for i, word in enumerate(vocabulary)}
    readings = _matrix(((place[t], i, 1.0) for i, t in enumerate(terms) if t in place), parts.shape[::-1])
    by_word = [weights @ plain @ readings, weights @ negated @ readings, parts @ readings]
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), min_df=3, dtype=np.float32)
    identity = sparse.identity(len(terms), dtype=np.float32)
    return Features(
        weights,
        _sense_features(wordnet, definitions),
        sparse.hstack([0.6 * letters.fit_transform(terms), 0.6 * parts, 0.6 * identity], format="csr"),
        np.hstack([normalize(parts @ vectors), normalize(weights @ (plain @ vectors))]),
        [
            _without_self(m)
            for m in (*by_word, *_sense_neighbours(wordnet, weights), *_word_neighbours(wordnet))
        ],
        _traits(wordnet),
    )


def _matrix(cells: Iterable[tuple[int, int, float]], shape: tuple[int, int]) -> Matrix:
    rows, columns, values = zip(*cells, strict=True)
    return normalize(sparse.csr_matrix((values, (rows, columns)), shape=shape, dtype=np.float32), "l1")


def _without_self(matrix: Matrix) -> Matrix:
    return normalize(matrix - sparse.diags(matrix.diagonal()), "l1")


def _definition_words(definition: str, known: set[str]) -> list[str]:
    """Stems, with ~ before those that follow a negator in their clause."""
    words = []
    for clause in re.split(r"[;,()]", definition):
        mark = ""
        for word in re.findall(r"[a-z]+", clause):
            stem = word if word in known else next((s for s in stem_guesses(word)[1] if s in known), word)
            words.append(mark + stem)
            mark = "~" if word in _NEGATORS else mark
    return words


def _sense_features(wordnet: WordNet, definitions: list[list[str]]) -> Matrix:
    near = []
    for i, synset in enumerate(wordnet.synsets):
        places = [i, i, *(to for symbol, to in synset.pointers if symbol in "&^$@+\\=")]
        above = [to for symbol, to in synset.pointers if symbol == "@"]
        for _ in range(3):
            above = [to for at in above for symbol, to in wordnet.synsets[at].pointers if symbol == "@"]
            places += above
        near.append([f"topic {synset.topic}", *map(str, places)])
    opened = [[*words, *(f"^{word}" for word in words[:2])] for words in definitions]
    blocks = (opened, near, [synset.terms for synset in wordnet.synsets])
    vectorizer = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True, dtype=np.float32)
    return sparse.hstack([vectorizer.fit_transform(block) for block in blocks], format="csr")


def _sense_neighbours(wordnet: WordNet, weights: Matrix) -> list[Matrix]:
    """Synonyms, and the words of similar, broader, narrower and derived senses."""
    members = normalize(weights.T.tocsr(), "l1")
    pointers = defaultdict(list)
    for i, synset in enumerate(wordnet.synsets):
        for symbol, to in synset.pointers:
            if symbol in _ALIKE:
                pointers[_ALIKE[symbol]].append((i, to, 1.0))
    shape = (len(wordnet.synsets),) * 2
    return [weights @ members, *(weights @ _matrix(cells, shape) @ members for cells in pointers.values())]


def _word_neighbours(wordnet: WordNet) -> list[Matrix]:
    """Antonyms, derivations, the word without its negative affix, and without its suffix."""
    place = {entry: i for i, entry in enumerate(wordnet.entries)}
    kinds: dict[str, list[tuple[int, int, float]]] = defaultdict(list)

    def join(kind: str, i: int, others: Iterable[tuple[str, str]]) -> None:
        for j in (place[other] for other in others if other in place):
            kinds[kind] += [(i, j, 1.0), (j, i, 1.0)]

    for symbol, source, target in wordnet.links:
        if symbol in "!+\\<" and source in place:
            join("antonym" if symbol == "!" else "derivation", place[source], [target])
    for i, (term, _) in enumerate(wordnet.entries):
        if opposite := _OPPOSITE.fullmatch(term):
            join("affix", i, [(opposite[1] or opposite[2], c) for c in FILES])
        if len(stem := _SUFFIX.sub("", term)) > 3 and stem != term:
            stems = (stem, stem + "e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem))
            join("suffix", i, [(s, c) for s in dict.fromkeys(stems) for c in FILES])
    return [_matrix(cells, (len(place),) * 2) for cells in kinds.values()]


def _traits(wordnet: WordNet) -> Floats:
    return np.array(
        [
            (
                [*FILES, ANY_CLASS].index(word_class),
                term.count(" "),
                bool(_OPPOSITE.fullmatch(term)),
                int(wordnet.synsets[senses[0]].topic),
            )
            for (term, word_class), senses in zip(wordnet.entries, wordnet.senses, strict=True)
        ],
        dtype=np.float32,
    )

"""The text that the teachers label."""

import random
import re
from pathlib import Path

from sentcore.corpora import catalog, documents, treebanks
from sentcore.corpora.example import detokenize, fingerprint
from sentcore.segmenting import segment
from sentcore.segmenting.markup import clean
from sentcore.training.splices import splice
from sentcore.training.teacher_labels import SENTIMENT, keys

# Labelled texts gain the labels that their set lacks, such as their other nouns'. These sets give a sample.
LABELLED_QUOTAS = {"sst": 5000, "pros-cons": 10000, "dong": 3500}
# Sets of one kind, and how many sentences are spliced from them. A change to one draws all later ones anew.
SPLICE_QUOTAS = (
    ("dynasent-1 dynasent-1 dynasent-2 restaurants opener", 20000), ("laptops huliu", 7000),
    ("mams restaurants", 4000), ("tweeteval tweeteval vader-tweets", 5000), ("nyt newsmtsc-rw", 11000),
    ("sentfin", 7000), ("dynasent-1", 20000), ("laptops", 14000), ("restaurants", 10000),
    ("sentfin", 12000), ("newsmtsc-rw", 5000), ("written", 14000),
)  # fmt: skip
NAMELESS_PERCENT = 15
_INNER_CAPITAL = re.compile(r" [@#]?[A-Z]\w")


def _sentences(texts: list[str]) -> list[str]:
    words = segment(texts)
    first, last = words.sentence_bounds[:-1], words.sentence_bounds[1:]
    fitting = (last - first > 2) & (last - first < 45)
    places = zip(
        words.document[fitting], words.start[first[fitting]], words.end[last[fitting] - 1], strict=True
    )
    return [texts[document][start:end] for document, start, end in places]


def _unlabelled(data: Path) -> list[tuple[list[str], int]]:
    """Each source's sentences, and how many of them the teacher labels."""
    rng = random.Random(0)
    sources = [
        ([detokenize(s.forms)[0] for s in treebanks.tweets_with_names(data)], 11000),
        ([s.text for s in treebanks.ewt(data, "train")], 10000),
        (_sentences(documents.abc_news(data)), 13000),
        (_sentences(documents.wikinews(data)), 5000),
        (_sentences([row["DOCUMENT"] for row in documents.persent(data, "dev")]), 7000),
        (_sentences(documents.imdb(data)[:4000]), 18000),
    ]
    for names, quota in SPLICE_QUOTAS:
        texts = [example.text for name in names.split() for example in catalog.load(data, name, "train")]
        sources.append((splice(texts, quota, rng), quota))
    return sources


def unlabelled_texts(data: Path) -> list[str]:
    """The sentences that have no label but the teachers'.

    Those in the cache come first, so that a small change to the segmenter does not draw them all anew.
    """
    known, drawn = SENTIMENT.known(), []
    for source, quota in _unlabelled(data):
        plain = (" ".join(clean(text).text.split()) for text in source)
        texts = [text for text in plain if not catalog.is_reserved(data, text)]
        by_key = dict(zip(keys(segment(texts)), texts, strict=True))
        drawn += [by_key[key] for key in sorted(by_key, key=lambda key: (key not in known, key))[:quota]]
    return list(dict.fromkeys(drawn))


def texts_to_label(data: Path) -> list[str]:
    rng, texts = random.Random(0), unlabelled_texts(data)
    for name in catalog.READERS:
        pool = catalog.load(data, name, "train")
        texts += [example.text for example in rng.sample(pool, LABELLED_QUOTAS.get(name, len(pool)))]
    return texts


def texts_to_name(texts: list[str]) -> list[str]:
    """Those that may well hold a name, and a sample of the rest."""
    return [
        text for text in texts if _INNER_CAPITAL.search(text) or fingerprint(text) % 100 < NAMELESS_PERCENT
    ]

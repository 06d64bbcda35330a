"""The text that the teachers label."""

import random
import re
from pathlib import Path
from typing import NamedTuple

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
    ("laptops written-aspects written-aspects", 16000), ("laptops written-aspects huliu", 8000),
)  # fmt: skip
# The teacher of reviews reads these, and what is spliced from them alone.
REVIEW_SETS = frozenset("laptops restaurants mams huliu opener pros-cons written-aspects".split())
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


class Source(NamedTuple):
    texts: list[str]
    quota: int  # how many of them the teachers label
    is_review: bool = False


class Drawn(NamedTuple):
    others: list[str]
    reviews: list[str]


def _unlabelled(data: Path) -> list[Source]:
    rng = random.Random(0)
    sources = [
        Source([detokenize(s.forms)[0] for s in treebanks.tweets_with_names(data)], 11000),
        Source([s.text for s in treebanks.ewt(data, "train")], 10000),
        Source(_sentences(documents.abc_news(data)), 13000),
        Source(_sentences(documents.wikinews(data)), 5000),
        Source(_sentences([row["DOCUMENT"] for row in documents.persent(data, "dev")]), 7000),
        Source(_sentences(documents.imdb(data)[:4000]), 18000),
    ]
    for names, quota in SPLICE_QUOTAS:
        texts = [example.text for name in names.split() for example in catalog.load(data, name, "train")]
        sources.append(Source(splice(texts, quota, rng), quota, REVIEW_SETS.issuperset(names.split())))
    return sources


def unlabelled_texts(data: Path) -> Drawn:
    """The sentences that have no label but the teachers'.

    Those in the cache come first, so that a small change to the segmenter does not draw them all anew.
    """
    known, drawn = SENTIMENT.known(), Drawn([], [])
    for source, quota, is_review in _unlabelled(data):
        plain = (" ".join(clean(text).text.split()) for text in source)
        texts = [text for text in plain if not catalog.is_reserved(data, text)]
        by_key = dict(zip(keys(segment(texts)), texts, strict=True))
        first = sorted(by_key, key=lambda key: (key not in known, key))[:quota]
        drawn[is_review].extend(by_key[key] for key in first)
    return Drawn(*(list(dict.fromkeys(texts)) for texts in drawn))


def texts_to_label(data: Path) -> Drawn:
    rng, drawn = random.Random(0), unlabelled_texts(data)
    for name in catalog.READERS:
        pool = catalog.load(data, name, "train")
        sample = rng.sample(pool, LABELLED_QUOTAS.get(name, len(pool)))
        drawn[name in REVIEW_SETS].extend(example.text for example in sample)
    return drawn


def texts_to_name(texts: list[str]) -> list[str]:
    """Those that may well hold a name, and a sample of the rest."""
    return [
        text for text in texts if _INNER_CAPITAL.search(text) or fingerprint(text) % 100 < NAMELESS_PERCENT
    ]

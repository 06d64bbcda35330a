"""Every labelled sentiment set by name, with no test text on the training side."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from sentcore.corpora import sentences, targets, written
from sentcore.corpora.example import Example, Split, fingerprint

SPLITS: tuple[Split, ...] = ("train", "held", "test")
READERS: dict[str, Callable[[Path, Split], list[Example]]] = {
    "sst": sentences.sst,
    "dynasent-1": partial(sentences.dynasent, "round01-yelp"),
    "dynasent-2": partial(sentences.dynasent, "round02-dynabench"),
    "tweeteval": sentences.tweeteval,
    "nyt": sentences.nyt,
    "vader-tweets": sentences.vader_tweets,
    "pros-cons": sentences.pros_cons,
    "restaurants": partial(targets.semeval, "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml"),
    "laptops": partial(targets.semeval, "Laptop_Train_v2.xml", "Laptops_Test_Gold.xml"),
    "mams": targets.mams,
    "newsmtsc-rw": partial(targets.newsmtsc, "rw"),
    "newsmtsc-mt": lambda data, split: targets.newsmtsc("mt", data, split) if split == "test" else [],
    "sentfin": targets.sentfin,
    "dong": targets.dong,
    "opener": targets.opener,
    "huliu": targets.huliu,
    "written": partial(written.written, written.FOLDER),
    "written-aspects": partial(written.written, written.FOLDER / "aspects"),
}


@cache
def fingerprints(data: Path, split: Split) -> frozenset[int]:
    return frozenset(fingerprint(e.text) for read in READERS.values() for e in read(data, split))


def is_reserved(data: Path, text: str) -> bool:
    """Whether some set holds this text back. Sets overlap: MAMS and SemEval share a source."""
    key = fingerprint(text)
    return key in fingerprints(data, "test") or key in fingerprints(data, "held")


def load(data: Path, name: str, split: Split) -> list[Example]:
    examples = READERS[name](data, split)
    if split == "train":
        return [e for e in examples if not is_reserved(data, e.text)]
    if split == "held":
        return [e for e in examples if fingerprint(e.text) not in fingerprints(data, "test")]
    return examples

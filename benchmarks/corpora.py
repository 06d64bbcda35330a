"""The benchmarks' inputs, as JSON Lines."""

import json
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from sentcore.corpora import catalog, documents

Records = Iterable[dict[str, str]]


def _numbered(texts: Iterable[str]) -> Records:
    return ({"id": str(number), "title": "", "text": text} for number, text in enumerate(texts))


def _tweets(data: Path) -> Records:
    sets = (catalog.READERS[name] for name in ("tweeteval", "vader-tweets", "dong"))
    return _numbered(e.text for read in sets for split in catalog.SPLITS for e in read(data, split))


CORPORA: dict[str, Callable[[Path], Records]] = {
    "reuters": documents.reuters,
    "imdb": lambda data: _numbered(documents.imdb(data)),
    "tweets": _tweets,
    "four": lambda data: islice(documents.reuters(data), 4),
}


def write_corpus(name: str, data: Path, path: Path) -> tuple[int, int]:
    """Returns how many documents and words it has."""
    records = list(CORPORA[name](data))
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return len(records), sum(len(f"{record['title']} {record['text']}".split()) for record in records)

"""Whole documents: unlabelled ones for distillation and benchmarks, and PerSenT's labelled ones."""

import csv
import gzip
import html
import io
import re
import tarfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from sentcore.corpora.sentences import lines


def imdb(data: Path) -> list[str]:
    with tarfile.open(data / "imdb-unsup" / "imdb-unsup-10000-19999.tar.gz") as archive:
        return [file.read().decode() for file in map(archive.extractfile, archive) if file]


def abc_news(data: Path) -> list[str]:
    texts = ("\n".join(lines(data / "abc-news" / name, "latin-1")) for name in ("rural.txt", "science.txt"))
    return [story for text in texts for story in text.split("\n\n")]


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO("\n".join(lines(path)))))


def wikinews(data: Path) -> list[str]:
    rows = (row for path in sorted((data / "wikinews").glob("*.csv")) for row in _rows(path))
    return [f"{row['title']}\n\n{row['text']}" for row in rows]


def persent(data: Path, part: str) -> list[dict[str, str]]:
    """`part` is dev, fixed_test or random_test."""
    return _rows(data / "persent" / f"{part}.csv.gz")


def reuters(data: Path) -> Iterator[dict[str, str]]:
    """The stories that have a body. For research only: nothing may be trained on them."""
    for path in sorted((data / "reuters21578").glob("*.sgm.gz")):
        for story in gzip.decompress(path.read_bytes()).decode("latin-1").split("</REUTERS>"):
            fields = dict(re.findall(r"<(DATE|TITLE|BODY)>(.*?)</\1>", story, re.DOTALL))
            if "BODY" in fields:
                stamp = re.findall(r"\d+-\w+-\d+ +\d+:\d+", fields["DATE"])[0]
                day, _, clock = stamp.partition(" ")
                hour, minute = (int(part[-2:]) for part in clock.split(":"))
                published = datetime.strptime(day, "%d-%b-%Y").replace(hour=hour % 24, minute=minute % 60)
                yield {
                    "id": re.findall(r'NEWID="(\d+)"', story)[0],
                    "published": published.isoformat(),
                    "title": html.unescape(fields.get("TITLE", "")),
                    "text": html.unescape(fields["BODY"]),
                }

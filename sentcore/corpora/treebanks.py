"""Sentences whose words are labelled with their syntax, their names, or both."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from sentcore.corpora.gum_entities import gum_names
from sentcore.corpora.sentences import lines
from sentcore.document import NAME_TAGS

# The GUM genres whose texts allow commercial use.
OPEN_GENRES = (
    "academic", "bio", "conversation", "court", "interview", "news", "speech", "textbook", "vlog", "voyage",
)  # fmt: skip
_NAME_TYPES = {
    "PER": "PER", "person": "PER", "ORG": "ORG", "corporation": "ORG", "group": "ORG",
    "LOC": "LOC", "location": "LOC",
}  # fmt: skip


@dataclass(frozen=True)
class Annotated:
    forms: list[str]
    rows: list[list[str]] | None = None  # each word's CoNLL-U columns
    names: list[int] | None = None  # into NAME_TAGS
    text: str = ""
    key: str = ""
    opens_document: bool = False
    opens_paragraph: bool = False


def _blocks(path: Path) -> list[list[str]]:
    blocks = re.split(r"\n\s*\n", "\n".join(lines(path)))
    return [block.strip("\n").split("\n") for block in blocks if block.strip()]


def _commented(block: list[str], form_column: int = 1) -> Annotated:
    comments = dict(line[2:].partition(" = ")[::2] for line in block if line.startswith("# "))
    rows = [row for row in (line.split("\t") for line in block) if row[0].isdigit()]
    return Annotated(
        [row[form_column] for row in rows], rows, None, comments["text"], comments["sent_id"],
        "newdoc id" in comments, "newpar" in comments or "newpar id" in comments,
    )  # fmt: skip


def _name_tags(tags: list[str]) -> list[int]:
    """Our tags from any set's, which may lack B- tags or have other types."""
    codes, before = [], None
    for tag in tags:
        kind = _NAME_TYPES.get(tag[2:])
        opens = tag.startswith("B") or kind != before
        codes.append(NAME_TAGS.index(f"{'B' if opens else 'I'}-{kind}") if kind else 0)
        before = kind
    return codes


def uner(data: Path, split: str) -> list[Annotated]:
    name = "train.2022-12-02.iob2.gz" if split == "train" else f"{split}.iob2"
    sentences = map(_commented, _blocks(data / "uner-ewt" / f"en_ewt-ud-{name}"))
    # It marks no paragraphs, so each sentence stands as one.
    return [
        replace(s, rows=None, names=_name_tags([row[2] for row in s.rows or ()]), opens_paragraph=True)
        for s in sentences
    ]


def ewt(data: Path, split: str) -> list[Annotated]:
    """The English Web Treebank, with UNER's names wherever the two agree on the words."""
    path = data / "ud-ewt" / f"en_ewt-ud-{split}.conllu{'.gz' if split == 'train' else ''}"
    names = {(s.key, *s.forms): s.names for s in uner(data, split)}
    return [replace(s, names=names.get((s.key, *s.forms))) for s in map(_commented, _blocks(path))]


def gum(data: Path, split: str, genres: tuple[str, ...] | None = OPEN_GENRES) -> list[Annotated]:
    sentences = map(_commented, _blocks(data / "ud-gum" / f"en_gum-ud-{split}.conllu.gz"))
    chosen = (s for s in sentences if not genres or s.key.split("_")[1] in genres)
    return [replace(s, names=gum_names(s.rows or [])) for s in chosen]


def _tagged(path: Path) -> list[Annotated]:
    sentences = []
    for block in _blocks(path):
        rows: list[list[str]] = []
        for row in (line.split() for line in block):
            if len(row) == 2 and rows and rows[-1][0] in ("@", "#"):
                rows[-1] = [rows[-1][0] + row[0], row[1]]  # a handle is one word for us
            elif len(row) == 2 and row[0] != "-DOCSTART-":
                rows.append(row)
        if rows:
            sentences.append(Annotated([row[0] for row in rows], names=_name_tags([row[1] for row in rows])))
    return sentences


def tweets_with_names(data: Path) -> list[Annotated]:
    paths = [data / "wnut17" / "wnut17train.conll", *(data / "btc" / f"{part}.conll" for part in "abegh")]
    return [sentence for path in paths for sentence in _tagged(path)]


def wikigold(data: Path) -> list[Annotated]:
    return _tagged(data / "wikigold" / "wikigold.conll.txt")

"""A user's labelled file: a text and a label in each row, with or without a target."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sentcore.batch.sources.formats import read_rows
from sentcore.batch.sources.listing import list_inputs
from sentcore.batch.sources.records import ABSENT, lookup
from sentcore.batch.sources.rows import Unreadable
from sentcore.batch.sources.settings import Keep, SourceSettings
from sentcore.corpora.example import Example, Labelled, find_target
from sentcore.errors import UsageError
from sentcore.polarity import NEG, NTR, POLARITIES, POS

_SPELLINGS = {POS: "positive pos +", NTR: "neutral neu ntr =", NEG: "negative neg -"}
_WORDS = {word: code for code, words in _SPELLINGS.items() for word in words.split()}
# Without a -1 among them, 0 and 1 could as well be negative and positive.
_SIGNED = {"1": POS, "+1": POS, "0": NTR, "-1": NEG}


@dataclass(frozen=True)
class Layout:
    text: str = "text"
    label: str = "label"
    target: str = "target"
    labels: str = ""  # like "1=negative,3=neutral,5=positive"
    encoding: str = "utf-8"


def read_labelled(path: str, layout: Layout) -> list[Example]:
    """Rows that share a text and name a target make one example."""
    rows = _rows(path, layout)
    meanings = _meanings(layout.labels, {label for _, _, label, _ in rows})
    examples: list[Example] = []
    targets: dict[str, list[Labelled]] = defaultdict(list)
    for where, text, label, target in rows:
        if label not in meanings:
            raise UsageError(
                f"{where}: the label {label!r} is not one of {', '.join(POLARITIES)}; "
                "say what your labels mean, like --labels 1=negative,3=neutral,5=positive"
            )
        if not target:
            examples.append(Example(text, meanings[label]))
        elif found := find_target(text, target, meanings[label]):
            targets[text] += found
        else:
            raise UsageError(f"{where}: the target {target!r} is not in the text")
    return examples + [Example(text, targets=tuple(found)) for text, found in targets.items()]


def _rows(path: str, layout: Layout) -> list[tuple[str, str, str, str]]:
    kept = (Keep(layout.label), Keep(layout.target))
    settings = SourceSettings((layout.text,), keep=kept, encoding=layout.encoding)
    rows = []
    for file in list_inputs([path], None).files:
        for number, row in enumerate(read_rows(file, settings), 1):
            where = f"{file.uri}, record {number}"
            if isinstance(row, Unreadable):
                raise UsageError(f"{where} {row.detail}")
            for column, option in ((layout.text, "text"), (layout.label, "label"), (layout.target, "target")):
                if lookup(row, column) is ABSENT and column != Layout.target:
                    raise UsageError(
                        f"{where} has no column {column!r}; its columns are {', '.join(row)}. "
                        f"Name the right one with --{option}-column"
                    )
            text, label, target = (_cell(lookup(row, c)) for c in (layout.text, layout.label, layout.target))
            if not text or not label:
                raise UsageError(f"{where} has no {'label' if text else 'text'}")
            rows.append((where, text, label.lower().removesuffix(".0"), target))
    if not rows:
        raise UsageError(f"{path} holds no labelled rows")
    return rows


def _cell(value: Any) -> str:
    return "" if value is None or value is ABSENT else str(value).strip()


def _meanings(given: str, used: set[str]) -> dict[str, int]:
    meanings = _WORDS | (_SIGNED if "-1" in used else {})
    for pair in filter(None, given.lower().split(",")):
        label, _, polarity = (part.strip() for part in pair.rpartition("="))
        if not label or polarity not in _WORDS:
            raise UsageError(f"--labels has {pair!r}; write each as LABEL={'|'.join(POLARITIES)}")
        meanings[label] = _WORDS[polarity]
    return meanings

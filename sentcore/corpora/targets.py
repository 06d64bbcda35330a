"""Sets that label the people, companies and things in a sentence."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from sentcore.corpora.example import Example, Labelled, Split, carve, detokenize, find_target
from sentcore.corpora.sentences import lines
from sentcore.polarity import NEG, NTR, POLARITIES, POS


class Opinion(NamedTuple):
    target: tuple[Labelled, ...]
    expression: tuple[Labelled, ...]


def _aspects(path: Path) -> list[Example]:
    return [
        Example(
            sentence.findtext("text", ""),
            targets=tuple(
                Labelled(int(a["from"]), int(a["to"]), POLARITIES.index(a["polarity"]))
                for a in (term.attrib for term in sentence.iter("aspectTerm"))
                if a["polarity"] != "conflict"
            ),
        )
        for sentence in ElementTree.parse(path).iter("sentence")
    ]


def semeval(train: str, test: str, data: Path, split: Split) -> list[Example]:
    if split == "test":
        return _aspects(data / "semeval14" / test)
    return carve(_aspects(data / "semeval14" / train), split, 12)


def mams(data: Path, split: Split) -> list[Example]:
    return _aspects(data / "mams" / f"{'val' if split == 'held' else split}.xml")


def newsmtsc(test: str, data: Path, split: Split) -> list[Example]:
    name = f"devtest_{test}.jsonl" if split == "test" else "train.jsonl.gz"
    codes = {2: NEG, 4: NTR, 6: POS}
    examples = [
        Example(
            row["sentence_normalized"],
            targets=tuple(Labelled(t["from"], t["to"], codes[t["polarity"]]) for t in row["targets"]),
        )
        for row in map(json.loads, lines(data / "newsmtsc" / name))
    ]
    return examples if split == "test" else carve(examples, split, 8)


def sentfin(data: Path, split: Split) -> list[Example]:
    decision = re.compile(r"""['"](.+?)['"]: ?['"](positive|neutral|negative)['"]""")
    examples = []
    for row in csv.DictReader(lines(data / "sentfin" / "SEntFiN.csv")):
        if (int(row["S No."]) % 10 == 0) == (split == "test"):
            title, decisions = row["Title"], decision.findall(row["Decisions"])
            found = [t for term, p in decisions for t in find_target(title, term, POLARITIES.index(p))]
            examples.append(Example(title, targets=tuple(found)))
    return examples if split == "test" else carve(examples, split, 6)


def dong(data: Path, split: Split) -> list[Example]:
    rows = lines(data / "dong-twitter" / ("test.raw" if split == "test" else "train.raw"))
    examples = []
    for template, term, label in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
        text, _ = detokenize(template.replace("$T$", term).replace(" ` ", " '").split())
        found = find_target(text, term, (NTR, POS, NEG)[int(label)])
        examples.append(Example(text, targets=tuple(found)))
    return examples if split == "test" else carve(examples, split, 3)


def _opinions(data: Path, split: Split) -> Iterator[tuple[str, list[Opinion]]]:
    """OpeNER's hotel reviews. A target or expression may be missing, or come in several parts."""
    path = data / "ssa-opener-en" / f"{'dev' if split == 'held' else split}.json"
    for row in json.loads(path.read_text(encoding="utf-8")):
        opinions = []
        for opinion in row["opinions"]:
            polarity = POLARITIES.index(opinion["Polarity"].lower())
            target, expression = (
                tuple(
                    Labelled(int(span.split(":")[0]), int(span.split(":")[1]), polarity)
                    for span in opinion[role][1]
                )
                for role in ("Target", "Polar_expression")
            )
            opinions.append(Opinion(target, expression))
        yield row["text"], opinions


def _agreed(spans: Iterable[tuple[Labelled, ...]]) -> tuple[Labelled, ...]:
    """The spans of one part, less those that two opinions clash over."""
    whole = dict.fromkeys(parts[0] for parts in spans if len(parts) == 1)
    return tuple(span for span in whole if sum(span[:2] == other[:2] for other in whole) == 1)


def opener(data: Path, split: Split) -> list[Example]:
    return [
        Example(text, None, _agreed(o.target for o in opinions), _agreed(o.expression for o in opinions))
        for text, opinions in _opinions(data, split)
    ]


def opener_opinions(data: Path, split: Split) -> list[Example]:
    """An example for each target, whose phrases are what is said of that target."""
    return [
        Example(text, None, (target,), tuple(p for o in opinions if target in o.target for p in o.expression))
        for text, opinions in _opinions(data, split)
        for target in _agreed(o.target for o in opinions)
    ]


def huliu(data: Path, split: Split) -> list[Example]:
    folder = data / "huliu-reviews" / "product_reviews_2"
    examples = []
    for path in [] if split == "test" else sorted(folder.glob("*.txt")):
        for line in lines(path, "latin-1"):
            tags, _, text = (part.strip() for part in line.partition("##"))
            features = re.findall(r"([^,\[\]]+)\[([+-])\d\]", tags)
            found = [t for f, sign in features for t in find_target(text, f, POS if sign == "+" else NEG)]
            if text and path.name != "README.txt":
                examples.append(Example(text, targets=tuple(found)))
    return carve(examples, split, 5)

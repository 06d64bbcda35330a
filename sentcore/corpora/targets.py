"""Sets that label the people, companies and things in a sentence."""

import csv
import json
import re
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from sentcore.corpora.example import Example, Labelled, Split, carve, detokenize
from sentcore.corpora.sentences import lines
from sentcore.polarity import NEG, NTR, POLARITIES, POS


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


def _find(text: str, term: str, polarity: int) -> list[Labelled]:
    """The first place where a term stands, as a whole word if it does anywhere."""
    pattern = re.escape(term.strip())
    found = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I) or re.search(pattern, text, re.I)
    return [Labelled(*found.span(), polarity)] if found and pattern else []


def sentfin(data: Path, split: Split) -> list[Example]:
    decision = re.compile(r"""['"](.+?)['"]: ?['"](positive|neutral|negative)['"]""")
    examples = []
    for row in csv.DictReader(lines(data / "sentfin" / "SEntFiN.csv")):
        if (int(row["S No."]) % 10 == 0) == (split == "test"):
            title, decisions = row["Title"], decision.findall(row["Decisions"])
            found = [t for term, p in decisions for t in _find(title, term, POLARITIES.index(p))]
            examples.append(Example(title, targets=tuple(found)))
    return examples if split == "test" else carve(examples, split, 6)


def dong(data: Path, split: Split) -> list[Example]:
    rows = lines(data / "dong-twitter" / ("test.raw" if split == "test" else "train.raw"))
    examples = []
    for template, term, label in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
        text, _ = detokenize(template.replace("$T$", term).replace(" ` ", " '").split())
        found = _find(text, term, (NTR, POS, NEG)[int(label)])
        examples.append(Example(text, targets=tuple(found)))
    return examples if split == "test" else carve(examples, split, 3)


def opener(data: Path, split: Split) -> list[Example]:
    """Hotel reviews. Opinion spans are the phrases; a target of clashing opinions is left out."""
    path = data / "ssa-opener-en" / f"{'dev' if split == 'held' else split}.json"
    examples = []
    for row in json.loads(path.read_text(encoding="utf-8")):
        found: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for opinion in row["opinions"]:
            for role in ("Target", "Polar_expression"):
                if len(opinion[role][1]) == 1:
                    found[role][opinion[role][1][0]].add(POLARITIES.index(opinion["Polarity"].lower()))
        targets, phrases = (
            tuple(
                Labelled(int(span.split(":")[0]), int(span.split(":")[1]), min(polarities))
                for span, polarities in found[role].items()
                if len(polarities) == 1
            )
            for role in ("Target", "Polar_expression")
        )
        examples.append(Example(row["text"], targets=targets, phrases=phrases))
    return examples


def huliu(data: Path, split: Split) -> list[Example]:
    folder = data / "huliu-reviews" / "product_reviews_2"
    examples = []
    for path in [] if split == "test" else sorted(folder.glob("*.txt")):
        for line in lines(path, "latin-1"):
            tags, _, text = (part.strip() for part in line.partition("##"))
            features = re.findall(r"([^,\[\]]+)\[([+-])\d\]", tags)
            found = [t for f, sign in features for t in _find(text, f, POS if sign == "+" else NEG)]
            if text and path.name != "README.txt":
                examples.append(Example(text, targets=tuple(found)))
    return carve(examples, split, 5)

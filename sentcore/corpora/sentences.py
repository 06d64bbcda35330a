"""Sets that label whole sentences."""

import gzip
import json
import re
from pathlib import Path

from sentcore.corpora.example import Example, Labelled, Split, carve, detokenize
from sentcore.polarity import NEG, NTR, POLARITIES, POS


def lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """A file's lines, cut at newlines only: tweets hold other line separators."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return data.decode(encoding).replace("\r\n", "\n").rstrip("\n").split("\n")


def sst(data: Path, split: Split) -> list[Example]:
    name = {"train": "train.txt.gz", "held": "dev.txt", "test": "test.txt"}[split]
    return [_sst_tree(line) for line in lines(data / "sst" / name)]


def _sst_tree(line: str) -> Example:
    tokens: list[str] = []
    opened, nodes = [], []
    for label, token, closing in re.findall(r"\((\d)|([^ ()]+)|(\))", line):
        if label:
            opened.append((len(tokens), (NEG, NEG, NTR, POS, POS)[int(label)]))
        elif closing:
            first, polarity = opened.pop()
            nodes.append((first, len(tokens) - 1, polarity))
        else:
            tokens.append(token)
    text, offsets = detokenize(tokens)
    phrases = tuple(Labelled(offsets[a][0], offsets[b][1], p) for a, b, p in nodes[:-1])
    return Example(text, nodes[-1][2], phrases=phrases)


def dynasent(round_name: str, data: Path, split: Split) -> list[Example]:
    part = "test" if split == "test" else "dev"
    rows = map(json.loads, lines(data / "dynasent" / f"dynasent-v1.1-{round_name}-{part}.jsonl"))
    examples = [Example(r["sentence"], POLARITIES.index(r["gold_label"])) for r in rows]
    return examples if split == "test" else carve(examples, split, 14)


def tweeteval(data: Path, split: Split) -> list[Example]:
    folder, part = data / "tweeteval-sentiment", "test" if split == "test" else "val"
    rows = zip(lines(folder / f"{part}_text.txt"), lines(folder / f"{part}_labels.txt"), strict=True)
    examples = [Example(text.strip(), (NEG, NTR, POS)[int(label)]) for text, label in rows]
    if split == "test":
        return examples
    # The validation file alone spells some characters as escapes and quotes its commas.
    return carve([Example(_unescape(e.text), e.polarity) for e in examples], split, 20)


def _unescape(text: str) -> str:
    text = re.sub(r"\\u([0-9a-c][0-9a-f]{3})", lambda m: chr(int(m[1], 16)), text)
    return re.sub(r'^"(.*)"$', r"\1", re.sub(r'\\?""|\\"', '"', text))


def _rated(path: Path) -> list[tuple[str, Example]]:
    rows = (line.split("\t", 2) for line in lines(path))
    return [
        (key, Example(text, NTR if abs(float(rating)) < 0.5 else POS if float(rating) > 0 else NEG))
        for key, rating, text in rows
    ]


def nyt(data: Path, split: Split) -> list[Example]:
    rows = _rated(data / "vader" / "nytEditorialSnippets_GroundTruth.txt")
    side = [e for key, e in rows if (int(key.split("_")[0]) % 5 == 0) == (split == "test")]
    return side if split == "test" else carve(side, split, 12)


def vader_tweets(data: Path, split: Split) -> list[Example]:
    rows = [] if split == "test" else _rated(data / "vader" / "tweets_GroundTruth.txt")
    return carve([e for _, e in rows], split, 6)


def pros_cons(data: Path, split: Split) -> list[Example]:
    """Pros and cons long enough to read as such without their heading."""
    examples = []
    for name, polarity in () if split == "test" else (("Pros", POS), ("Cons", NEG)):
        for line in lines(data / "pros-cons" / f"Integrated{name}.txt", "latin-1"):
            text = re.sub(r"</?(Pros|Cons)>", "", line).strip()
            if len(text.split()) > 3 and not re.search(r"\b(none|nothing|any|yet)\b", text, re.I):
                examples.append(Example(text, polarity))
    return carve(examples, split, 1)

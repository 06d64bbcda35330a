"""Speed against accuracy, on one core and without Spark. Usage: tradeoff.py DATA PEER_MODEL CHART.png

Stanza is timed where its models have been fetched.
"""

import random
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import peer
import peer_accuracy
import torch
from matplotlib.figure import Figure
from transformers import pipeline

import sentcore
from sentcore.analyzer import Analyzer
from sentcore.corpora import catalog, documents
from sentcore.corpora.example import Example
from sentcore.errors import UsageError
from sentcore.evaluation.accuracy import Outcomes, measure
from sentcore.evaluation.scorecard import table
from sentcore.polarity import NEG, NTR, POS

SETS = (
    "sst", "dynasent-1", "tweeteval", "nyt", "restaurants", "laptops", "mams", "newsmtsc-rw", "newsmtsc-mt",
    "sentfin",
)  # fmt: skip
TEXTS_A_SET = 300
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SURE = 0.95  # DistilBERT has no neutral class, so a less sure answer counts as one
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


class Tool(NamedTuple):
    name: str
    stories: int  # to time it on
    run: Callable[[list[str]], object]
    answer: Callable[[list[Example]], Outcomes] | None


def by_sentence(name: str, stories: int, label: Callable[[list[str]], list[int]]) -> Tool:
    """A tool that knows no entities: a target gets its text's label."""

    def answer(examples: list[Example]) -> Outcomes:
        pairs = [
            (gold, said)
            for e, said in zip(examples, label([e.text for e in examples]), strict=True)
            for gold in [target.polarity for target in e.targets] or [e.polarity]
            if gold is not None
        ]
        gold, said = np.transpose(pairs)
        return Outcomes(gold, np.eye(3)[said])

    return Tool(name, stories, lambda texts: label([s for t in texts for s in SENTENCE_END.split(t)]), answer)


def ours(name: str, stories: int, analyzer: Analyzer) -> Tool:
    return Tool(name, stories, lambda texts: analyzer.analyze(texts).tables(), partial(measure, analyzer))


def tools(peer_model: str) -> list[Tool]:
    vader, classify = peer.load(peer_model)[1], pipeline("text-classification", DISTILBERT)

    def by_vader(texts: list[str]) -> list[int]:
        return [peer_accuracy.polarity_of(vader.polarity_scores(text)["compound"]) for text in texts]

    def by_distilbert(texts: list[str]) -> list[int]:
        ordered = sorted(texts, key=len)
        found = dict(zip(ordered, classify(ordered, batch_size=16, truncation=True), strict=True))
        signs = {"POSITIVE": POS, "NEGATIVE": NEG}
        return [signs[found[text]["label"]] if found[text]["score"] >= SURE else NTR for text in texts]

    found = [
        ours("sentcore", 1000, sentcore.load()),
        ours("sentcore --model papers", 1000, sentcore.load("papers")),
        Tool(
            "spaCy small + VADER",
            400,
            lambda texts: list(peer.score(peer_model, ((text, "") for text in texts))),
            partial(peer_accuracy.answer, peer_model),
        ),
        by_sentence("VADER alone", 1000, by_vader),
        by_sentence("DistilBERT SST-2", 60, by_distilbert),
    ]
    try:
        return [
            *found,
            ours("sentcore --parser stanza", 40, sentcore.load(parser="stanza"))._replace(answer=None),
        ]
    except UsageError as error:
        print(error, file=sys.stderr)
        return found


def words_a_second(tool: Tool, stories: list[str]) -> int:
    tool.run(stories[-3:])
    started = time.process_time()
    tool.run(texts := stories[: tool.stories])
    return round(sum(len(text.split()) for text in texts) / (time.process_time() - started))


def draw(rows: list[tuple[str, int, float | None]], chart: str) -> None:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, speed, f1 in rows:
        if f1 is None:
            axes.axvline(speed, color="grey", linestyle=":")
            axes.annotate(f"{name} (speed only)", (speed, 78), xytext=(4, 0), textcoords="offset points")
        else:
            colour, rise = ("tab:blue", 8) if "sentcore" in name else ("grey", -16)
            axes.scatter(speed, 100 * f1, s=70, color=colour)
            axes.annotate(name, (speed, 100 * f1), xytext=(0, rise), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="words a second on one core", ylabel="mean macro-F1", ylim=(45, 82))
    axes.margins(x=0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(chart, dpi=110)


def main(data: Path, peer_model: str, chart: str) -> None:
    torch.set_num_threads(1)
    stories = [story["text"] for story in islice(documents.reuters(data), 1003)]
    sets = [random.Random(0).sample(catalog.load(data, name, "test"), TEXTS_A_SET) for name in SETS]
    rows = [
        (
            tool.name,
            words_a_second(tool, stories),
            float(np.mean([tool.answer(examples).macro_f1 for examples in sets])) if tool.answer else None,
        )
        for tool in tools(peer_model)
    ]
    shown = ((name, f"{speed:,}", f1 or "") for name, speed, f1 in rows)
    print(*table(("tool", "words a second", "mean macro-F1"), shown), sep="\n")
    draw(rows, chart)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])

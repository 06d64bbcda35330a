"""Whether a model holds up on tricky kinds of sentence, and treats all names alike."""

import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from sentcore.analyzer import Analyzer
from sentcore.corpora.example import Example, Labelled, find_target
from sentcore.corpora.sentences import lines
from sentcore.document import MENTION_KINDS
from sentcore.evaluation.accuracy import measure
from sentcore.evaluation.matching import match_targets
from sentcore.polarity import POLARITIES

# By type of name, and by whether it is one word or several.
STAND_INS = {
    "person": (
        ["Okafor", "Nguyen", "Miller", "Haddad", "Kowalski", "Garcia", "Cohen", "Patel"],
        ["Amara Okafor", "Linh Nguyen", "Greg Miller", "Omar Haddad", "Ewa Kowalski", "Luis Garcia"],
    ),
    "organization": (
        ["Norvane", "Halden", "Torvex", "Corrin", "Maritex", "Zenda"],
        ["Norvane Industries", "Halden Foods", "Corrin Bank", "Maritex Holdings", "Zenda Motors"],
    ),
    "place": (
        ["Canada", "Iran", "Nigeria", "France", "China", "Brazil", "Syria", "Norway"],
        ["South Africa", "New Zealand", "North Korea", "Saudi Arabia", "Costa Rica"],
    ),
}


def case_results(analyzer: Analyzer, path: Path) -> dict[str, list[bool]]:
    """By kind: whether each case is right, in its sentence's label and in every entity's."""
    results = defaultdict(list)
    for case in map(json.loads, lines(path)):
        entities = case.get("entities", {}).items()
        targets = [
            t for name, label in entities for t in find_target(case["text"], name, POLARITIES.index(label))
        ]
        polarity = POLARITIES.index(case["polarity"]) if "polarity" in case else None
        results[case["kind"]].append(
            measure(analyzer, [Example(case["text"], polarity, tuple(targets))]).accuracy == 1
        )
    return results


def name_swap_changes(analyzer: Analyzer, examples: list[Example]) -> float:
    """The share of named targets whose label changes when their name becomes another of its type."""
    rng = random.Random(0)
    analysis = analyzer.analyze(e.text for e in examples)
    words, mentions = analysis.parsed.words, analysis.mentions
    swapped = []
    for example, place, _ in zip(*match_targets(analysis, examples), strict=True):
        if place >= 0 and (kind := MENTION_KINDS[mentions.kind[place]]) in STAND_INS:
            first, last = mentions.first[place], mentions.last[place]
            text, start = examples[example].text, int(words.start[first])
            name = rng.choice(STAND_INS[kind][int(last - first > 1)])
            label = Labelled(start, start + len(name), int(analysis.mention_probabilities[place].argmax()))
            swapped.append(Example(text[:start] + name + text[words.end[last - 1] :], targets=(label,)))
    found = measure(analyzer, swapped)
    return float(np.mean(found.probabilities.argmax(1) != found.gold))

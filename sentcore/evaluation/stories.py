"""How a story's main person comes off, and whether salience finds that person, on PerSenT."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sentcore.analyzer import Analyzer
from sentcore.document import calls
from sentcore.entities.names import plain_words
from sentcore.entities.totals import document_entities
from sentcore.evaluation.accuracy import Outcomes
from sentcore.polarity import NTR, POLARITIES


class StoryFigures(NamedTuple):
    ours: Outcomes
    majority: Outcomes  # the commonest polarity among the person's mentions
    most_salient: float  # the share of stories where the person has the highest salience of any person


def story_mentions(analyzer: Analyzer, stories: list[dict[str, str]]) -> pa.Table:
    texts, tables = [story["DOCUMENT"] for story in stories], []
    for part in calls(texts):
        table = analyzer.analyze(texts[part]).tables()["mentions"]
        table = table.set_column(0, "document", pa.array(table["document"].to_numpy() + part.start))
        tables.append(table.append_column("entity_id", table["entity_key"]))
    return pa.concat_tables(tables)


def story_figures(mentions: pa.Table, stories: list[dict[str, str]]) -> StoryFigures:
    """The person is the name that shares most words with the label's. One not found counts as neutral."""
    rows: list[list[dict]] = [[] for _ in stories]
    for row in document_entities(mentions, ["document"]).to_pylist():
        if row["entity_id"].startswith("name:"):
            rows[row["document"]].append(row)
    ours, majority, salient = [], [], 0
    for story, names in zip(stories, rows, strict=True):
        wanted = set(plain_words(story["TARGET_ENTITY"]))
        shared = [(len(wanted & set(row["entity_id"][5:].split())), row["mentions"]) for row in names]
        if not shared or not max(shared)[0]:
            ours.append(NTR)
            majority.append(NTR)
            continue
        person = names[shared.index(max(shared))]
        ours.append(POLARITIES.index(person["polarity"]))
        counts = [person[f"{polarity}_mentions"] for polarity in POLARITIES]
        majority.append(counts.index(max(counts)) if counts.count(max(counts)) == 1 else NTR)
        salient += all(
            person["salience"] >= row["salience"] for row in names if row["entity_type"] == "person"
        )
    gold = np.array([POLARITIES.index(story["TRUE_SENTIMENT"].lower()) for story in stories])
    return StoryFigures(
        Outcomes(gold, np.eye(3)[ours]), Outcomes(gold, np.eye(3)[majority]), salient / len(stories)
    )

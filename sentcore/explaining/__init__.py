"""The computation that gave a score: each step's polarity, each mention's stack, each group's share."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from sentcore.composition import Composer
from sentcore.document import RELATIONS, WORD_CLASSES, Floats
from sentcore.entities import Scorer
from sentcore.entities.stack import build_stacks
from sentcore.explaining.as_html import as_html
from sentcore.explaining.as_text import as_text
from sentcore.polarity import POLARITIES
from sentcore.results import Analysis
from sentcore.views import documents

CTX_NOTE = "ctx has read the whole sentence, with names hidden, so a step's label can reflect other words."


@dataclass(frozen=True)
class Explanation:
    data: dict[str, Any]  # as `sentcore explain --json` prints it

    def __str__(self) -> str:
        return as_text(self.data)

    def _repr_html_(self) -> str:
        return as_html(self.data)


def explain(analysis: Analysis, composer: Composer, scorer: Scorer) -> Explanation:
    """Of an analysis of one text."""
    parsed, steps, composition = analysis.parsed, analysis.steps, analysis.composition
    step_shares = composer.shares(parsed, analysis.priors, steps)
    mention_shares = scorer.shares(parsed, analysis.priors, steps, composition, analysis.mentions)
    stacks = build_stacks(analysis.mentions.marker, parsed.trees.word_class, steps, composition.polarity)
    data = asdict(documents(analysis)[0])
    for sentence, root in zip(data["sentences"], steps.root.tolist(), strict=True):
        sentence["tree"] = _node(analysis, root, step_shares)
        for mention in sentence["mentions"]:
            index = mention["mention_index"]
            own = slice(*stacks.bounds[index : index + 2])
            weights = stacks.weight[own] / stacks.weight[own].sum()
            mention["shares"] = _shares(mention_shares, index)
            mention["stack"] = [
                _span(analysis, node) | {"weight": weight}
                for node, weight in zip(stacks.node[own].tolist(), weights.tolist(), strict=True)
                if weight > 0  # a step that only adds punctuation has none
            ]
    data["note"] = CTX_NOTE if "ctx" in step_shares | mention_shares else None
    return Explanation(data)


def _by_polarity(values: Floats) -> dict[str, float]:
    return dict(zip(POLARITIES, np.asarray(values).tolist(), strict=True))


def _shares(groups: dict[str, Floats], row: int) -> dict[str, dict[str, float]]:
    return {group: _by_polarity(values[row]) for group, values in groups.items()}


def _span(analysis: Analysis, node: int) -> dict[str, Any]:
    words, steps = analysis.parsed.words, analysis.steps
    start, end = int(words.start[steps.first[node]]), int(words.end[steps.last[node] - 1])
    polarity = POLARITIES[analysis.composition.polarity[node]]
    return {"text": words.texts[0][start:end], "start_char": start, "end_char": end, "polarity": polarity}


def _node(analysis: Analysis, node: int, shares: dict[str, Floats]) -> dict[str, Any]:
    trees, steps, step = analysis.parsed.trees, analysis.steps, node - len(analysis.parsed.words)
    found = _span(analysis, node)
    found |= {"decision": _by_polarity(analysis.composition.decisions[node]), "shares": _shares(shares, node)}
    if step < 0:
        return found | {
            "word_class": WORD_CLASSES[trees.word_class[node]],
            "prior": POLARITIES[analysis.priors.polarity[node]],
            "reverser": bool(analysis.priors.reverser[node]),
        }
    return found | {
        "relation": RELATIONS[trees.relation[steps.dependent[step]]],
        "head": _node(analysis, int(steps.head_node[step]), shares),
        "dependent": _node(analysis, int(steps.dependent_node[step]), shares),
    }

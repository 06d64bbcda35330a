"""How well names and pronouns join their entity, on GUM's chains of coreference."""

from collections import defaultdict
from typing import NamedTuple

from sentcore.analyzer import Analyzer
from sentcore.corpora.gum_entities import gum_mentions
from sentcore.corpora.treebanks import Annotated
from sentcore.evaluation.syntax import running_texts

_THIRD_PERSON = frozenset("he him his himself she her herself it its itself they them their".split())


class GoldMention(NamedTuple):
    chain: tuple[int, str]  # document, and its id there
    head: tuple[int, int]  # document and start of its head word
    is_name: bool
    is_pronoun: bool


def gold_mentions(sentences: list[Annotated]) -> list[GoldMention]:
    found = []
    for sentence, places in zip(sentences, running_texts(sentences)[1], strict=True):
        rows = sentence.rows or []
        for chain, _, _, head in gum_mentions(rows):
            is_name, is_pronoun = rows[head][3] == "PROPN", rows[head][1].lower() in _THIRD_PERSON
            found.append(GoldMention((places[0][0], chain), places[head][:2], is_name, is_pronoun))
    return found


def link_scores(analyzer: Analyzer, sentences: list[Annotated]) -> tuple[float, float]:
    """Precision and recall of the links from each name or third-person pronoun to an earlier one.

    A link is made when a mention gets a name's key that an earlier mention has, and is right when
    the gold chains hold it together with that key's first mention.
    """
    gold = gold_mentions(sentences)
    at_head: dict[tuple[int, int], set[tuple[int, str]]] = defaultdict(set)
    for mention in gold:
        at_head[mention.head].add(mention.chain)
    named: set[tuple[int, str]] = set()
    wanted = 0
    for mention in sorted(gold, key=lambda m: m.head):
        wanted += mention.chain in named and (mention.is_name or mention.is_pronoun)
        if mention.is_name:
            named.add(mention.chain)
    firsts: dict[tuple[int, str], set[tuple[int, str]]] = {}
    made = right = 0
    for row in analyzer.analyze(running_texts(sentences)[0]).tables()["mentions"].to_pylist():
        if (row["entity_key"] or "").startswith("name:"):
            places = ((row["document"], start) for start in range(row["start_char"], row["end_char"]))
            chains = {chain for place in places for chain in at_head.get(place, ())}
            entity = (row["document"], row["entity_key"])
            if entity in firsts and chains:
                made, right = made + 1, right + bool(chains & firsts[entity])
            elif chains:
                firsts[entity] = chains
    return right / made, right / wanted

"""What the text and HTML forms of an explanation both show."""

from typing import Any

from sentcore.polarity import POLARITIES, SIGNS

Data = dict[str, Any]


def sign(scored: Data) -> str:
    return SIGNS[POLARITIES.index(scored["polarity"])]


def verdict(scored: Data) -> str:
    return f"{scored['polarity']} ({scored['score']:+.2f})"


def branches(node: Data) -> list[tuple[str, Data]]:
    """A step's two sides in reading order, each with its role. Punctuation is passed over."""
    while node.get("relation") == "punct" and node["dependent"].get("prior", "") == "neutral":
        node = node["head"]
    if "head" not in node:
        return []
    sides = [("head", node["head"]), (node["relation"], node["dependent"])]
    return sorted(sides, key=lambda side: side[1]["start_char"])


def remark(role: str, node: Data) -> str:
    prior = node.get("prior", "neutral")
    notes = (role, prior != "neutral" and f"{prior} prior", node.get("reverser") and "reverser")
    return ", ".join(filter(None, notes))


def share_rows(shares: Data) -> list[tuple[str, list[float]]]:
    rows = [(group, list(values.values())) for group, values in shares.items()]
    totals = [sum(column) for column in zip(*(values for _, values in rows), strict=True)]
    return [*rows, ("decision", totals)] if rows else []


def mention_heading(mention: Data) -> str:
    evidence = f', because of "{mention["evidence"]}"' if mention["evidence"] else ""
    return f"{mention['text']} [{mention['entity_key'] or 'unresolved'}]: {verdict(mention)}{evidence}"

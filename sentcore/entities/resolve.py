"""Gives each mention its entity, from its own document alone."""

from typing import NamedTuple

from sentcore.document import Mentions, Trees, Words
from sentcore.entities.names import name_key
from sentcore.entities.pronouns import join_pronouns
from sentcore.entities.references import Reference, references
from sentcore.entities.short_names import join_names


class Resolved(NamedTuple):
    """Columns of the mentions table."""

    entity_key: list[str | None]
    entity_name: list[str | None]
    entity_type: list[str]
    role: list[str]


def resolve(words: Words, trees: Trees, mentions: Mentions) -> Resolved:
    resolved: list[Reference] = []
    for found in references(words, trees, mentions):
        _settle_headline(found)
        _settle_openers(found)
        join_names(found)
        join_pronouns(found)
        resolved += found
    return Resolved(
        [r.key for r in resolved],
        [r.name for r in resolved],
        [r.kind for r in resolved],
        [r.role for r in resolved],
    )


def _settle_headline(found: list[Reference]) -> None:
    """A headline's capitals hide which words are names, so the story below it decides."""
    headline = [r for r in found if r.sentence == 0 and r.key and r.text[0].isupper()]
    if not headline or found[-1].sentence == 0:
        return
    story = {r.key: r for r in found if r.sentence}
    shouts = all(r.text.isupper() for r in found if r.sentence == 0) and len(headline) > 1
    for reference in headline:
        if reference.key not in story:
            word = reference.text.lower()
            keys = (f"name:{name_key(reference.text)}", f"noun:{word}", f"noun:{word.removesuffix('s')}")
            if same := next((story[key] for key in keys if key in story), None):
                reference.key, reference.kind, reference.name = same.key, same.kind, same.name
            elif reference.kind == "name" and reference.text.isupper() and shouts:
                reference.key, reference.kind, reference.name = f"noun:{word}", "noun", word


def _settle_openers(found: list[Reference]) -> None:
    """A sentence's first capital hides it too. A word that is elsewhere only a noun is one there."""
    within = {r.key for r in found if r.before}
    for reference in found:
        if reference.kind == "name" and reference.key not in within:
            word = reference.text.lower()
            if noun := next((w for w in (word, word.removesuffix("s")) if f"noun:{w}" in within), None):
                reference.key, reference.kind, reference.name = f"noun:{noun}", "noun", noun

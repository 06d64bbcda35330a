"""Gives each mention its entity, from its own document alone."""

from typing import NamedTuple

from sentcore.document import MENTION_KINDS, RELATIONS, Mentions, Trees, Words

_ROLES = {"nsubj": "subject", "nsubj:pass": "subject", "obj": "object", "iobj": "object"}


class Resolved(NamedTuple):
    """Columns of the mentions table."""

    entity_key: list[str | None]
    entity_name: list[str | None]
    entity_type: list[str]
    role: list[str]


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def resolve(words: Words, trees: Trees, mentions: Mentions) -> Resolved:
    resolved = Resolved([], [], [], [])
    forms = [words.forms[form] for form in words.form.tolist()]
    for first, last, marker, code in zip(*(column.tolist() for column in mentions), strict=True):
        kind, key, name = MENTION_KINDS[code], None, None
        if kind == "noun":
            name = " ".join([*forms[first : last - 1], trees.lemmas[trees.lemma[last - 1]]]).lower()
            key = f"noun:{name}"
        elif kind != "pronoun":
            name = " ".join(forms[first:last])
            key = f"name:{name_key(name)}"
        resolved.entity_key.append(key)
        resolved.entity_name.append(name)
        resolved.entity_type.append(kind)
        resolved.role.append(_ROLES.get(RELATIONS[trees.relation[marker]], "other"))
    return resolved

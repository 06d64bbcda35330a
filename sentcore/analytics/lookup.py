"""From a name as a person types it to an `entity_id`, and from an id to its name."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sentcore.analytics.quoting import literal, literals
from sentcore.analytics.tables import Tables
from sentcore.batch.store import open_store
from sentcore.entities.names import name_key
from sentcore.errors import UsageError

KINDS = ("name:", "noun:")
LATEST_BATCHES = 28
SUGGESTIONS = 3
MIN_SIMILARITY = 0.86


class Match(NamedTuple):
    typed: str
    entity_id: str | None
    other: str | None  # the name or noun of the same spelling, if there is one


def match(tables: Tables, names: Sequence[str]) -> list[Match]:
    """Capitals mean a name. Lower case means the name or the noun, whichever is in more documents."""
    aliased = _aliases(tables)
    readings = [_readings(typed, aliased) for typed in names]
    documents = dict(
        tables.rows(f"""
            SELECT entity_id, sum(documents) FROM {tables.scan("entities")}
            WHERE entity_id IN ({literals(entity_id for some in readings for entity_id in some)})
            GROUP BY ALL""")
    )
    matches = []
    for typed, candidates in zip(names, readings, strict=True):
        known = [entity_id for entity_id in candidates if entity_id in documents]
        chosen, other = (next((e for e in known if e.startswith(kind)), None) for kind in KINDS)
        may_be_noun = typed.islower() or typed.startswith("noun:")
        if may_be_noun and documents.get(other, 0) > documents.get(chosen, 0):
            chosen, other = other, chosen
        matches.append(Match(typed, chosen, other))
    return matches


def require(tables: Tables, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The ids of entities that must exist, and notes on any that could have been read another way."""
    matches = match(tables, names)
    if missing := [found.typed for found in matches if not (found.entity_id or found.other)]:
        raise UsageError(f"no entity is called {not_found(tables, missing[:1])}")
    return [found.entity_id or str(found.other) for found in matches], ambiguities(matches)


def ambiguities(matches: Iterable[Match]) -> list[str]:
    return [
        f"{found.typed!r} is read as {found.entity_id}; there is also {found.other}."
        for found in matches
        if found.entity_id and found.other and found.typed.islower()
    ]


def not_found(tables: Tables, names: Sequence[str]) -> str:
    """The names, each with the entities that are spelt most like it."""
    typed = ", ".join(f"({i}, {literal(_bare(name).lower())})" for i, name in enumerate(names))
    similar = dict(
        tables.rows(f"""
            SELECT place, max_by(if(entity_id LIKE 'name:%', entity_name, entity_id),
                (likeness + ln(documents) / 100, entity_id), {SUGGESTIONS})
            FROM (
                SELECT *, greatest(
                    jaro_winkler_similarity(typed, key, {MIN_SIMILARITY}),
                    if(contains(' ' || key || ' ', ' ' || typed || ' '), 0.95, 0)
                ) AS likeness
                FROM (
                    SELECT entity_id, entity_id[6:] AS key, sum(documents) AS documents,
                        max_by(entity_name, documents * 100 - len(entity_name)) AS entity_name
                    FROM {tables.scan("entities")} GROUP BY entity_id
                ), (VALUES {typed}) AS names(place, typed)
            ) WHERE likeness >= {MIN_SIMILARITY} GROUP BY place""")
    )
    return ", ".join(
        f"{name!r} (did you mean {' or '.join(map(repr, similar[i]))}?)" if i in similar else repr(name)
        for i, name in enumerate(names)
    )


def labels(tables: Tables, entity_ids: Iterable[str]) -> str:
    """A table of `entity_id`, `entity` and `type`: the name and the type that most documents give it.

    The latest batches decide, and the others are read only for an entity that is in none of those.
    """
    dates, lacking = [batch.batch_date for batch in tables.batches], set(entity_ids)
    found: list[str] = []
    for some in (dates[-LATEST_BATCHES:], dates[:-LATEST_BATCHES]):
        if not found or (lacking and some):
            found.append(
                tables.keep(f"""
                    SELECT entity_id, entity_name, entity_type, sum(documents) AS documents
                    FROM {tables.scan("entities", some)} WHERE entity_id IN ({literals(lacking)})
                    GROUP BY ALL""")
            )
            lacking.difference_update(tables.column(f"SELECT entity_id FROM {found[-1]}"))
    votes = f"(FROM {' UNION ALL FROM '.join(found)})"
    name, kind = (
        f"""(SELECT entity_id, first({column} ORDER BY votes DESC, {column}) AS {label}
        FROM (SELECT entity_id, {column}, sum(documents) AS votes FROM {votes} GROUP BY ALL) GROUP BY ALL)"""
        for column, label in (("entity_name", "entity"), ("entity_type", "type"))
    )
    return f"(FROM {name} JOIN {kind} USING (entity_id))"


def _bare(typed: str) -> str:
    return " ".join(typed.removeprefix("name:").removeprefix("noun:").split())


def _readings(typed: str, aliased: Callable[[str], str]) -> list[str]:
    name, noun = f"name:{name_key(_bare(typed))}", f"noun:{_bare(typed).lower()}"
    if typed.startswith("noun:"):
        return [noun]
    # A batch that is still to be aggregated holds the name under its own key.
    names = [aliased(name), name]
    return [typed.lower(), *names] if typed.startswith("name:") else [*names, noun]


def _aliases(tables: Tables) -> Callable[[str], str]:
    if not any(batch.run["aliases_fingerprint"] for batch in tables.batches):
        return lambda key: key
    from sentcore.batch.memory import AliasFile

    entity_ids = AliasFile.load(open_store(tables.folder), None).parse().entity_ids
    return lambda key: entity_ids.get(key, key)

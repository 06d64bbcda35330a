"""The user's own word on which names are one entity. Common nouns are never touched."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from sentcore.entities.names import name_key
from sentcore.errors import UsageError
from sentcore.user_csv import Column, read_rows

SOURCE = "the aliases file"
_COLUMNS = (
    Column(("alias", "aliases", "variant", "from")),
    Column(("entity", "canonical", "entity name", "to")),
)


def _key(name: str) -> str:
    """People also paste ids from the tables."""
    return f"name:{name_key(name.removeprefix('name:'))}"


@dataclass(frozen=True)
class Aliases:
    entity_ids: dict[str, str]  # by entity_key
    entity_names: dict[str, str]  # by entity_id, as the user spells them

    @classmethod
    def from_csv(cls, data: bytes | None) -> Self:
        targets: dict[str, str] = {}
        lines: dict[str, int] = {}
        names: dict[str, str] = {}
        for line, (alias, entity) in read_rows(data or b"", SOURCE, _COLUMNS):
            key, target = _key(alias), _key(entity)
            names.setdefault(target, entity.removeprefix("name:"))
            if targets.setdefault(key, target) != target:
                raise UsageError(
                    f"{SOURCE}, line {line}: {alias!r} stands for {entity!r} here, "
                    f"but for {names[targets[key]]!r} on line {lines[key]}"
                )
            lines.setdefault(key, line)
        for key in targets:
            # An entity may itself be an alias of another.
            path = {key: None}
            while (onward := targets.get(end := next(reversed(path)), end)) != end:
                if onward in path:
                    raise UsageError(f"{SOURCE}, line {lines[key]}: its aliases lead round in a circle")
                path[onward] = None
            targets.update({step: end for step in path if step in targets})
        return cls(targets, names)

    def apply(self, mentions: pa.Table, keys: list[str]) -> pa.Table:
        """Sets `entity_id` from `entity_key`. `keys` are the columns that name a document."""
        ids = _look_up(mentions["entity_key"], *self._ids)
        if self.entity_ids:
            ids = pc.coalesce(ids, self._by_short_name(mentions, keys))
        others = [name for name in mentions.column_names if name != "entity_id"]
        return mentions.select(others).append_column("entity_id", pc.coalesce(ids, mentions["entity_key"]))

    def rename(self, entities: pa.Table) -> pa.Table:
        names = pc.coalesce(_look_up(entities["entity_id"], *self._names), entities["entity_name"])
        return entities.set_column(entities.column_names.index("entity_name"), "entity_name", names)

    def _by_short_name(self, mentions: pa.Table, keys: list[str]) -> pa.Array:
        """An alias for "NPC" holds where a story spells the name out too. One for a surname does not."""
        places = list(zip(*(mentions[name].to_pylist() for name in (*keys, "entity_key")), strict=True))
        texts, kinds = mentions["text"].to_pylist(), mentions["entity_type"].to_pylist()
        found = {
            place: self.entity_ids[key]
            for place, text, kind in zip(places, texts, kinds, strict=True)
            if kind in ("organization", "place", "name") and (key := _key(text)) in self.entity_ids
        }
        return pa.array(map(found.get, places), pa.string())

    @cached_property
    def _ids(self) -> tuple[pa.Array, pa.Array]:
        return _columns(self.entity_ids)

    @cached_property
    def _names(self) -> tuple[pa.Array, pa.Array]:
        return _columns(self.entity_names)


def _columns(mapping: dict[str, str]) -> tuple[pa.Array, pa.Array]:
    return pa.array(mapping.keys(), pa.string()), pa.array(mapping.values(), pa.string())


def _look_up(column: pa.ChunkedArray, keys: pa.Array, values: pa.Array) -> pa.ChunkedArray:
    return pc.take(values, pc.index_in(column, keys))

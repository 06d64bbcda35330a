"""The user's own word on which names are one entity."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from sentcore.entities.resolve import name_key
from sentcore.errors import UsageError
from sentcore.user_csv import Column, read_rows


@dataclass(frozen=True)
class Aliases:
    entity_ids: dict[str, str]  # by entity_key

    @classmethod
    def from_csv(cls, data: bytes | None) -> Self:
        entity_ids: dict[str, str] = {}
        for row in read_rows(data or b"", "the aliases file", [Column(("alias",)), Column(("entity",))]):
            alias, entity = (f"name:{name_key(cell)}" for cell in row.cells)
            if entity_ids.setdefault(alias, entity) != entity:
                raise UsageError(f"the aliases file, line {row.line}: {row.cells[0]!r} has two entities")
        return cls(entity_ids)

    def apply(self, mentions: pa.Table) -> pa.Table:
        """Sets `entity_id` from `entity_key`."""
        keys = mentions["entity_key"]
        place = pc.index_in(keys, pa.array(self.entity_ids, pa.string()))
        ids = pc.coalesce(pa.array(self.entity_ids.values(), pa.string()).take(place), keys)
        others = [name for name in mentions.column_names if name != "entity_id"]
        return mentions.select(others).append_column("entity_id", ids)

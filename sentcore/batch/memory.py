"""What an output folder remembers from night to night: aliases, kept types and forgotten ids."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any, NamedTuple

from sentcore.batch.errors import BusyError
from sentcore.batch.manifest import OWN_FOLDER, decode_json, encode_json
from sentcore.batch.schemas import kept_name
from sentcore.batch.sources.kept import common_type
from sentcore.batch.sources.records import digest
from sentcore.batch.sources.settings import Keep
from sentcore.batch.store import Store
from sentcore.entities.aliases import Aliases
from sentcore.errors import UsageError
from sentcore.storage import read_bytes

ALIASES = f"{OWN_FOLDER}/aliases.csv"
KEPT_TYPES = f"{OWN_FOLDER}/kept_types.json"
FORGOTTEN_IDS = f"{OWN_FOLDER}/forgotten.json"


class AliasFile(NamedTuple):
    data: bytes | None
    given: bool  # by the user, and not by the folder

    @classmethod
    def load(cls, store: Store, uri: str | None) -> "AliasFile":
        stored = None if uri else store.get(ALIASES)
        aliases = cls(read_bytes(uri) if uri else stored.data if stored else None, bool(uri))
        aliases.parse()
        return aliases

    @property
    def fingerprint(self) -> str | None:
        return sha256(self.data).hexdigest()[:16] if self.data else None

    def parse(self) -> Aliases:
        return Aliases.from_csv(self.data or None)

    def remember(self, store: Store) -> None:
        if self.given:
            store.put(ALIASES, self.data or b"")


class Forgotten(NamedTuple):
    """Only hashes are stored, since an id can itself name a person."""

    hashes: frozenset[str] = frozenset()

    @classmethod
    def load(cls, store: Store) -> "Forgotten":
        return cls(frozenset(_read(store, FORGOTTEN_IDS).get("id_hashes", ())))

    @classmethod
    def add(cls, store: Store, ids: Iterable[str]) -> "Forgotten":
        new = set(map(digest, ids))
        _update(store, FORGOTTEN_IDS, lambda old: {"id_hashes": sorted(new.union(old.get("id_hashes", ())))})
        return cls.load(store)

    def holds(self, doc_id: str | None) -> bool:
        return bool(self.hashes) and doc_id is not None and digest(doc_id) in self.hashes


class KeptTypes:
    """A column's first night gives it its type."""

    def __init__(self, store: Store, keep: tuple[Keep, ...], *, replace: bool) -> None:
        self._store, self._keep = store, keep
        self._known: dict[str, str] = _read(store, KEPT_TYPES).get("types", {})
        for column in keep:
            known = self._known.get(_key(column))
            if column.type and known and column.type != known and not replace:
                raise UsageError(
                    f"this folder keeps {column.column!r} as {known}; to make it {column.type}, score "
                    "every batch that has it again with --replace"
                )

    def settle(self, seen: set[tuple[str, str]]) -> tuple[Keep, ...]:
        return tuple(
            keep._replace(
                type=keep.type
                or self._known.get(_key(keep))
                or common_type({type_name for column, type_name in seen if column == keep.column})
            )
            for keep in self._keep
        )

    def mixed(self, seen: set[tuple[str, str]]) -> list[str]:
        """The new columns that become text because only some of their values are."""
        return [
            keep.column
            for keep, settled in zip(self._keep, self.settle(seen), strict=True)
            if settled.type == "string"
            and not (keep.type or _key(keep) in self._known)
            and sum(column == keep.column for column, _ in seen) > 1
        ]

    def remember(self, settled: tuple[Keep, ...]) -> None:
        def change(old: dict[str, Any]) -> dict[str, Any]:
            types = old.get("types", {})
            for keep in settled:
                if types.get(_key(keep)) not in (keep.type, self._known.get(_key(keep))):
                    raise BusyError(f"another run has just settled the type of {keep.column!r}; run again")
            return {"types": types | {_key(keep): keep.type for keep in settled}}

        if settled:
            _update(self._store, KEPT_TYPES, change)


def _key(keep: Keep) -> str:
    return kept_name(keep).lower()


def _read(store: Store, key: str) -> dict[str, Any]:
    stored = store.get(key)
    return decode_json(stored.data, store.uri(key)) if stored else {}


def _update(store: Store, key: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    store.update(key, lambda data: encode_json(change(decode_json(data, store.uri(key)) if data else {})))

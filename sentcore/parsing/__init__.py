"""Parsers give Universal Dependencies trees, whose arcs never cross."""

from typing import Protocol

from sentcore.document import Parsed


class Parser(Protocol):
    def parse(self, texts: list[str]) -> Parsed: ...

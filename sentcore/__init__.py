"""Sentence- and entity-level sentiment for whole corpora."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sentcore.analyzer import Analyzer

# Training and `fetch-stanza` download through huggingface_hub, which reads this on import.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def load(
    model: str | os.PathLike[str] = "contextual",
    *,
    parser: str = "embedded",
    composer: str = "sequence",
    scorer: str | None = None,
    lexicon: str | os.PathLike[str] | None = None,
) -> Analyzer:
    """An analyzer that needs neither Spark nor Java. The arguments are those of `sentcore score`."""
    # Imported here, so that `sentcore --help` loads no model code.
    from sentcore.analyzer import Analyzer
    from sentcore.options import Options

    terms = None if lexicon is None else os.fspath(lexicon)
    return Analyzer.load(Options(os.fspath(model), parser, composer, scorer, terms))

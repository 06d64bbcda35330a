"""The analyzer in a Python worker: built once, and fed about a megabyte of text at a time."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from sentcore.document import calls
from sentcore.entities.aliases import Aliases
from sentcore.entities.totals import document_entities
from sentcore.options import Options

if TYPE_CHECKING:
    from sentcore.analyzer import Analyzer

# The tables for a run of texts, or the error of a single text that has none.
Outcome = tuple[slice, dict[str, pa.Table] | Exception]

# Spark reuses a worker from task to task. One analyzer is kept, however many jobs come by.
_loaded: dict[tuple[tuple[str, str], Options], "Analyzer"] = {}


def check_model(files: dict[str, bytes], options: Options) -> None:
    """On the driver: a fault in the user's own files or choices shows when the analyzer is built."""
    if options != Options() and options.parser != "stanza":  # Stanza's models need only be on the workers
        _build(files, options)


def load_analyzer(
    fingerprints: tuple[str, str], options: Options, files: Callable[[], dict[str, bytes]]
) -> "Analyzer":
    if (fingerprints, options) not in _loaded:
        _loaded.clear()
        _loaded[fingerprints, options] = _build(files(), options)
    return _loaded[fingerprints, options]


def _build(files: dict[str, bytes], options: Options) -> "Analyzer":
    from sentcore.analyzer import Analyzer  # slow to import, and most processes have no use for it

    return Analyzer(files, options)


def analyze_all(analyzer: "Analyzer", texts: list[str]) -> Iterator[Outcome]:
    for part in calls(texts):
        yield from _analyze_apart(analyzer, texts, part.start, part.stop)


def _analyze_apart(analyzer: "Analyzer", texts: list[str], start: int, end: int) -> list[Outcome]:
    """One bad document, such as malformed CoNLL-U, must not cost its neighbours."""
    try:
        return [(slice(start, end), analyzer.analyze(texts[start:end]).tables())]
    except MemoryError:
        raise
    except Exception as error:
        if end - start == 1:
            return [(slice(start, end), error.with_traceback(None))]
    middle = (start + end) // 2
    return _analyze_apart(analyzer, texts, start, middle) + _analyze_apart(analyzer, texts, middle, end)


def entity_tables(mentions: pa.Table, aliases: Aliases, keys: list[str]) -> dict[str, pa.Table]:
    """The tables that depend on the aliases. `keys` are the columns that name a document."""
    mentions = aliases.apply(mentions, keys)
    return {"mentions": mentions, "document_entities": aliases.rename(document_entities(mentions, keys))}

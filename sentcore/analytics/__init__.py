"""Questions and the report. They read the tables that a folder has committed, and never score text."""

from __future__ import annotations

import os
from datetime import date
from typing import TYPE_CHECKING, Any

from sentcore.analytics.request import Request

if TYPE_CHECKING:
    from sentcore.analytics.answer import Answer


def ask(folder: str | os.PathLike[str], question: str, *entities: str, **options: Any) -> Answer:
    """A named question of `sentcore query`, such as "best" or "worst". The options are `Request`'s."""
    # Imported here, so that `sentcore --help` does not wait for DuckDB.
    from sentcore.analytics.questions import answer
    from sentcore.analytics.tables import consult

    request = Request(question, entities, **options)
    return consult(folder, request.as_of, lambda tables: answer(tables, request))


def sql(folder: str | os.PathLike[str], query: str, as_of: date | None = None) -> Answer:
    """A query in DuckDB's SQL, with each table a view."""
    from sentcore.analytics.questions import answer_sql
    from sentcore.analytics.tables import consult

    return consult(folder, as_of, lambda tables: answer_sql(tables, query))

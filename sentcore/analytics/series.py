"""Chosen entities, and the whole corpus, over time and side by side. Each gives the query for its rows."""

from collections.abc import Sequence

from sentcore.analytics.estimates import SHOWN, SUMS, difference, estimated
from sentcore.analytics.lookup import Match, labels
from sentcore.analytics.quoting import literal, literals
from sentcore.analytics.selection import Selection
from sentcore.polarity import POLARITIES


def totals_of(selection: Selection, entity_ids: Sequence[str]) -> str:
    return estimated(f"SELECT grp, entity_id, {SUMS} FROM {_rows_of(selection, entity_ids)} GROUP BY ALL")


def trend(selection: Selection, entity_ids: Sequence[str], every: str) -> str:
    rows = estimated(f"""
        SELECT grp, entity_id, {_period(every)}, {SUMS}
        FROM {_rows_of(selection, entity_ids)} GROUP BY ALL""")
    return f"""
        SELECT grp, entity, entity_id, {every}, {SHOWN}
        FROM {rows} JOIN {labels(selection.tables, entity_ids)} USING (entity_id)
        ORDER BY list_position([{literals(entity_ids)}], entity_id), grp, {every}"""


def compare(selection: Selection, entity_ids: Sequence[str]) -> str:
    """Every entity has a row in every group, with its difference from the first."""
    tables = selection.tables
    found = tables.keep(f"FROM {_rows_of(selection, entity_ids)}")
    both = tables.keep(
        estimated(f"""
            SELECT g.grp, l.entity_id, entity, type, {SUMS}
            FROM {labels(tables, entity_ids)} l CROSS JOIN {_groups(selection, found)} g
            LEFT JOIN {found} f ON f.entity_id = l.entity_id AND f.grp IS NOT DISTINCT FROM g.grp
            GROUP BY ALL""")
    )
    first = literal(entity_ids[0])
    return f"""
        SELECT grp, entity, entity_id, type, {SHOWN}, difference, difference_low, difference_high FROM (
            SELECT a.*, {difference("a", "b", "difference")} FROM {both} a LEFT JOIN {both} b
            ON a.grp IS NOT DISTINCT FROM b.grp AND b.entity_id = {first} AND a.entity_id != {first}
        ) ORDER BY grp, list_position([{literals(entity_ids)}], entity_id)"""


def panel(selection: Selection, matches: Sequence[Match]) -> str:
    """A row for every name on every day of the period. `all_documents` tells a quiet day from a lost one."""
    tables, request = selection.tables, selection.request
    volume = tables.keep(
        f"SELECT grp, day, count(*) AS all_documents FROM {selection.documents} GROUP BY ALL"
    )
    days = f"""(
        SELECT unnest(generate_series(coalesce({literal(request.first)}, min(day)),
            coalesce({literal(request.last)}, max(day)), INTERVAL 1 DAY))::DATE AS day
        FROM {volume})"""
    names = ", ".join(f"({literals([i, m.typed, m.entity_id])}::VARCHAR)" for i, m in enumerate(matches))
    found = _rows_of(selection, [m.entity_id for m in matches if m.entity_id])
    rows = estimated(f"""
        SELECT g.grp, d.day, place, name, n.entity_id, coalesce(all_documents, 0) AS all_documents, {SUMS}
        FROM (VALUES {names}) n(place, name, entity_id) CROSS JOIN {days} d
        CROSS JOIN {_groups(selection, volume)} g
        LEFT JOIN {volume} v ON v.day = d.day AND v.grp IS NOT DISTINCT FROM g.grp
        LEFT JOIN {found} f ON f.entity_id = n.entity_id AND f.day = d.day
            AND f.grp IS NOT DISTINCT FROM g.grp
        GROUP BY 1, 2, 3, 4, 5, 6""")
    return f"SELECT grp, day, name, entity_id, {SHOWN}, all_documents FROM {rows} ORDER BY grp, day, place"


def overview(selection: Selection, every: str | None) -> str:
    """The corpus is estimated like an entity that each document mentions once."""
    counts = ", ".join(
        f"count_if(polarity = '{p}')::BIGINT AS {p}_mentions" for p in ("positive", "negative")
    )
    rows = estimated(f"""
        SELECT grp, {f"{_period(every)}," if every else ""} count(*) AS documents, count(*) AS mentions,
            {counts}, sum(score) AS score_sum, min(day) AS first_day, max(day) AS last_day
        FROM {selection.documents} GROUP BY ALL""")
    shown = ", ".join(f"{p}_mentions AS {p}_documents" for p in POLARITIES)
    period = every or "first_day, last_day"
    return f"SELECT grp, {period}, score, low, high, documents, {shown} FROM {rows} ORDER BY grp, {period}"


def _period(every: str) -> str:
    """A week is named for its Monday."""
    return f"date_trunc('{every}', day)::DATE AS {every}"


def _rows_of(selection: Selection, entity_ids: Sequence[str]) -> str:
    return selection.entities(f"entity_id IN ({literals(entity_ids)})")


def _groups(selection: Selection, rows: str) -> str:
    return f"(SELECT DISTINCT grp FROM {rows})" if selection.group_column else "(SELECT NULL::VARCHAR AS grp)"

"""What the report shows, from the same queries as the named questions."""

from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any

from sentcore.analytics import evidence, health, rankings, series
from sentcore.analytics.estimates import SHOWN
from sentcore.analytics.lookup import labels
from sentcore.analytics.questions import describe, no_documents
from sentcore.analytics.quoting import literals
from sentcore.analytics.request import BASELINE_DAYS, Request
from sentcore.analytics.selection import SAME_DOCUMENT, Selection
from sentcore.analytics.tables import Tables
from sentcore.errors import UsageError
from sentcore.polarity import POLARITIES

Row = dict[str, Any]
RANKED = 10
GROUPS = 12  # the largest, in all and for each entity
SENTENCES = 3  # of each polarity
MARGIN = 250  # characters of a sentence on each side of what is marked
MAX_PERIODS = 130
MIN_DOCUMENTS_A_PERIOD = 10


def gather(tables: Tables, request: Request) -> Row:
    grouped = Selection(tables, request)
    whole = Selection(tables, replace(request, by=None, limit=RANKED))
    total = next(iter(_rows(whole, series.overview(whole, None))), None)
    if not total:
        raise UsageError(no_documents(tables))
    every = _period(total["first_day"], total["last_day"], total["documents"])
    week = rankings.latest_week(whole, total["first_day"], total["last_day"])
    lists = {
        "best": _rows(whole, rankings.rank(whole, rankings.BEST, request.types)),
        "worst": _rows(whole, rankings.rank(whole, rankings.WORST, request.types)),
        "movers": _rows(whole, rankings.movers(whole, week, request.types)) if week else [],
    }
    listed = Selection(tables, replace(request, by=None, min_documents=1))
    entity_ids = {row["entity_id"] for rows in lists.values() for row in rows}
    entity_ids.update(
        row["entity_id"] for row in _rows(whole, rankings.rank(listed, rankings.MENTIONED, request.types))
    )
    # The movers reach back before the period.
    read = whole.between(min(week.baseline, total["first_day"]), request.last) if week else whole
    return {
        "scope": describe(request).removeprefix(", "),
        "total": total,
        "runs": _runs(whole),
        "notes": health.comparability(read) + health.revisions(whole),
        "every": every,
        "volume": _rows(whole, series.overview(whole, every)),
        "by": grouped.group_column,
        "groups": _largest(grouped, series.overview(grouped, None), "true"),
        "more_groups": len(tables.column(f"SELECT DISTINCT grp FROM {grouped.documents}")) > GROUPS,
        "week": week and week._asdict(),
        "doubts": rankings.doubts(lists["movers"]),
        "baseline_days": BASELINE_DAYS,
        **{name: [_marked(row) for row in rows] for name, rows in lists.items()},
        "entities": _entities(whole, grouped, sorted(entity_ids), every),
    }


def _entities(whole: Selection, grouped: Selection, entity_ids: list[str], every: str) -> list[Row]:
    totals = f"""
        SELECT entity_id, entity, type, {SHOWN}
        FROM {series.totals_of(whole, entity_ids)} JOIN {labels(whole.tables, entity_ids)} USING (entity_id)
        ORDER BY entity_id LIKE 'noun:%', documents DESC, mentions DESC, entity_id"""
    entities: dict[str, Row] = {
        row["entity_id"]: row | {"trend": [], "groups": [], "sentences": []} for row in _rows(whole, totals)
    }
    for row in _rows(whole, series.trend(whole, entity_ids, every)):
        point = [row[every], *(round(row[name], 3) for name in ("score", "low", "high")), row["documents"]]
        entities[row["entity_id"]]["trend"].append(point)
    by_group = f"SELECT entity_id, grp, {SHOWN} FROM {series.totals_of(grouped, entity_ids)}"
    for row in _largest(grouped, by_group, "entity_id"):
        entities[row.pop("entity_id")]["groups"].append(row)
    for row in _sentences(whole, grouped, entity_ids):
        entities[row.pop("entity_id")]["sentences"].append(_marked(row))
    return list(entities.values())


def _sentences(whole: Selection, grouped: Selection, entity_ids: list[str]) -> list[Row]:
    wanted = f"""(
        SELECT *, NULL::VARCHAR AS grp, NULL::DATE AS batch_date
        FROM unnest([{literals(entity_ids)}]::VARCHAR[]) e(entity_id),
            unnest([{literals(POLARITIES)}]) p(polarity))"""
    found = evidence.examples(whole, wanted, whole.batch_dates, SENTENCES)
    groups = f"""(
        SELECT batch_date, doc_id, string_agg(grp::VARCHAR, ', ' ORDER BY grp) AS source
        FROM {grouped.documents} WHERE grp IS NOT NULL GROUP BY ALL)"""
    return _rows(
        whole,
        f"""SELECT entity_id, day, polarity, score, source, start_char, end_char, {evidence.SHOWN}
        FROM {found} LEFT JOIN {groups} {SAME_DOCUMENT} ORDER BY {evidence.STRONGEST}""",
    )


def _largest(grouped: Selection, query: str, per: str) -> list[Row]:
    if not grouped.group_column:
        return []
    return _rows(
        grouped,
        f"""FROM ({query})
        QUALIFY row_number() OVER (PARTITION BY {per} ORDER BY documents DESC, grp) <= {GROUPS}
        ORDER BY grp""",
    )


def _runs(whole: Selection) -> Row:
    batches = [batch for batch in whole.tables.batches if batch.batch_date in whole.batch_dates]
    return {
        "batches": len(batches),
        "last": batches[-1].batch_date,
        "rejected": sum(batch.run["records_rejected"] for batch in batches),
    }


def _period(first: date, last: date, documents: int) -> str:
    """The shortest that neither crowds a chart nor leaves its points with too little behind them."""
    days = (last - first).days + 1
    for every, length in (("day", 1), ("week", 7)):
        periods = days / length
        if periods <= 14 or periods <= min(MAX_PERIODS, documents / MIN_DOCUMENTS_A_PERIOD):
            return every
    return "month"


def _marked(row: Row) -> Row:
    """The sentence as pieces of `[text, is the mention, is the evidence]`.

    It is cut here because offsets count code points, and JavaScript does not.
    """
    text = row.pop("sentence") or ""
    spans = [
        range(row.pop(start, None) or 0, row.pop(end, None) or 0)
        for start, end in (("start_char", "end_char"), ("evidence_start", "evidence_end"))
    ]
    cuts = [cut for span in spans if span for cut in (span.start, span.stop) if 0 <= cut <= len(text)]
    first, last = max(min(cuts, default=0) - MARGIN, 0), min(max(cuts, default=0) + MARGIN, len(text))
    pieces = [[text[a:b], *(a in span for span in spans)] for a, b in pairwise(sorted({first, *cuts, last}))]
    row["pieces"] = [["… "]] * (first > 0) + pieces + [[" …"]] * (last < len(text))
    return {name: value for name, value in row.items() if name not in ("mention", "evidence", "grp")}


def _rows(selection: Selection, query: str) -> list[Row]:
    return selection.tables.fetch(query).to_pylist()

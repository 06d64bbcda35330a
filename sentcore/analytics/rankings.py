"""Rankings of entities. Each gives the query for its rows."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from sentcore.analytics import estimates, evidence
from sentcore.analytics.estimates import SUMS, difference, estimated
from sentcore.analytics.lookup import labels
from sentcore.analytics.quoting import literal, literals
from sentcore.analytics.request import BASELINE_DAYS
from sentcore.analytics.selection import Selection

RECENT_DAYS = 7
IS_NOUN = "entity_id LIKE 'noun:%'"


class Ranking(NamedTuple):
    condition: str
    order: str
    polarity: str | None  # of its examples


# By the end of the interval that is nearer to zero. Where the interval spans zero that end would
# favour the well-covered and bland, so those come after, by the interval's centre.
BEST = Ranking(
    "score > 0 AND positive_mentions > negative_mentions", "greatest(low, 0) DESC, centre DESC", "positive"
)
WORST = Ranking("score < 0 AND negative_mentions > positive_mentions", "least(high, 0), centre", "negative")
MENTIONED = Ranking("true", "mentions DESC, documents DESC", None)


class Periods(NamedTuple):
    baseline: date  # its first day; it ends on the eve of `first`
    first: date
    last: date


def totals(selection: Selection, types: Sequence[str], also: Sequence[str] = ()) -> str:
    """An estimate for each entity of these types, in each group, that enough documents mention."""
    kinds = [f"entity_type IN ({literals(kind for kind in types if kind != 'names')})"]
    if "names" in types:
        kinds.append("(entity_id LIKE 'name:%' AND entity_type != 'filler')")
    wanted = " OR ".join(kinds) if types else "entity_type != 'filler'"
    # A type is each document's guess. The majority decides, and then every document counts.
    return estimated(f"""
        SELECT grp, entity_id, {", ".join([SUMS, *also])}
        FROM {selection.entities()} rows GROUP BY grp, entity_id
        HAVING sum(rows.documents::DOUBLE) >= {selection.request.min_documents}
            AND sum(if({wanted}, 1, -1) * rows.documents::DOUBLE) >= 0""")


def leaders(selection: Selection, rows: str, order: str) -> str:
    """A table of the first rows of each group, with their `rank`, `entity` and `type`.

    Names and common nouns are ranked apart and take turns at the limit, or "loss" and "profit" would
    crowd every company out of the news.
    """
    tables, limit = selection.tables, selection.request.limit
    place = f"row_number() OVER (PARTITION BY grp, {IS_NOUN} ORDER BY {order}, entity_id)"
    first = tables.keep(f"""
        FROM (SELECT *, {place} AS rank FROM {rows} QUALIFY rank <= {limit})
        QUALIFY row_number() OVER (PARTITION BY grp ORDER BY rank, {IS_NOUN}) <= {limit}""")
    entity_ids = tables.column(f"SELECT DISTINCT entity_id FROM {first}")
    return tables.keep(f"FROM {first} JOIN {labels(tables, entity_ids)} USING (entity_id)")


def rank(selection: Selection, ranking: Ranking, types: Sequence[str]) -> str:
    column = f"{ranking.polarity}_mentions" if ranking.polarity else "mentions"
    also = [f"{evidence.RICHEST_BATCH.format(column)} AS example_batch"] if ranking.polarity else []
    rows = f"""(FROM {totals(selection, types, also)}
        WHERE {ranking.condition} AND entity_id IS DISTINCT FROM {literal(selection.about)})"""
    ranked, shown = leaders(selection, rows, ranking.order), estimates.SHOWN
    if ranking.polarity:
        ranked = evidence.with_example(selection, ranked, literal(ranking.polarity))
        shown += f", {evidence.SHOWN}"
    return _in_order(ranked, shown)


def recent_periods(selection: Selection) -> Periods | None:
    """`--from` to `--to`. Without `--from`, a week; without `--to`, up to the latest day."""
    first, last = selection.request.first, selection.request.last
    if not first and not last:
        return latest_week(selection, date.min, date.max)
    last = last or max(_days_so_far(selection), default=None)
    return _periods(first, last) if last and (first or last) <= last else None


def latest_week(selection: Selection, first: date, last: date) -> Periods | None:
    """The last that ends between these days, on a day with documents, and has some to be compared with."""
    days = _days_so_far(selection)
    weeks = (_periods(None, day) for day in reversed(days) if first <= day <= last)
    return next((week for week in weeks if any(week.baseline <= day < week.first for day in days)), None)


def movers(selection: Selection, periods: Periods, types: Sequence[str]) -> str:
    richest = [
        f"{evidence.RICHEST_BATCH.format(f'{polarity}_mentions')} AS {polarity}_batch"
        for polarity in ("positive", "negative")
    ]
    recent = selection.between(periods.first, periods.last)
    baseline = selection.between(periods.baseline, _earlier(periods.first, 1))
    rows = f"""(FROM (
        SELECT now.grp, now.entity_id, {difference("now", "earlier", "change")},
            now.score, earlier.score AS score_before, now.documents, earlier.documents AS documents_before,
            now.centre - earlier.centre AS shift,
            if(change > 0, positive_batch, negative_batch) AS example_batch
        FROM {totals(recent, types, richest)} now JOIN {totals(baseline, types)} earlier
        ON now.entity_id = earlier.entity_id AND now.grp IS NOT DISTINCT FROM earlier.grp
    ) WHERE change * shift > 0)"""
    ranked = leaders(selection, rows, "greatest(change_low, -change_high, 0) DESC, abs(shift) DESC")
    shown = "change, change_low, change_high, score, score_before, documents, documents_before"
    return _in_order(
        evidence.with_example(recent, ranked, "if(change > 0, 'positive', 'negative')"),
        f"{shown}, {evidence.SHOWN}",
    )


def doubts(movers: list[dict[str, Any]]) -> list[str]:
    """Some entity always moves most, even when nothing has happened."""
    unclear = movers and all(row["change_low"] <= 0 <= row["change_high"] for row in movers)
    return ["Every mover's interval spans zero, so each of these changes may be chance."] if unclear else []


def _in_order(ranked: str, shown: str) -> str:
    return f"SELECT grp, rank, entity, entity_id, type, {shown} FROM {ranked} ORDER BY grp, {IS_NOUN}, rank"


def _days_so_far(selection: Selection) -> list[date]:
    """A day that has not come yet is a slip in the input."""
    horizon = max(date.today(), selection.tables.batches[-1].batch_date)
    return [day for day in selection.between(None, None).days if _earlier(day, 1) <= horizon]


def _periods(first: date | None, last: date) -> Periods:
    first = first or _earlier(last, RECENT_DAYS - 1)
    return Periods(_earlier(first, BASELINE_DAYS), first, last)


def _earlier(day: date, days: int) -> date:
    return date.fromordinal(max(day.toordinal() - days, 1))

"""The runs: their volume, their rejects, and the changes that make scores incomparable."""

import json
from collections.abc import Sequence
from itertools import pairwise

from sentcore.analytics.quoting import literals
from sentcore.analytics.selection import Selection
from sentcore.batch.manifest import Batch

METHODS = ("parser", "composer", "scorer")
USUAL_BATCHES = 7
MAX_NAMED = 5


def changes(earlier: Batch, later: Batch) -> list[str]:
    """What decides a score or an entity, and is not the same in both."""
    before, after = _recipe(earlier), _recipe(later)
    return [part for part in before if before[part] != after[part]]


def comparability(selection: Selection) -> list[str]:
    """A warning, if the selection's documents were not all scored alike."""
    batches = selection.tables.batches
    if not _changes_between(batches):
        return []
    found = _changes_between([batch for batch in batches if batch.batch_date in selection.batch_dates])
    if not found:
        return []
    named = "; ".join(found[:MAX_NAMED]) + ("; and more" if len(found) > MAX_NAMED else "")
    return [f"These documents were not all scored alike, which can itself move a score: {named}."]


def health(selection: Selection) -> str:
    """The query for a row a night, those without a batch included. The period is one of batch dates."""
    tables = selection.tables
    changed = [", ".join(changes(*pair)) or None for pair in pairwise(tables.batches)]
    return f"""
        WITH batches AS (
            SELECT batch_date, records_read, records_scored, records_rejected,
                records_rejected / nullif(records_read, 0) AS rejected_share,
                records_scored / nullif(median(records_scored) OVER (
                    ORDER BY batch_date ROWS BETWEEN {USUAL_BATCHES} PRECEDING AND 1 PRECEDING
                ), 0) AS of_usual,
                mentions, round(epoch(finished_at - started_at))::BIGINT AS seconds, model, model_fingerprint,
                [NULL::VARCHAR, {literals(changed)}][row_number() OVER (ORDER BY batch_date)] AS changed,
                struct_pack(*COLUMNS('^rejected_')) AS reasons
            FROM {tables.scan("runs")}
        ), nights AS (
            SELECT unnest(generate_series(min(batch_date), max(batch_date), INTERVAL 1 DAY))::DATE AS day
            FROM batches
        ), reasons AS (
            SELECT batch_date,
                string_agg(format('{{}} {{}}', n, reason[10:]), ', ' ORDER BY n DESC, reason) AS rejects
            FROM (UNPIVOT (SELECT batch_date, unnest(reasons) FROM batches)
                ON COLUMNS(* EXCLUDE batch_date) INTO NAME reason VALUE n)
            WHERE n > 0 GROUP BY batch_date
        )
        SELECT day AS batch_date, if(batches.batch_date IS NULL, 'missing', 'published') AS status,
            batches.* EXCLUDE (batch_date, reasons), rejects
        FROM nights LEFT JOIN batches ON day = batches.batch_date
        LEFT JOIN reasons ON day = reasons.batch_date
        WHERE {selection.in_period} ORDER BY day"""


def revisions(selection: Selection) -> list[str]:
    """`--as-of` leaves later batches out, but cannot undo what was done to earlier ones since."""
    as_of = selection.request.as_of
    if not as_of:
        return []
    revised = [b for b in selection.tables.batches if (b.run["revised_at"] or "")[:10] > as_of.isoformat()]
    if not revised:
        return []
    return [
        f"`aggregate` or `forget` rebuilt {len(revised):,} of these batches after {as_of}; "
        "they are read as they now stand."
    ]


def _changes_between(batches: Sequence[Batch]) -> list[str]:
    return [
        f"the {' and '.join(parts)} changed with batch {later.batch_date}"
        for earlier, later in pairwise(batches)
        if (parts := changes(earlier, later))
    ]


def _recipe(batch: Batch) -> dict[str, str | None]:
    settings = json.loads(batch.run["settings"])
    fingerprints = {part: batch.run[f"{part}_fingerprint"] for part in ("model", "lexicon", "aliases")}
    return fingerprints | {method: settings.get(method) for method in METHODS}

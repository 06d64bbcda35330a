"""The sentences behind a score."""

from collections.abc import Collection
from datetime import date

from sentcore.analytics.quoting import literal, literals
from sentcore.analytics.selection import Selection

# A sentence that is easy to read as an example is no longer than this, in characters.
READABLE = 240
CANDIDATES = 5  # for each example shown
SHOWN = "sentence, mention, evidence, evidence_start, evidence_end, doc_id"
STRENGTH = "if(polarity = 'neutral', -abs(score), abs(score)) DESC, batch_date"
STRONGEST = f"{STRENGTH}, doc_id, mention_index"
# The batch in which an entity has most mentions of a polarity, the latest of equals.
RICHEST_BATCH = "max_by(batch_date, {0}::BIGINT << 24 | (batch_date - DATE '0001-01-01'))"


def strongest(
    selection: Selection, wanted: str, dates: Collection[date] | None, per: str, count: int, order: str
) -> str:
    """A table of mentions with their sentences: the first `count` by `order` for each value of `per`.

    `wanted` is a table of `entity_id` and `grp`, with a `polarity` and a `batch_date` that may be NULL
    for any. Offsets count from the start of the sentence.
    """
    tables = selection.tables
    entity_ids = literals(tables.column(f"SELECT DISTINCT entity_id FROM {wanted}"))
    mentions = tables.keep(f"""
        SELECT batch_date, doc_id, day, grp, entity_id, sentence_index, mention_index, polarity,
            score, text AS mention, entity_type, start_char, end_char, evidence, evidence_start, evidence_end
        FROM {selection.scan("mentions", f"entity_id IN ({entity_ids})", dates)} m
        SEMI JOIN {wanted} w ON m.entity_id = w.entity_id AND m.grp IS NOT DISTINCT FROM w.grp
            AND coalesce(m.polarity = w.polarity, true) AND coalesce(m.batch_date = w.batch_date, true)
        QUALIFY row_number() OVER (PARTITION BY {per} ORDER BY {order}) <= {count}""")
    held = set(tables.column(f"SELECT DISTINCT batch_date FROM {mentions}"))
    places = ("start_char", "end_char", "evidence_start", "evidence_end")
    return tables.keep(f"""
        SELECT m.* REPLACE ({", ".join(f"m.{place} - s.start_char AS {place}" for place in places)}),
            s.text AS sentence
        FROM {tables.scan("sentences", held)} s
        JOIN {mentions} m USING (batch_date, doc_id, sentence_index)""")


def examples(selection: Selection, wanted: str, dates: Collection[date] | None, count: int = 1) -> str:
    """For each row of `wanted`, different sentences that are strong, short, and call the entity by name."""
    its_own_evidence = "coalesce(evidence_start >= start_char AND evidence_end <= end_char, true)"
    per, plainest = "entity_id, grp, polarity", f"{its_own_evidence}, entity_type = 'pronoun', {STRONGEST}"
    candidates = strongest(selection, wanted, dates, per, count * CANDIDATES, plainest)
    return f"""(
        FROM (
            FROM {candidates}
            QUALIFY 1 = row_number() OVER (PARTITION BY {per}, sentence ORDER BY {plainest})
        ) QUALIFY {count} >= row_number() OVER (
            PARTITION BY {per} ORDER BY len(sentence) > {READABLE}, {plainest}))"""


def with_example(selection: Selection, ranked: str, polarity: str) -> str:
    """`ranked` and a sentence for each row, from the one batch that is its `example_batch`.

    `polarity` is SQL over its columns. Reading one batch a row keeps a year's ranking quick.
    """
    wanted = f"(SELECT entity_id, grp, {polarity} AS polarity, example_batch AS batch_date FROM {ranked})"
    dates = set(selection.tables.column(f"SELECT batch_date FROM {wanted}"))
    return f"""(
        SELECT r.*, {SHOWN} FROM {ranked} r LEFT JOIN {examples(selection, wanted, dates)} e
        ON r.entity_id = e.entity_id AND r.grp IS NOT DISTINCT FROM e.grp)"""


def sentences_of(selection: Selection, entity_id: str) -> str:
    """The query for an entity's strongest mentions, in each group."""
    tables, polarity, limit = selection.tables, selection.request.polarity, selection.request.limit
    condition = f"entity_id = {literal(entity_id)}"
    dates = tables.column(f"SELECT DISTINCT batch_date FROM {selection.entities(condition)}")
    # A first pass over few columns finds the few batches that are worth reading in full.
    if polarity:
        condition += f" AND polarity = {literal(polarity)}"
    first = f"ORDER BY {STRENGTH} LIMIT {limit}"
    if selection.group_column:
        first = f"QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {STRENGTH}) <= {limit}"
    places = tables.keep(f"""
        SELECT DISTINCT {literal(entity_id)} AS entity_id, grp, batch_date, {literal(polarity)} AS polarity
        FROM (SELECT grp, batch_date FROM {selection.scan("mentions", condition, dates)} {first})""")
    dates = tables.column(f"SELECT DISTINCT batch_date FROM {places}")
    found = strongest(selection, places, dates, "grp", limit, STRONGEST)
    return f"SELECT grp, day, entity_id, polarity, score, {SHOWN} FROM {found} ORDER BY grp, {STRONGEST}"

"""Each named question: from a request to its titled rows and their notes."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sentcore.analytics import evidence, health, lookup, rankings, series
from sentcore.analytics.answer import Answer
from sentcore.analytics.request import BASELINE_DAYS, Request
from sentcore.analytics.selection import Selection
from sentcore.analytics.tables import Tables
from sentcore.errors import UsageError

MAX_SUGGESTED = 10
RANKINGS = {
    "best": ("The entities that come off best", rankings.BEST),
    "worst": ("The entities that come off worst", rankings.WORST),
    "mentioned": ("The most mentioned entities", rankings.MENTIONED),
    "liked": ("What is liked", rankings.BEST),
    "disliked": ("What is disliked", rankings.WORST),
}


class Plan(NamedTuple):
    title: str
    query: str
    selection: Selection  # every document that the rows rest on
    notes: tuple[str, ...] = ()


def answer(tables: Tables, request: Request) -> Answer:
    selection = Selection(tables, request)
    if request.question == "health":
        return Answer("The runs", tables.fetch(health.health(selection)))
    plan = (_ranking if request.question in RANKINGS else PLANS[request.question])(selection)
    rows = tables.fetch(plan.query)
    if group := selection.group_column:
        rows = rows.rename_columns({"grp": f"kept_{group}" if group.lower() in rows.column_names else group})
    else:
        rows = rows.drop_columns("grp")
    notes = [*plan.notes, *health.comparability(plan.selection), *health.revisions(selection)]
    if not len(rows):
        notes.append(_why_empty(plan.selection))
    elif request.question == "movers":
        notes += rankings.doubts(rows.to_pylist())
    return Answer(plan.title + describe(request), rows, notes)


def answer_sql(tables: Tables, query: str) -> Answer:
    tables.create_views()
    return Answer("", tables.fetch(query))


def describe(request: Request) -> str:
    """The selection in words, to follow a title."""
    dates = (("from", request.first), ("to", request.last)) if request.question != "movers" else ()
    parts = [
        " ".join(f"{word} {day}" for word, day in dates if day),
        *(f"{column} = {value}" for column, value in request.where),
        request.by and f"by {request.by}",
        request.once and "reprints counted once",
        request.as_of and f"as of batch {request.as_of}",
    ]
    return "".join(f", {part}" for part in parts if part)


def no_documents(tables: Tables) -> str:
    days = Selection(tables, Request("overview")).days
    return "No document matches." + (f" The folder's days run from {days[0]} to {days[-1]}." if days else "")


def _ranking(selection: Selection) -> Plan:
    request = selection.request
    title, ranking = RANKINGS[request.question]
    types = ["noun"] if request.question in ("liked", "disliked") else request.types
    notes: list[str] = []
    if request.entities:
        (about,), notes = lookup.require(selection.tables, request.entities)
        selection, title = replace(selection, about=about), f"{title} in documents that mention {about}"
    return Plan(title, rankings.rank(selection, ranking, types), selection, tuple(notes))


def _movers(selection: Selection) -> Plan:
    periods = rankings.recent_periods(selection)
    if periods is None and selection.request.first:
        raise UsageError(no_documents(selection.tables))
    if periods is None:
        raise UsageError(
            f"no week has documents in the {BASELINE_DAYS} days before it; choose a shorter period with "
            "--from and --to, or score with --time-column to date documents by their publication"
        )
    title = (
        f"The biggest movers from {periods.first} to {periods.last}, against the {BASELINE_DAYS} days before"
    )
    query = rankings.movers(selection, periods, selection.request.types)
    return Plan(title, query, selection.between(periods.baseline, periods.last))


def _trend(selection: Selection) -> Plan:
    entity_ids, notes = lookup.require(selection.tables, selection.request.entities)
    every = selection.request.every or "day"
    return Plan(f"The score by {every}", series.trend(selection, entity_ids, every), selection, tuple(notes))


def _compare(selection: Selection) -> Plan:
    entity_ids, notes = lookup.require(selection.tables, selection.request.entities)
    if len(set(entity_ids)) == 1:
        raise UsageError(f"these are all one entity, {entity_ids[0]}")
    title = f"Side by side, with the difference from {entity_ids[0]}"
    return Plan(title, series.compare(selection, entity_ids), selection, tuple(notes))


def _sentences(selection: Selection) -> Plan:
    (entity_id,), notes = lookup.require(selection.tables, selection.request.entities)
    title = f"The strongest mentions of {entity_id}"
    return Plan(title, evidence.sentences_of(selection, entity_id), selection, tuple(notes))


def _panel(selection: Selection) -> Plan:
    from sentcore.analytics.watchlist import read_watch_list

    request = selection.request
    names = [*request.entities, *(read_watch_list(request.watch) if request.watch else ())]
    if not names:
        raise UsageError("`panel` needs names: give them after it, or in a file with --watch")
    matches: dict[str, lookup.Match] = {}
    notes = []
    for found in lookup.match(selection.tables, list(dict.fromkeys(names))):
        if (first := matches.setdefault(found.entity_id or found.typed.casefold(), found)) != found:
            notes.append(f"{found.typed!r} is the same as {first.typed!r}, and is listed once.")
    notes += lookup.ambiguities(matches.values())
    if missing := [found.typed for found in matches.values() if not found.entity_id]:
        named = [
            lookup.not_found(selection.tables, missing[:MAX_SUGGESTED]),
            *map(repr, missing[MAX_SUGGESTED:]),
        ]
        notes.append(f"Never matched: {', '.join(named)}.")
    return Plan(
        "The watch list by day", series.panel(selection, list(matches.values())), selection, tuple(notes)
    )


def _overview(selection: Selection) -> Plan:
    return Plan("How the documents read", series.overview(selection, selection.request.every), selection)


def _why_empty(selection: Selection) -> str:
    request = selection.request
    if not selection.batch_dates:
        return no_documents(selection.tables)
    if request.question in RANKINGS or request.question == "movers":
        where = " in both periods" if request.question == "movers" else ""
        return f"No such entity is in {request.min_documents} or more documents{where}; see --min-documents."
    return "These documents hold no such mention."


PLANS: dict[str, Callable[[Selection], Plan]] = {
    "movers": _movers,
    "trend": _trend,
    "compare": _compare,
    "sentences": _sentences,
    "panel": _panel,
    "overview": _overview,
}

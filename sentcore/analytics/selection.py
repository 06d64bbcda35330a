"""The documents that a question is about, and their entities. `grp` is the `--by` column, or NULL."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from sentcore.analytics.estimates import COUNTS
from sentcore.analytics.quoting import identifier, literal
from sentcore.analytics.request import Request
from sentcore.analytics.tables import Tables
from sentcore.errors import UsageError

# The columns of `documents` from this one on say where a document came from, or were kept.
FIRST_GROUPING = "source_file"
NOT_GROUPINGS = ("record_number", "batch_date")
# One id can stand in two batches, with two texts.
SAME_DOCUMENT = "USING (batch_date, doc_id)"


@dataclass(frozen=True)
class Selection:
    tables: Tables
    request: Request
    about: str | None = None  # only the documents that mention this entity

    def between(self, first: date | None, last: date | None) -> "Selection":
        return replace(self, request=replace(self.request, first=first, last=last))

    @property
    def in_period(self) -> str:
        bounds = ((">=", self.request.first), ("<=", self.request.last))
        return " AND ".join(f"day {sign} {literal(day)}" for sign, day in bounds if day) or "true"

    @property
    def is_sliced(self) -> bool:
        return bool(self.request.by or self.request.where or self.request.once or self.about)

    @cached_property
    def group_column(self) -> str | None:
        return self._grouping(self.request.by) if self.request.by else None

    @cached_property
    def documents(self) -> str:
        """A row for each document, and for each of its groups if the column is a list."""
        group = identifier(self.group_column) if self.group_column else "NULL::VARCHAR"
        if self.group_column and self._groupings[self.group_column].endswith("[]"):
            group = f"unnest(if(len({group}) > 0, list_distinct({group}), [NULL]))"
        query = f"""
            SELECT batch_date, doc_id, day, published_at, text_hash, polarity, score, {group} AS grp
            FROM {self.tables.scan("documents")} WHERE {self._conditions()}"""
        if self.request.once:
            # The first to be scored counts, whatever the period, so no later batch changes an earlier day.
            query = f"""FROM ({query}) QUALIFY 1 = row_number() OVER (
                PARTITION BY text_hash, grp ORDER BY batch_date, day, published_at, doc_id)"""
        if self.about:
            query = f"""FROM ({query}) SEMI JOIN (
                FROM {self.tables.scan("document_entities")} WHERE entity_id = {literal(self.about)}
            ) {SAME_DOCUMENT}"""
        query = f"SELECT batch_date, doc_id, day, polarity, score, grp FROM ({query}) WHERE {self.in_period}"
        return self.tables.keep(query) if self.is_sliced else f"({query})"

    def entities(self, condition: str = "true") -> str:
        """Rows to add up. Only a slice needs more than the small `entities` table."""
        if self.is_sliced:
            rows = f"""(
                SELECT *, 1 AS documents, score AS score_sum
                FROM {self.scan("document_entities", condition)})"""
        else:
            rows = self.scan("entities", condition)
        columns = ", ".join(("batch_date", "day", "grp", "entity_id", "entity_type", *COUNTS, "score_sum"))
        return f"(SELECT {columns} FROM {rows})"

    def scan(self, table: str, condition: str, dates: Collection[date] | None = None) -> str:
        """The rows of a table that belong to these documents, with their `grp`."""
        if not self.is_sliced:
            return f"""(SELECT *, NULL::VARCHAR AS grp FROM {self.tables.scan(table, dates)}
                WHERE ({condition}) AND {self.in_period})"""
        dates = self.batch_dates if dates is None else dates
        return f"""(FROM (FROM {self.tables.scan(table, dates)} WHERE {condition})
            JOIN (SELECT batch_date, doc_id, grp FROM {self.documents}) {SAME_DOCUMENT})"""

    @cached_property
    def batch_dates(self) -> set[date]:
        """The batches that hold these documents."""
        return set(self.tables.column(f"SELECT DISTINCT batch_date FROM {self.documents}"))

    @cached_property
    def days(self) -> list[date]:
        """Those with any entity, in order."""
        rows = self.documents if self.is_sliced else self.entities()
        return self.tables.column(f"SELECT DISTINCT day FROM {rows} ORDER BY day")

    @cached_property
    def _groupings(self) -> dict[str, str]:
        """The SQL type of each column that can slice the documents."""
        columns = dict(row[:2] for row in self.tables.rows(f"DESCRIBE FROM {self.tables.scan('documents')}"))
        names = list(columns)[list(columns).index(FIRST_GROUPING) :]
        return {name: columns[name] for name in names if name not in NOT_GROUPINGS}

    def _grouping(self, typed: str) -> str:
        from sentcore.batch.sources.settings import Keep

        names = {name.lower(): name for name in self._groupings}
        wanted = Keep(typed).name.lower()
        if found := names.get(wanted) or names.get(f"kept_{wanted}"):
            return found
        raise UsageError(
            f"the documents have no column {typed!r}; choose from {', '.join(self._groupings)}, "
            "or keep it with `sentcore score --keep`"
        )

    def _conditions(self) -> str:
        """Values of one column are alternatives, and every column must match."""
        tests = defaultdict(list)
        for typed, value in self.request.where:
            name = self._grouping(typed)
            tests[name].append(_equals(identifier(name), self._groupings[name], literal(value)))
        return " AND ".join(f"({' OR '.join(some)})" for some in tests.values()) or "true"


def _equals(column: str, sql_type: str, value: str) -> str:
    if sql_type.endswith("[]"):
        return f"list_contains({column}, {value})"
    if sql_type == "BIGINT":  # a cast would round 4.5 to 5
        return f"{column} = TRY_CAST({value} AS DECIMAL(38, 18))"
    return f"{column} = TRY_CAST({value} AS {sql_type})"

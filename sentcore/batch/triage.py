"""Which of a shard's records are to be scored. The order in which they arrive makes no difference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sentcore.batch.memory import Forgotten
from sentcore.batch.sharding import Standing
from sentcore.batch.sources.records import ALREADY_SCORED, FORGOTTEN, REPEATED_ID, Record, Reject
from sentcore.batch.tally import CONFLICT, Tally

FORGOTTEN_DETAIL = "was removed by `sentcore forget`"


class Verdict(NamedTuple):
    new: list[Record]  # by path and record number
    rejects: list[Reject]
    tally: Tally


def already_scored_detail(batch_date: str) -> str:
    return f"stands in batch {batch_date}"


def triage(items: Iterable[Record | Reject | Standing], batch_date: str, forgotten: Forgotten) -> Verdict:
    records, rejects, others = [], [], []
    own: dict[str, tuple[str, str]] = {}
    for item in items:
        if isinstance(item, Record):
            records.append(item)
        elif isinstance(item, Reject):
            rejects.append(item._replace(doc_id=None) if forgotten.holds(item.doc_id) else item)
        elif item.batch_date == batch_date:
            own |= {doc_id: (text_hash, source) for doc_id, text_hash, source in rows_of(item.keys)}
        else:
            others.append(item)
    by_id = _group_by_id(records)
    elsewhere = _find_elsewhere(list(by_id), others)
    new, tally = [], Tally(stale=sum(map(forgotten.holds, own)))
    for doc_id, copies in by_id.items():
        if forgotten.holds(doc_id):
            rejects += [copy.rejected(FORGOTTEN, FORGOTTEN_DETAIL) for copy in copies]
            continue
        # A late file does not displace what is published, wherever its path sorts.
        text_hash, source = own.get(doc_id, (None, None))
        winner = min(
            copies,
            key=lambda c: (c.text_hash != text_hash, (c.text_hash, c.source_file) != (text_hash, source)),
        )
        rejects += _reject_repeats(winner, copies, tally)
        if winner.text_hash == text_hash:
            tally.carried += 1
        elif other_date := elsewhere.get((doc_id, winner.text_hash)):
            rejects.append(winner.rejected(ALREADY_SCORED, already_scored_detail(other_date)))
            tally.elsewhere[other_date] += 1
            continue
        else:
            new.append(winner)
        tally.undated += winner.time is None
    tally.new, tally.dropped = len(new), len(own) - tally.stale - tally.carried
    for reject in rejects:
        tally.count(reject)
    return Verdict(sorted(new, key=place), sorted(rejects, key=place), tally)


def place(item: Record | Reject) -> tuple[str, int]:
    return item.source_file, item.record_number


def rows_of(table: pa.Table) -> Iterator[tuple[str, ...]]:
    return zip(*table.to_pydict().values(), strict=True)


def _group_by_id(records: list[Record]) -> dict[str, list[Record]]:
    """Identical records are numbered within their file, so that files that overlap give the same ids."""
    numbers: Counter[tuple[str, str]] = Counter()
    by_id = defaultdict(list)
    for record in sorted(records, key=place):
        if record.id_is_hash:
            numbers[key := (record.source_file, record.doc_id)] += 1
            record = record._replace(doc_id=f"{record.doc_id}-{numbers[key]}", id_is_hash=False)
        by_id[record.doc_id].append(record)
    return by_id


def _find_elsewhere(ids: list[str], others: list[Standing]) -> dict[tuple[str, ...], str]:
    """The earliest batch that holds each id and text."""
    if not others:
        return {}
    dated = (
        other.keys.append_column("batch_date", pa.repeat(other.batch_date, len(other.keys)))
        for other in others
    )
    keys = pa.concat_tables(dated)
    keys = keys.filter(pc.is_in(keys["doc_id"], pa.array(ids, pa.string())))
    return {row[:2]: row[2] for row in rows_of(keys.sort_by([("batch_date", "descending")]))}


def _reject_repeats(winner: Record, copies: list[Record], tally: Tally) -> Iterator[Reject]:
    for copy in copies:
        if copy is not winner:
            same = copy.text_hash == winner.text_hash
            reject = copy.rejected(
                REPEATED_ID,
                f"repeats the id of record {winner.record_number:,} of {winner.source_file}, "
                f"with {'the same' if same else 'another'} text",
            )
            if not same:
                tally.conflicts += 1
                tally.offer(CONFLICT, reject)
            yield reject

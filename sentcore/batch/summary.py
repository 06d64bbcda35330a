"""What a run of `score` says at its end, to a person and to a scheduler."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sentcore.batch.request import ScoreRequest
from sentcore.batch.sources.records import REASONS
from sentcore.batch.tally import Tally
from sentcore.storage import absolute

MAX_DATES_NAMED = 3


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@dataclass(frozen=True)
class Summary:
    request: ScoreRequest
    run: dict[str, Any]  # the batch's row of `runs`
    tally: Tally
    published: bool
    skipped: list[str]
    other_aliases: bool  # in batches nearby
    mixed_columns: Sequence[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "status": "scored" if self.tally.new else "nothing_new",
            "published": self.published,
            "output": absolute(self.request.output),
            "batch_date": self.request.batch_date,
            **self.run,
            "documents_new": self.tally.new,
            "settings": json.loads(self.run["settings"]),
            "notes": self.notes(),
        }

    def as_text(self) -> str:
        run, tally = self.run, self.tally
        carried = f" ({tally.carried:,} by an earlier run)" if tally.carried else ""
        lines = [
            f"Batch {self.request.batch_date}: {counted(tally.read, 'record')} read, "
            f"{tally.scored:,} scored{carried}, {tally.rejected.total():,} rejected.",
            *(
                f"  {tally.rejected[r]:,} {r}, such as: {tally.example(r)}"
                for r in REASONS
                if tally.rejected[r]
            ),
            f"{counted(run['sentences'], 'sentence')}, {counted(run['mentions'], 'mention')} and "
            f"{counted(run['entities'], 'entity row')} are in {absolute(self.request.output)}",
            *self.notes(),
        ]
        return "\n".join(lines)

    def notes(self) -> list[str]:
        tally, notes = self.tally, []
        if not tally.new:
            dates = sorted(tally.elsewhere, key=lambda day: (-tally.elsewhere[day], day))[:MAX_DATES_NAMED]
            dates = [self.request.batch_date] * bool(tally.carried) + dates
            again = f" To score again, give --replace with --date {' or '.join(dates)}." if dates else ""
            notes.append(f"Nothing new: every document is already scored, or rejected.{again}")
        if self.request.source.time_column and tally.undated:
            notes.append(
                f"The batch date is the day of {counted(tally.undated, 'document')} with an empty time."
            )
        if self.skipped:
            notes.append(
                f"Skipped {counted(len(self.skipped), 'file')} of no known format, like {self.skipped[0]}; "
                "see --input-format."
            )
        for column in self.mixed_columns:
            notes.append(
                f"{column!r} mixes types, so this folder keeps it as string. For another type, give "
                f"--replace with, say, --keep {column}:float."
            )
        if self.other_aliases:
            notes.append("Other batches were built with other aliases; `sentcore aggregate` rebuilds them.")
        return notes

"""What a question gives back."""

from dataclasses import dataclass, field

import pyarrow as pa


@dataclass(frozen=True)
class Answer:
    title: str
    rows: pa.Table
    notes: list[str] = field(default_factory=list)  # what a reader should know before trusting the rows

    def __str__(self) -> str:
        from sentcore.analytics.formats import as_table

        return "\n".join(as_table(self))

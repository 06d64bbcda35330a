"""What became of the records. Read = scored + rejected, always."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from sentcore.batch.errors import BadInputError
from sentcore.batch.sources.records import ALREADY_SCORED, FORGOTTEN, UNREADABLE, Reject

CONFLICT = "conflict"  # among the examples: a repeated id with another text


@dataclass
class Tally:
    new: int = 0  # to be scored by this run
    carried: int = 0  # in the batch already, and in the input again
    dropped: int = 0  # in the batch, and no longer in the input
    stale: int = 0  # in the batch, though forgotten
    undated: int = 0
    conflicts: int = 0
    rejected: Counter[str] = field(default_factory=Counter)  # by reason
    elsewhere: Counter[str] = field(default_factory=Counter)  # the already scored, by their batch
    examples: dict[str, Reject] = field(default_factory=dict)  # the first of each reason

    @property
    def scored(self) -> int:
        return self.new + self.carried

    @property
    def read(self) -> int:
        return self.scored + self.rejected.total()

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            for name in (member.name for member in fields(cls) if member.name != "examples"):
                setattr(total, name, getattr(total, name) + getattr(tally, name))
            for kind, reject in tally.examples.items():
                total.offer(kind, reject)
        return total

    def count(self, reject: Reject) -> None:
        self.rejected[reject.reason] += 1
        self.offer(reject.reason, reject)

    def offer(self, kind: str, reject: Reject) -> None:
        self.examples[kind] = min(self.examples.get(kind, reject), reject, key=lambda known: known[:2])

    def example(self, kind: str) -> str:
        reject = self.examples[kind]
        return f"record {reject.record_number:,} of {reject.source_file} {reject.detail}"

    def check(self, max_rejects: float) -> None:
        bad = self.rejected[UNREADABLE] + self.conflicts
        if bad / max(self.read, 1) > max_rejects:
            causes = []
            if count := self.rejected[UNREADABLE]:
                causes.append(f"{count:,} unreadable: {self.example(UNREADABLE)}")
            if self.conflicts:
                causes.append(
                    f"{self.conflicts:,} with a repeated id and another text: {self.example(CONFLICT)}; "
                    "is --id-column right?"
                )
            raise BadInputError(
                f"{bad:,} of {self.read:,} records ({bad / self.read:.1%}) are bad, which is over "
                f"--max-rejects {max_rejects:g}; nothing was published.\n  " + "\n  ".join(causes)
            )
        if not self.scored + self.rejected[ALREADY_SCORED] + self.rejected[FORGOTTEN]:
            reasons = [
                f"{count:,} {reason}: {self.example(reason)}" for reason, count in self.rejected.items()
            ]
            raise BadInputError(
                "the input holds no text to score; nothing was published.\n  " + "\n  ".join(reasons)
            )

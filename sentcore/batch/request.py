"""What a run of `score` is asked to do, and whether it may add to a published batch."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from sentcore.batch.errors import RefusedError
from sentcore.batch.manifest import Manifest, batch_folder, head_key
from sentcore.batch.sources.settings import Keep, SourceSettings, fold
from sentcore.batch.staging import OWN_FILE
from sentcore.batch.store import Store
from sentcore.batch.tally import Tally
from sentcore.options import Options

# The settings that every document of a batch shares. The others show in its ids and texts.
SHARED = ("parser", "composer", "scorer", "keep", "time_column", "timezone")


@dataclass(frozen=True)
class ScoreRequest:
    inputs: tuple[str, ...]
    output: str
    batch_date: str
    source: SourceSettings
    options: Options
    aliases: str | None
    replace: bool
    max_rejects: float
    window: int
    master: str | None = None
    spark_settings: dict[str, str] = field(default_factory=dict)

    def settings(self, keep: tuple[Keep, ...]) -> dict[str, Any]:
        """As `runs` records them. Spark's settings are left out, since they can hold secrets."""
        source = vars(self.source) | {"keep": [f"{column}:{type_name}" for column, type_name in keep]}
        run = {name: getattr(self, name) for name in ("aliases", "replace", "max_rejects", "window")}
        return {**vars(self.options), **source, **run}


def refuse_other_model(base: Manifest, fingerprints: tuple[str, str]) -> None:
    for what, fingerprint in zip(("model", "lexicon"), fingerprints, strict=True):
        if base.run[f"{what}_fingerprint"] != fingerprint:
            raise _refusal(base, f"scored with another {what}")


def refuse_other_settings(base: Manifest, settings: dict[str, Any]) -> None:
    earlier = json.loads(base.run["settings"])
    for name in SHARED:
        if _comparable(earlier[name]) != _comparable(settings[name]):
            was = ",".join(earlier[name]) if name == "keep" else earlier[name]
            option = f"--{name.replace('_', '-')}"
            raise _refusal(base, f"scored with {option} {was}" if was else f"scored without {option}")


def refuse_dropping(base: Manifest, tally: Tally) -> None:
    if tally.dropped:
        raise RefusedError(
            f"this run would drop {tally.dropped:,} of the {base.run['records_scored']:,} documents in batch "
            f"{base.batch_date}: they are not in this input, or their text has changed. To add late files, "
            "give the earlier files too; to keep only this input, give --replace; or use another --date"
        )


def refuse_unlisted_files(store: Store, batch_date: str) -> None:
    """A batch without its manifest would be written a second time, beside itself."""
    folder = batch_folder("documents", batch_date)
    if any(re.fullmatch(f"{folder}/{OWN_FILE}", key) for key in store.sizes(folder)):
        raise RefusedError(
            f"{store.uri(folder)} holds a batch whose manifest is gone; restore {head_key(batch_date)}, "
            "or delete that date's folder from every table"
        )


def _comparable(value: Any) -> Any:
    return sorted(map(fold, value)) if isinstance(value, list) else value and fold(value)


def _refusal(base: Manifest, how: str) -> RefusedError:
    return RefusedError(
        f"batch {base.batch_date} holds {base.run['records_scored']:,} documents {how}; "
        "give --replace to score them all again"
    )

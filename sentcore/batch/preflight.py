"""What a run of `score` finds out before it starts Spark, so that a mistake costs a second."""

import json
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Self

import pyarrow as pa

from sentcore.batch.manifest import FORMAT_VERSION, INPUTS, TableFile
from sentcore.batch.request import ScoreRequest
from sentcore.batch.runs import now, record_counts
from sentcore.batch.schemas import check_kept_names
from sentcore.batch.scoring import check_model
from sentcore.batch.sources.formats import read_rows
from sentcore.batch.sources.listing import Listing, list_inputs
from sentcore.batch.sources.records import digest
from sentcore.batch.sources.settings import Keep
from sentcore.batch.sources.survey import Survey
from sentcore.batch.staging import Stage, new_run_id
from sentcore.batch.store import Store, open_store
from sentcore.batch.tally import Tally
from sentcore.errors import UsageError
from sentcore.model_files import fingerprints, gather
from sentcore.storage import absolute


@dataclass(frozen=True)
class Preflight:
    run_id: str
    started_at: str
    version: str
    store: Store
    listing: Listing
    input_fingerprint: str  # of the files' paths and sizes
    model: dict[str, bytes]
    fingerprints: tuple[str, str]  # of the model and the lexicon

    @classmethod
    def check(cls, request: ScoreRequest) -> Self:
        started_at = now()
        check_kept_names(request.source.keep)
        not_input = [absolute(uri) for uri in (request.aliases, request.options.lexicon) if uri]
        listing = list_inputs(request.inputs, request.source.format, not_input)
        parsed = next((file.uri for file in listing.files if file.format == "conllu"), None)
        if parsed and request.options.parser != "conllu":
            raise UsageError(f"{parsed} is CoNLL-U; add --parser conllu")
        next(read_rows(listing.files[0], request.source), None)
        model = gather(request.options)
        check_model(model, request.options)
        return cls(
            new_run_id(),
            started_at,
            version("sentcore"),
            open_store(request.output),
            listing,
            digest(json.dumps(listing.files)),
            model,
            fingerprints(model),
        )

    def stage_inputs(self, stage: Stage) -> TableFile:
        """The list can be a million lines long, so the manifest points to it."""
        files = self.listing.files
        rows = pa.table({"source_file": [file.uri for file in files], "bytes": [file.size for file in files]})
        return stage.write(INPUTS, "inputs", rows)

    def run_row(
        self, request: ScoreRequest, survey: Survey, tally: Tally, keep: tuple[Keep, ...]
    ) -> dict[str, Any]:
        return {
            "run_id": self.run_id,
            "started_at": self.started_at,
            "finished_at": now(),
            "input_files": len(self.listing.files),
            "input_bytes": sum(file.size for file in self.listing.files),
            "records_read": survey.records,
            **record_counts(tally.scored, tally.rejected),
            "documents_new": tally.new,
            "documents_undated": tally.undated if request.source.time_column else 0,
            "model": request.options.model,
            "model_fingerprint": self.fingerprints[0],
            "lexicon_fingerprint": self.fingerprints[1],
            "input_fingerprint": self.input_fingerprint,
            "settings": json.dumps(request.settings(keep)),
            "sentcore_version": self.version,
            "repeated_batches": sorted(tally.elsewhere),
            "revised_by": None,
            "revised_at": None,
            "format_version": FORMAT_VERSION,
        }

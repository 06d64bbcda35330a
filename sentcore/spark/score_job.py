"""`sentcore score`: read, shuffle by id, check, score each shard, add up, publish."""

import io
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, redirect_stderr
from functools import partial, reduce
from typing import Any

from pyspark import RDD, SparkContext, StorageLevel

from sentcore.batch.lease import Lease
from sentcore.batch.manifest import TableFile, window_manifests
from sentcore.batch.memory import AliasFile, Forgotten, KeptTypes
from sentcore.batch.preflight import Preflight
from sentcore.batch.publish import finish_interrupted, hold
from sentcore.batch.request import (
    ScoreRequest,
    refuse_dropping,
    refuse_other_model,
    refuse_other_settings,
    refuse_unlisted_files,
)
from sentcore.batch.resume import finished_shards, planned_shards, save_plan
from sentcore.batch.revise import Reviser
from sentcore.batch.runs import close_batch, record_counts
from sentcore.batch.schemas import DOCUMENT_TABLES
from sentcore.batch.scoring import load_analyzer
from sentcore.batch.shard import ShardResult, ShardScorer
from sentcore.batch.sharding import into_tasks, route, shard_count
from sentcore.batch.sources.listing import InputFile
from sentcore.batch.sources.records import digest
from sentcore.batch.sources.settings import Keep, SourceSettings
from sentcore.batch.sources.survey import DAY_FIRST, Conventions, Survey, read_files
from sentcore.batch.staging import Stage, StoredFile, stored_files
from sentcore.batch.summary import Summary
from sentcore.batch.tally import Tally
from sentcore.batch.triage import Verdict, triage
from sentcore.errors import UsageError
from sentcore.spark.progress import progress
from sentcore.spark.session import spark_context
from sentcore.spark.steps import add_up_entities, gather, revise_files

log = logging.getLogger(__name__)


def score_corpus(request: ScoreRequest) -> Summary:
    preflight = Preflight.check(request)
    with hold(preflight.store, request.batch_date, preflight.run_id) as (lease, stage):
        finish_interrupted(preflight.store, preflight.run_id)
        run = ScoreRun(request, preflight, lease, stage)
        with spark_context(request.master, request.spark_settings) as context, ExitStack() as cleanup:
            return run.on(context, cleanup)


class ScoreRun:
    """The driver's side. No closure here may mention `self`, which would drag the driver to the workers."""

    def __init__(self, request: ScoreRequest, preflight: Preflight, lease: Lease, stage: Stage) -> None:
        self.request, self.preflight, self.lease, self.stage = request, preflight, lease, stage
        store = stage.store
        # The batch that this run adds to.
        adds = lease.manifest and lease.manifest.run["records_scored"] and not request.replace
        self.base = lease.manifest if adds else None
        if self.base:
            refuse_other_model(self.base, preflight.fingerprints)
        if not lease.manifest:
            refuse_unlisted_files(store, request.batch_date)
        self.aliases = AliasFile.load(store, request.aliases)
        self.kept_types = KeptTypes(store, request.source.keep, replace=request.replace)
        self.forgotten = Forgotten.load(store)  # under the lease, or `forget` could miss this run
        self.neighbours = window_manifests(store, request.batch_date, lease.manifest, request.window)

    def on(self, context: SparkContext, cleanup: ExitStack) -> Summary:
        request, stage = self.request, self.stage
        standing = stored_files(stage.store, filter(None, [self.base, *self.neighbours]), "documents")
        items, survey = self._read(context, cleanup, standing)
        survey.check(request.source)
        keep = self.kept_types.settle(survey.kept_types)
        if self.base:
            refuse_other_settings(self.base, request.settings(keep))

        wanted = shard_count(survey, sum(stored.file.rows for stored in standing), context.defaultParallelism)
        shards = planned_shards(stage, self.preflight.input_fingerprint) or wanted
        verdicts = self._triage(items, Conventions(keep, DAY_FIRST in survey.date_orders), shards)
        tally = Tally.total(verdicts.map(lambda verdict: verdict.tally).collect())
        tally.check(request.max_rejects)
        if self.base:
            refuse_dropping(self.base, tally)
            if self._changes_nothing(tally):
                self.aliases.remember(stage.store)
                return self._summary(self.base.run, tally, published=False)
        self.kept_types.remember(keep)
        save_plan(stage, self.preflight.input_fingerprint, shards)

        results = self._score(context, cleanup, verdicts, keep, tally.new)
        tally = Tally.total(result.tally for result in results)
        tally.check(request.max_rejects)
        files = [*self._carried(context, tally), *(file for result in results for file in result.files)]
        files += [*add_up_entities(context, stage, files), self.preflight.stage_inputs(stage)]
        run = self.preflight.run_row(request, survey, tally, keep) | {
            "shards": shards,
            "shards_resumed": sum(result.resumed for result in results),
            "aliases_fingerprint": self.aliases.fingerprint,
            "spark_version": context.version,
        }
        self.aliases.remember(stage.store)
        run = close_batch(self.lease, stage, files, run, keep)
        return self._summary(run, tally, published=True, mixed=self.kept_types.mixed(survey.kept_types))

    def _read(
        self, context: SparkContext, cleanup: ExitStack, standing: list[StoredFile]
    ) -> tuple[RDD[Any], Survey]:
        """The records wait on the executors' disks while the survey decides how to shard them."""
        files, cores = self.preflight.listing.files, context.defaultParallelism
        log.info("reading %s input file%s", f"{len(files):,}", "s" * (len(files) != 1))
        tasks: list[Any] = [*into_tasks(files, cores), *into_tasks(standing, cores)]
        items = context.parallelize(tasks, len(tasks)).flatMap(
            partial(_read_task, self.stage, self.request.source)
        )
        cleanup.callback(items.persist(StorageLevel.DISK_ONLY).unpersist)
        return items, reduce(Survey.merge, items.filter(lambda item: isinstance(item, Survey)).collect())

    def _triage(self, items: RDD[Any], conventions: Conventions, shards: int) -> RDD[Verdict]:
        """A verdict for each shard. It is worked out twice, to check and to score, from one shuffle."""
        batch_date, forgotten = self.request.batch_date, self.forgotten
        routed = items.mapPartitions(lambda some: route(some, conventions, shards, batch_date))
        return gather(routed, shards).mapPartitions(lambda shard: [triage(shard, batch_date, forgotten)])

    def _changes_nothing(self, tally: Tally) -> bool:
        run = self.base.run if self.base else {}
        return (
            not tally.new + tally.stale
            and run["input_fingerprint"] == self.preflight.input_fingerprint
            and run["aliases_fingerprint"] == self.aliases.fingerprint
            and record_counts(tally.scored, tally.rejected).items() <= run.items()
        )

    def _score(
        self,
        context: SparkContext,
        cleanup: ExitStack,
        verdicts: RDD[Verdict],
        keep: tuple[Keep, ...],
        documents: int,
    ) -> list[ShardResult]:
        request, fingerprints = self.request, self.preflight.fingerprints
        options, timezone = request.options, request.source.timezone
        methods = options.parser, options.composer, options.scorer
        folder = self.aliases.fingerprint, sorted(self.forgotten.hashes)
        recipe = digest(json.dumps([self.preflight.version, fingerprints, methods, keep, timezone, folder]))
        scorer = ShardScorer(self.stage, keep, timezone, self.aliases, recipe, finished_shards(self.stage))
        model = context.broadcast(self.preflight.model if documents else {})
        cleanup.callback(model.destroy)
        if documents:
            log.info("scoring %s document%s", f"{documents:,}", "s" * (documents != 1))
        with progress(context, documents) as done:

            def score(shard: int, only: Iterable[Verdict]) -> Iterator[ShardResult]:
                for verdict in only:
                    yield scorer(
                        shard, verdict, lambda: load_analyzer(fingerprints, options, lambda: model.value)
                    )
                    done.add({shard: len(verdict.new)})

            results = verdicts.mapPartitionsWithIndex(score)
            # This pickles the broadcast, which calls the JVM. If that has died, pyspark prints a traceback.
            with redirect_stderr(io.StringIO()):
                results.id()
            return results.collect()

    def _carried(self, context: SparkContext, tally: Tally) -> list[TableFile]:
        """The batch's documents keep their scores. Its rejects are made anew from this input."""
        if not self.base:
            return []
        files = [file for file in self.base.files if file.table in DOCUMENT_TABLES]
        other_aliases = self.base.run["aliases_fingerprint"] != self.aliases.fingerprint
        if other_aliases or tally.stale:
            reviser = Reviser(self.stage, self.forgotten, self.aliases if other_aliases else None)
            files = [file for file in revise_files(context, reviser, files).files if file.table != "rejects"]
        return files

    def _summary(
        self, run: dict[str, Any], tally: Tally, *, published: bool, mixed: Sequence[str] = ()
    ) -> Summary:
        other_aliases = any(n.run["aliases_fingerprint"] != self.aliases.fingerprint for n in self.neighbours)
        return Summary(
            self.request, run, tally, published, self.preflight.listing.skipped, other_aliases, mixed
        )


def _read_task(
    stage: Stage, settings: SourceSettings, task: list[InputFile] | list[StoredFile]
) -> Iterable[Any]:
    """Published files pass through unread, until it is known how many shards there are."""
    files = [file for file in task if isinstance(file, InputFile)]
    try:
        stage.check_reach()
    except UsageError as error:
        return [Survey(error=error)]
    return read_files(files, settings) if files else task

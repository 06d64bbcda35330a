"""The Spark steps that scoring, aggregating and forgetting share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil

import pyarrow as pa
from pyspark import RDD, SparkContext

from sentcore.batch import sums
from sentcore.batch.manifest import TableFile
from sentcore.batch.revise import Copies, Revised, Reviser, parts_of
from sentcore.batch.sharding import Sized, into_tasks
from sentcore.batch.staging import Stage

ROWS_PER_SUM = 1_000_000


def each_file[File: Sized](context: SparkContext, files: list[File]) -> RDD[File]:
    tasks = into_tasks(files, context.defaultParallelism)
    return context.parallelize(tasks, max(len(tasks), 1)).flatMap(lambda task: task)


def gather[T](numbered: RDD[tuple[int, T]], partitions: int) -> RDD[T]:
    """Each value goes to the partition that it is numbered with."""
    return numbered.partitionBy(partitions, int).values()


def add_up_entities(context: SparkContext, stage: Stage, files: list[TableFile]) -> list[TableFile]:
    """The files of `entities` for a batch of these files."""
    sources = [stage.stored(file) for file in files if file.table == "document_entities" and file.rows]
    if not sources:
        return []
    partitions = ceil(sum(source.file.rows for source in sources) / ROWS_PER_SUM)

    def write(number: int, partials: Iterable[pa.Table]) -> Iterator[TableFile]:
        yield stage.write("entities", f"{number:05d}", sums.entities(partials))

    partials = each_file(context, sources).flatMap(lambda source: sums.partial_sums(source, partitions))
    return gather(partials, partitions).mapPartitionsWithIndex(write).collect()


def revise_files(
    context: SparkContext,
    reviser: Reviser,
    files: Iterable[TableFile],
    copies: RDD[tuple[str, Copies]] | None = None,
) -> Revised:
    """`copies` are keyed by the name of their file in `documents`."""
    parts = parts_of(files)
    numbers = {part["documents"].name: number for number, part in enumerate(parts) if "documents" in part}

    def revise(number: int, found: Iterable[Copies]) -> Iterator[Revised]:
        yield reviser(number, parts[number], {doc_id: day for some in found for doc_id, day in some.items()})

    if copies is None:
        by_part: RDD[Copies] = context.parallelize([], len(parts))
    else:
        known = copies.filter(lambda item: item[0] in numbers)
        by_part = gather(known.map(lambda item: (numbers[item[0]], item[1])), len(parts))
    results = by_part.mapPartitionsWithIndex(revise).collect()
    return Revised(
        [file for result in results for file in result.files],
        sum((result.removed for result in results), Counter()),
    )

"""The peer: spaCy's small pipeline with VADER. Each name and noun chunk gets its sentence's score.

spark-submit benchmarks/peer.py INPUT.jsonl OUTPUT MODEL
"""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

SCHEMA = "doc_id string, kind string, start_char int, end_char int, text string, entity string, score double"
BATCH_SIZE = 128
PARTITIONS_PER_CORE = 4


@cache
def load(model: str) -> tuple[Any, Any]:
    import spacy
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return spacy.load(model), SentimentIntensityAnalyzer()


def score(model: str, documents: Iterable[tuple[str, str]]) -> Iterator[tuple[Any, ...]]:
    """Rows of SCHEMA, from pairs of text and id."""
    nlp, vader = load(model)
    for doc, doc_id in nlp.pipe(documents, as_tuples=True, batch_size=BATCH_SIZE):
        scores = {}
        for sentence in doc.sents:
            scores[sentence.start] = value = vader.polarity_scores(sentence.text)["compound"]
            yield doc_id, "sentence", sentence.start_char, sentence.end_char, sentence.text, None, value
        for span in (*doc.ents, *doc.noun_chunks):
            value = scores[span.sent.start]
            yield doc_id, "mention", span.start_char, span.end_char, span.text, span.root.lemma_, value


def score_partition(model: str, rows: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    return score(model, ((f"{row.title}\n\n{row.text}" if row.title else row.text, row.id) for row in rows))


def main(source: str, output: str, model: str) -> None:
    # Workers import this module by name, so that each loads the pipeline once.
    from peer import score_partition
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.appName("peer").getOrCreate()
    spark.sparkContext.addPyFile(__file__)
    documents = spark.read.schema("id string, title string, text string").json(source)
    documents = documents.repartition(PARTITIONS_PER_CORE * spark.sparkContext.defaultParallelism)
    rows = documents.rdd.mapPartitions(lambda partition: score_partition(model, partition))
    spark.createDataFrame(rows, SCHEMA, verifySchema=False).write.parquet(output)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Times each feature through the interface that users call. Usage: features.py DATA [GROUP...]"""

import csv
import gzip
import json
import logging
import os
import shutil
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import boto3
import pyarrow as pa
import pyarrow.parquet as pq
from moto.server import ThreadedMotoServer

import sentcore
from sentcore.corpora import catalog, documents
from sentcore.polarity import POLARITIES

WORK = Path(__file__).parents[1] / "build" / "features"
SENTCORE = Path(sys.executable).with_name("sentcore")
SENTENCE = "The soup was delicious, but the waiter was rude."
STORIES = 2000
DATAFRAME = """
import sys, sentcore.spark
from pyspark.sql import SparkSession
from sentcore.spark.session import spark_context
with spark_context():
    stories = SparkSession.builder.getOrCreate().read.json(sys.argv[1]).repartition(4)
    sentcore.spark.score(stories).write.parquet(sys.argv[2])
"""
Rows = Iterator[tuple[str, float]]


def seconds(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=WORK, check=True, capture_output=True)
    return time.perf_counter() - started


def score(*arguments: object) -> float:
    shutil.rmtree(WORK / "tables", ignore_errors=True)
    return seconds(SENTCORE, "score", *arguments, "--output", "tables")


def stories(data: Path) -> list[dict[str, str]]:
    records = [{"id": s["id"], "text": s["text"]} for s in islice(documents.reuters(data), STORIES)]
    (WORK / "news.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return records


def write_csv(name: str, rows: list[tuple[str, ...]]) -> None:
    with (WORK / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def small(data: Path) -> Rows:
    analyzer = sentcore.load()
    analyzer(SENTENCE)
    yield "`--help`", seconds(SENTCORE, "--help")
    yield (
        "`sentcore.load()`, with Python's start",
        seconds(sys.executable, "-c", "import sentcore; sentcore.load()"),
    )
    yield "`explain`", seconds(SENTCORE, "explain", SENTENCE)
    yield "one sentence, once loaded", timeit.timeit(lambda: analyzer(SENTENCE), number=200) / 200
    reviews = catalog.load(data, "dynasent-1", "train")[:2000]
    write_csv("labelled.csv", [("text", "label"), *((e.text, POLARITIES[e.polarity or 0]) for e in reviews)])
    yield "`evaluate`, 2,000 rows", seconds(SENTCORE, "evaluate", "labelled.csv")
    yield "`train`, 2,000 rows", seconds(SENTCORE, "train", "labelled.csv", "--output", "model")


def methods(data: Path) -> Rows:
    texts = [record["text"] for record in stories(data)[: STORIES // 4]]
    choices = [("composer", "sequence"), ("model", "papers"), ("composer", "flat"), ("composer", "grammar")]
    for option, value in [*choices, *(("scorer", name) for name in ("compos", "dist", "svm", "dist+svm"))]:
        analyzer = sentcore.load(**{option: value})
        analyzer(SENTENCE)
        started = time.perf_counter()
        analyzer.analyze(texts).tables()
        yield f"`analyze`, {len(texts)} stories, `--{option} {value}`", time.perf_counter() - started


def formats(data: Path) -> Rows:
    records = stories(data)
    (WORK / "news.json").write_text(json.dumps(records))
    (WORK / "news.jsonl.gz").write_bytes(gzip.compress((WORK / "news.jsonl").read_bytes()))
    write_csv("news.csv", [("id", "text"), *((r["id"], r["text"]) for r in records)])
    pq.write_table(pa.Table.from_pylist(records), WORK / "news.parquet")
    for suffix in ("jsonl", "json", "jsonl.gz", "csv", "parquet"):
        yield f"`score`, {STORIES:,} stories as `.{suffix}`", score(f"news.{suffix}")
    yield "`spark.score(df)`, the same", seconds(sys.executable, "-c", DATAFRAME, "news.jsonl", "frame")


def lists(data: Path) -> Rows:
    stories(data)
    terms = ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=5), 100_000)]
    write_csv("lexicon.csv", [("term", "polarity"), *((term, "negative") for term in terms)])
    write_csv("aliases.csv", [("alias", "entity"), *((term.title(), f"{term[:4]} Group") for term in terms)])
    yield (
        "`score`, the same with a `--lexicon` of 100,000 rows",
        score("news.jsonl", "--lexicon", "lexicon.csv"),
    )
    yield (
        "`score`, the same with `--aliases` of 100,000 rows",
        score("news.jsonl", "--aliases", "aliases.csv"),
    )
    yield "`aggregate` of that batch", seconds(SENTCORE, "aggregate", "tables")
    yield "`report` of that batch", seconds(SENTCORE, "report", "tables", "--output", "report.html")


def shapes(data: Path) -> Rows:
    giant = {"id": "giant", "text": "\n\n".join(record["text"] for record in stories(data))}
    (WORK / "giant.jsonl").write_text(json.dumps(giant))
    yield "`score`, the stories and one document of them all", score("news.jsonl", "giant.jsonl")
    (WORK / "tiny").mkdir()
    tiny = [{"text": f"Order {number} came late."} for number in range(100_000)]
    for number, record in enumerate(tiny):
        (WORK / "tiny" / f"{number}.txt").write_text(record["text"])
    (WORK / "tiny.jsonl").write_text("".join(json.dumps(record) + "\n" for record in tiny))
    yield "`score`, 100,000 four-word records in one file", score("tiny.jsonl")
    yield "`score`, the same as 100,000 files", score("tiny")


def stores(data: Path) -> Rows:
    stories(data)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    logging.getLogger("werkzeug").disabled = True
    server.start()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]  # so that nothing goes to a real store
    os.environ |= {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "mock", "AWS_SECRET_ACCESS_KEY": "mock", "AWS_EC2_METADATA_DISABLED": "true",
    }  # fmt: skip
    boto3.client("s3").create_bucket(Bucket="mock")
    boto3.client("s3").upload_file(str(WORK / "news.jsonl"), "mock", "news.jsonl")
    took = seconds(SENTCORE, "score", "s3://mock/news.jsonl", "--output", "s3://mock/tables")
    yield f"`score`, {STORIES:,} stories from and to moto's S3 on loopback", took
    yield "`query worst` there", seconds(SENTCORE, "query", "s3://mock/tables", "worst")
    server.stop()
    lines = (json.dumps({"id": s["id"], "text": s["text"]}) + "\n" for s in documents.reuters(data))
    (WORK / "all.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode()))
    yield "`score`, all 19,043 stories in one gzip file", score("all.jsonl.gz")


GROUPS: dict[str, Callable[[Path], Rows]] = {
    f.__name__: f for f in (small, methods, formats, lists, shapes, stores)
}

if __name__ == "__main__":
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    print("| feature | seconds |\n|---|---|")
    for group in sys.argv[2:] or GROUPS:
        for name, took in GROUPS[group](Path(sys.argv[1])):
            print(f"| {name} | {took:.2g} |" if took < 10 else f"| {name} | {took:.0f} |", flush=True)

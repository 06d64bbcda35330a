"""Times the whole job beside the peer: in turn, on the same input, cores and Spark settings."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from corpora import CORPORA, write_corpus

ROOT = Path(__file__).parents[1]


class Timing(NamedTuple):
    seconds: float
    worker_megabytes: float  # the largest Python worker at its peak


def submit(arguments: list[object], log: Path) -> Timing:
    scripts = Path(sys.executable).parent
    command = [scripts / "spark-submit", "--properties-file", ROOT / "conf" / "local.conf", *arguments]
    environment = os.environ | {
        "PYSPARK_PYTHON": sys.executable,
        "PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}",
    }
    started, peak = time.perf_counter(), 0
    with log.open("w") as output:
        job = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT, env=environment)
        while job.poll() is None:
            with suppress(psutil.Error):
                workers = (p for p in job.children(recursive=True) if "pyspark.daemon" in p.cmdline())
                peak = max([peak, *(worker.memory_info().rss for worker in workers)])
            with suppress(psutil.TimeoutExpired):
                job.wait(0.5)
    if job.returncode:
        sys.exit(f"{arguments[0]} failed; see {log}")
    return Timing(time.perf_counter() - started, peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("peer_model", help="en_core_web_sm, by name or folder")
    parser.add_argument("--corpus", nargs="+", choices=CORPORA, default=list(CORPORA))
    args = parser.parse_args()
    folder = ROOT / "build" / "benchmark"
    folder.mkdir(parents=True, exist_ok=True)
    print("| corpus | documents | words | sentcore | peer | times as fast | largest worker | the peer's |")
    print("|---|---|---|---|---|---|---|---|")
    for name in args.corpus:
        source = folder / f"{name}.jsonl"
        count, words = write_corpus(name, args.data, source)
        ours, theirs = folder / f"{name}-sentcore", folder / f"{name}-peer"
        for output in (ours, theirs):
            shutil.rmtree(output, ignore_errors=True)
        dated = ["--time-column", "published"] if name == "reuters" else []
        score = [
            ROOT / "jobs" / "score_corpus.py",
            source,
            "--output",
            ours,
            "--text-column",
            "title,text",
            *dated,
        ]
        our = submit(score, ours.with_suffix(".log"))
        their = submit(
            [ROOT / "benchmarks" / "peer.py", source, theirs, args.peer_model], theirs.with_suffix(".log")
        )
        print(
            f"| {name} | {count:,} | {words:,} | {our.seconds:.1f} s | {their.seconds:.1f} s "
            f"| {their.seconds / our.seconds:.2f} "
            f"| {our.worker_megabytes:.0f} MB | {their.worker_megabytes:.0f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main()

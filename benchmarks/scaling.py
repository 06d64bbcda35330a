"""The scoring stage on one pinned core and on two. Usage: scaling.py DATA (Linux only)"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from corpora import write_corpus

FOLDER = Path(__file__).parents[1] / "build" / "benchmark"


def scoring_seconds(source: Path, cores: int) -> float:
    """From the log's "scoring" line to the end of the run."""
    shutil.rmtree(output := FOLDER / "scaling", ignore_errors=True)
    command = [
        "taskset", "--cpu-list", f"0-{cores - 1}", Path(sys.executable).with_name("sentcore"), "score",
        source, "--output", output, "--text-column", "title,text", "--master", f"local[{cores}]",
    ]  # fmt: skip
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        times = [time.perf_counter() for line in run.stdout or () if b" scoring " in line or b"Batch" in line]
    if run.returncode:
        sys.exit("the run failed")
    return times[1] - times[0]


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_corpus("reuters", Path(sys.argv[1]), source := FOLDER / "reuters.jsonl")
    one, two = (scoring_seconds(source, cores) for cores in (1, 2))
    print(f"one core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f} times as fast")

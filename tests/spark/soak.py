"""Score many copies of a corpus, and show whether any process's memory grows during the run.

    python -m tests.spark.soak corpus.jsonl [--copies 10]

The corpus is JSON Lines with a `text` field. Each copy gets its own ids.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SAMPLE_SECONDS = 1.0
STRETCHES = 5
ROLES = ("driver", "JVM", "Python worker")


def write_copies(corpus: Path, copies: int, target: Path) -> None:
    with target.open("w") as out:
        for copy in range(copies):
            with corpus.open(encoding="utf-8") as lines:
                for number, line in enumerate(lines):
                    print(json.dumps({"id": f"{copy}-{number}", "text": json.loads(line)["text"]}), file=out)


def megabytes(driver: psutil.Process) -> dict[str, float]:
    """The resident memory of the largest process in each role."""
    largest = dict.fromkeys(ROLES, 0.0)
    with suppress(psutil.NoSuchProcess):
        for process in (driver, *driver.children(recursive=True)):
            role = "driver" if process is driver else "JVM" if process.name() == "java" else "Python worker"
            largest[role] = max(largest[role], process.memory_info().rss / 1e6)
    return largest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_copies(args.corpus, args.copies, source := Path(folder, "soak.jsonl"))
        run = psutil.Popen(
            [Path(sys.executable).with_name("sentcore"), "score", source, "--output", f"{folder}/out"]
        )
        samples = []
        while run.poll() is None:
            samples.append(megabytes(run))
            time.sleep(SAMPLE_SECONDS)
    print(f"Peak MB in each of {STRETCHES} stretches of {len(samples) * SAMPLE_SECONDS / STRETCHES:.0f} s:")
    for role in ROLES:
        stretches = (
            samples[len(samples) * n // STRETCHES : len(samples) * (n + 1) // STRETCHES]
            for n in range(STRETCHES)
        )
        print(f"{role:14}", *(f"{max((s[role] for s in stretch), default=0):6.0f}" for stretch in stretches))
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())

"""Where the analyzer's time goes, on one core. Usage: stages.py DATA"""

import cProfile
import pstats
import sys
import time
from itertools import islice
from pathlib import Path

import sentcore
from sentcore.corpora import documents
from sentcore.document import calls
from sentcore.evaluation.scorecard import table

STORIES = 3000
# By stage: the file and function that hold it.
STAGES = {
    "segmenting": ("segmenting/__init__.py", "segment"),
    "the encoder, in ONNX Runtime": ("onnxruntime_inference_collection.py", "run"),
    "word pieces and shapes": ("inputs.py", "describe"),
    "its input vectors": ("runtime.py", "_embed"),
    "lemmas": ("embedded.py", "_lemmas"),
    "priors, steps and scores": ("analyzer.py", "score"),
    "entities, evidence and tables": ("results.py", "tables"),
}


def main(data: Path) -> None:
    texts = [f"{story['title']}\n\n{story['text']}" for story in islice(documents.reuters(data), STORIES)]
    analyzer = sentcore.load()
    analyzer.analyze(texts[:9]).tables()
    # Without the built-in calls, whose number would make the Python stages look slower than they are.
    with cProfile.Profile(builtins=False) as profile:
        started = time.perf_counter()
        for part in calls(texts):
            analyzer.analyze(texts[part]).tables()
        took = time.perf_counter() - started
    stats = pstats.Stats(profile).stats.items()  # type: ignore[attr-defined]
    shares = {
        stage: sum(row[3] for (path, _, name), row in stats if path.endswith(file) and name == function)
        / took
        for stage, (file, function) in STAGES.items()
    }
    print(
        *table(("stage", "% of the time"), [*shares.items(), ("the rest", 1 - sum(shares.values()))]),
        sep="\n",
    )
    print(f"{sum(len(text.split()) for text in texts) / took:,.0f} words a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

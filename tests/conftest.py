import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import sentcore
from sentcore.parsing.conllu_writer import conllu_sentences

ROOT = Path(__file__).parents[1]

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def analyzer():
    return sentcore.load()


@pytest.fixture(scope="session")
def stanza_models(analyzer, tmp_path_factory):
    """Stanza learns from our own parse of the example corpus."""
    pytest.importorskip("stanza")
    folder = tmp_path_factory.mktemp("stanza")
    texts = [
        json.loads(line)["text"] for line in (ROOT / "examples/corpus.jsonl").read_text("utf-8").splitlines()
    ]
    parsed = analyzer.parse([*texts, "We do n't know. They do n't care."])
    treebank = "".join(conllu_sentences(parsed.words, parsed.trees, ["1"] * (len(texts) + 1)))
    # A multiword token, such as Stanza's English models expand.
    treebank = treebank.replace("\n2\tdo\t", "\n2-3\tdon't" + "\t_" * 8 + "\n2\tdo\t").replace(
        "do n't", "don't"
    )
    (folder / "treebank.conllu").write_text(treebank, "utf-8")
    command = [sys.executable, ROOT / "tests/parsing/tiny_stanza.py", folder / "treebank.conllu", folder]
    subprocess.run(command, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    return folder

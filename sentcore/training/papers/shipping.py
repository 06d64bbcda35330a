"""Trains the shipped `papers` model. It learns from no test split, from no MPQA and from no headline."""

import json
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sentcore import model_files
from sentcore.analyzer import Analyzer
from sentcore.composition.flat import FlatModel
from sentcore.composition.lexical import LexicalWeights
from sentcore.composition.slices import Template
from sentcore.corpora import catalog
from sentcore.entities.committee import Committee
from sentcore.training.papers.fitting import Fitting, fit_committee, fit_flat, fit_recursive
from sentcore.training.papers.samples import Sample

SENTENCE_SETS = ("sst", "nyt", "dynasent-1", "dynasent-2", "tweeteval", "vader-tweets")
# The paper's members learn from five annotators; ours from five sets, each labelled by other people.
MEMBER_SETS = ("restaurants", "laptops", "mams", "newsmtsc-rw", "sentfin")
MEMBER_SENTENCES = 2000
# Chosen on the held sets and the trial headlines.
RECURSIVE = Fitting(cost=0.01, phrase_weight=0.3, neutral_weight=0.6)
FLAT = Fitting(cost=0.01, phrase_weight=0.3)
FLAT_TEMPLATE = Template("pol.wsd.pos.syn", "parallel")


class PapersModel(NamedTuple):
    recursive: LexicalWeights
    flat: FlatModel
    committee: Committee


def train(data: Path, analyzer: Analyzer) -> PapersModel:
    sample = Sample.of([e for name in SENTENCE_SETS for e in catalog.load(data, name, "train")], analyzer)
    members = []
    for name in MEMBER_SETS:
        examples = [example for example in catalog.load(data, name, "train") if example.targets]
        members.append(
            Sample.of(random.Random(0).sample(examples, min(MEMBER_SENTENCES, len(examples))), analyzer)
        )
    return PapersModel(
        fit_recursive(sample, RECURSIVE), fit_flat(sample, FLAT_TEMPLATE, FLAT), fit_committee(members)
    )


def save(folder: Path, parts: dict[str, LexicalWeights | FlatModel | Committee]) -> None:
    """A folder that `--model` takes. `parts` is by file name."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in parts.items():
        np.savez_compressed(folder / name, **part._asdict())
    settings = {"format_version": model_files.FORMAT_VERSION, "kind": "papers", "scorer": "dist"}
    (folder / "model.json").write_text(json.dumps(settings) + "\n", encoding="utf-8")


def ship(model: PapersModel) -> None:
    names = ("steps.npz", model_files.FLAT, model_files.COMMITTEE)
    save(model_files.SHIPPED / "papers", dict(zip(names, model, strict=True)))

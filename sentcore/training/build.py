"""Rebuilds the encoder and the `contextual` model. A stage whose result is already there is skipped."""

from itertools import pairwise
from pathlib import Path

import sentcore
from sentcore.model_files import SHIPPED
from sentcore.training import (
    distillation_text,
    first_stage,
    name_teacher,
    second_stage,
    sentiment_teacher,
    shipping,
    teacher_labels,
)

# The second stage runs twice, each time over the mentions and steps that the network before it finds.
NETWORKS = ("first-stage", "second-stage", "second-stage-again")


def fill_caches(data: Path, work: Path) -> None:
    texts = distillation_text.texts_to_label(data)
    for name, train, wanted, cache in (
        ("teacher", sentiment_teacher.train, texts, teacher_labels.SENTIMENT),
        ("name-teacher", name_teacher.train, distillation_text.texts_to_name(texts), teacher_labels.NAMES),
    ):
        checkpoint = work / f"{name}.pt"
        if missing := cache.missing(wanted):
            if not checkpoint.exists():
                train(data, checkpoint)
            cache.add(missing, checkpoint)


def build(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    fill_caches(data, work)
    checkpoints = [work / f"{name}.pt" for name in NETWORKS]
    if not checkpoints[0].exists():
        first_stage.train(data, checkpoints[0])
    for seed, (start, checkpoint) in enumerate(pairwise(checkpoints)):
        if not checkpoint.exists():
            draft = start.with_suffix("")
            shipping.export_network(data, start, draft, draft)
            second_stage.train(data, sentcore.load(draft), start, checkpoint, seed)
    shipping.export_network(data, checkpoints[-1], SHIPPED / "shared", SHIPPED / "contextual")
    shipping.fit_svms(data, SHIPPED / "contextual")

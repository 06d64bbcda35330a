"""Rebuilds the encoder and the `contextual` model. A stage whose result is already there is skipped."""

from itertools import pairwise
from pathlib import Path

import sentcore
from sentcore.model_files import SHIPPED
from sentcore.training import (
    distillation_text,
    first_stage,
    name_teacher,
    review_teacher,
    second_stage,
    sentiment_teacher,
    shipping,
    teacher_labels,
)
from sentcore.training.second_stage import Round

# Each round of the second stage is over the mentions and steps that the network before it finds.
# The last budget is set by the goal of twice the peer's speed on a CPU without VNNI.
ROUNDS = (Round(6, 3.5e-4), Round(6, 3.5e-4), Round(5, 2.5e-4), Round(6, 2.5e-4, budget=3650))


def fill_caches(data: Path, work: Path) -> None:
    others, reviews = distillation_text.texts_to_label(data)
    texts = others + reviews
    for name, train, wanted, cache in (
        ("teacher", sentiment_teacher.train, texts, teacher_labels.SENTIMENT),
        ("review-teacher", review_teacher.train, reviews, teacher_labels.REVIEWS),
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
    checkpoints = [work / "first-stage.pt", *(work / f"second-stage-{n + 1}.pt" for n in range(len(ROUNDS)))]
    if not checkpoints[0].exists():
        first_stage.train(data, checkpoints[0])
    for seed, (how, (start, checkpoint)) in enumerate(zip(ROUNDS, pairwise(checkpoints), strict=True)):
        if not checkpoint.exists():
            draft = start.with_suffix("")
            shipping.export_network(data, start, draft, draft)
            second_stage.train(data, sentcore.load(draft), start, checkpoint, how, seed)
    shipping.export_network(data, checkpoints[-1], SHIPPED / "shared", SHIPPED / "contextual")
    shipping.fit_svms(data, SHIPPED / "contextual")

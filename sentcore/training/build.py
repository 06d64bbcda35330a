"""Rebuilds the encoder and the `contextual` model. A stage whose result is already there is skipped."""

from pathlib import Path

import sentcore
from sentcore.model_files import SHIPPED
from sentcore.training import first_stage, second_stage, shipping, teacher, teacher_labels


def build(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    taught, first, second = (work / f"{name}.pt" for name in ("teacher", "first-stage", "second-stage"))
    if chunks := teacher_labels.missing_chunks(data):
        if not taught.exists():
            teacher.train(data, taught)
        teacher_labels.label(data, taught, chunks)
    if not second.exists():
        if not first.exists():
            first_stage.train(data, first)
        draft = work / "first-stage"
        shipping.export_network(data, first, draft, draft)
        second_stage.train(data, sentcore.load(draft), first, second)
    shipping.export_network(data, second, SHIPPED / "shared", SHIPPED / "contextual")
    shipping.fit_svms(data, SHIPPED / "contextual")

"""A teacher: RoBERTa, fine-tuned with heads on every piece.

The heads are linear and a span is the mean of its pieces, so one pass labels every span.
"""

import logging
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sentcore.encoder.runtime import open_session
from sentcore.training.graph import Graph, observe
from sentcore.training.network import parts_of
from sentcore.training.schedule import batches_by_length, quickest_precision, rate

log = logging.getLogger(__name__)

BATCH_PIECES = 800


class Body(NamedTuple):
    name: str
    width: int
    frozen_layers: int  # these need no backward pass, which is two thirds of a layer's cost
    peak_rate: float


BASE, LARGE = Body("FacebookAI/roberta-base", 768, 3, 5e-5), Body("FacebookAI/roberta-large", 1024, 8, 3e-5)


class Teacher(nn.Module):
    def __init__(self, body: Body, outputs: int) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(
            body.name, add_pooling_layer=False, attn_implementation="eager",
            attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0,
        )  # fmt: skip
        self.heads = nn.Linear(body.width, outputs)
        self.tokenizer = AutoTokenizer.from_pretrained(body.name)

    def forward(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        """Logits by text, piece and output; and each piece's character offsets."""
        pieces = self.pieces(texts)
        states = self.body(pieces["input_ids"], pieces["attention_mask"]).last_hidden_state
        return self.heads(states), pieces["offset_mapping"]

    def pieces(self, texts: list[str]) -> dict[str, Tensor]:
        return self.tokenizer(
            texts, padding=True, truncation=True, max_length=160,
            return_offsets_mapping=True, return_tensors="pt",
        )  # fmt: skip


class QuickTeacher:
    """A teacher in int8, for texts of equally many pieces. `sample` sets the activations' scales."""

    def __init__(self, checkpoint: Path, sample: list[str]) -> None:
        weights = torch.load(checkpoint)
        outputs, width = weights["heads.weight"].shape
        teacher = Teacher(LARGE if width == LARGE.width else BASE, outputs).eval()
        teacher.load_state_dict(weights)
        seen, graph, config = observe(teacher, ([[text]] for text in sample)), Graph(), teacher.body.config
        states = "pieces"
        for layer in teacher.body.encoder.layer:
            states = graph.layer(
                states, parts_of(layer), seen, config.hidden_size // config.num_attention_heads, relu=False
            )
        shape = ["texts", "pieces", config.hidden_size]
        self._session = open_session(graph.serialize({"pieces": shape}, {states: shape}))
        self.teacher = teacher

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        pieces = self.teacher.pieces(texts)
        [states] = self._session.run(
            None, {"pieces": self.teacher.body.embeddings(pieces["input_ids"]).numpy()}
        )
        return self.teacher.heads(torch.from_numpy(states)), pieces["offset_mapping"]


def span_means(logits: Tensor, offsets: Tensor, spans: Tensor) -> Tensor:
    """For each range of characters, the mean over the pieces that overlap it."""
    inside = (offsets[:, 0] < spans[:, 1:2]) & (offsets[:, 1] > spans[:, :1])
    return inside.float() @ logits / inside.sum(1, keepdim=True).clamp(min=1)


class Exercise(NamedTuple):
    text: str
    loss: Callable[[Tensor, Tensor], Tensor]  # of the text's logits and offsets


def fine_tune(
    body: Body, outputs: int, passes: list[list[Exercise]], checkpoint: Path, rng: random.Random
) -> None:
    torch.manual_seed(0)
    model = Teacher(body, outputs)
    model.body.embeddings.requires_grad_(False)
    model.body.encoder.layer[: body.frozen_layers].requires_grad_(False)
    batches = []
    for exercises in passes:
        lengths = [len(ids) for ids in model.tokenizer([e.text for e in exercises])["input_ids"]]
        batches += [[exercises[i] for i in batch] for batch in batches_by_length(lengths, BATCH_PIECES, rng)]
    free = [p for p in model.body.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": free}, {"params": model.heads.parameters()}], fused=True)
    running = 1.1
    for step, batch in enumerate(batches):
        with quickest_precision():
            logits, offsets = model([exercise.text for exercise in batch])
        rows = zip(batch, logits.float(), offsets, strict=True)
        loss = torch.stack([exercise.loss(*row) for exercise, *row in rows])
        (loss.sum() / 32).backward()
        running += 0.02 * (loss.mean().item() - running)
        for group, scale in zip(optimizer.param_groups, (1, 10), strict=True):
            group["lr"] = body.peak_rate * scale * rate(step / len(batches))
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            log.info("teacher: batch %d of %d, loss %.3f", step, len(batches), running)
        if step % 400 == 399 or step == len(batches) - 1:
            torch.save(model.state_dict(), checkpoint.with_suffix(".partial"))
    checkpoint.with_suffix(".partial").rename(checkpoint)

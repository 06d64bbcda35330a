"""Fine-tunes the teacher: RoBERTa with a sentence, a phrase and a target head on every piece.

The heads are linear and a span is the mean of its pieces, so one pass labels every span.
"""

import logging
import random
from itertools import cycle, islice
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sentcore.corpora import catalog
from sentcore.corpora.example import Example, Labelled
from sentcore.encoder.runtime import open_session
from sentcore.training.graph import Graph, observe
from sentcore.training.lessons import PHRASE, SENTENCE, TARGET, polarity_weights
from sentcore.training.network import parts_of
from sentcore.training.schedule import batches_by_length, quickest_precision, rate

log = logging.getLogger(__name__)

BASE = "FacebookAI/roberta-base"
# Frozen layers need no backward pass, which is two thirds of a layer's cost.
FROZEN_LAYERS = 3
BATCH_PIECES = 800
PEAK_RATE = 5e-5
# Sentences drawn from each set. A quota above a set's size goes round it again.
QUOTAS = {
    "sst": 5000, "dynasent-1": 6200, "dynasent-2": 1260, "tweeteval": 3200, "nyt": 5500, "vader-tweets": 1500,
    "pros-cons": 300, "restaurants": 4000, "laptops": 4000, "mams": 4300, "newsmtsc-rw": 8500,
    "sentfin": 9000, "dong": 800, "opener": 700, "huliu": 1000, "written": 9000,
}  # fmt: skip


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, attn_implementation="eager",
            attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0,
        )  # fmt: skip
        self.heads = nn.Linear(self.body.config.hidden_size, 9)
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)

    def forward(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        """Logits by text, piece, head and polarity; and each piece's character offsets."""
        pieces = self.pieces(texts)
        states = self.body(pieces["input_ids"], pieces["attention_mask"]).last_hidden_state
        return self.heads(states).unflatten(-1, (3, 3)), pieces["offset_mapping"]

    def pieces(self, texts: list[str]) -> dict[str, Tensor]:
        return self.tokenizer(
            texts, padding=True, truncation=True, max_length=160,
            return_offsets_mapping=True, return_tensors="pt",
        )  # fmt: skip


class QuickTeacher:
    """The teacher in int8, for texts of equally many pieces. `sample` sets the activations' scales."""

    def __init__(self, teacher: Teacher, sample: list[str]) -> None:
        seen, graph, config = observe(teacher, ([[text]] for text in sample)), Graph(), teacher.body.config
        states = "pieces"
        for layer in teacher.body.encoder.layer:
            states = graph.layer(
                states, parts_of(layer), seen, config.hidden_size // config.num_attention_heads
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
        return self.teacher.heads(torch.from_numpy(states)).unflatten(-1, (3, 3)), pieces["offset_mapping"]


def span_means(logits: Tensor, offsets: Tensor, spans: Tensor) -> Tensor:
    """For each range of characters, the mean over the pieces that overlap it."""
    inside = (offsets[:, 0] < spans[:, 1:2]) & (offsets[:, 1] > spans[:, :1])
    return inside.float() @ logits / inside.sum(1, keepdim=True).clamp(min=1)


def _loss(example: Example, weights: Tensor, logits: Tensor, offsets: Tensor) -> Tensor:
    whole = () if example.polarity is None else (Labelled(0, len(example.text), example.polarity),)
    total = logits.new_zeros(())
    for head, labelled in ((SENTENCE, whole), (PHRASE, example.phrases), (TARGET, example.targets)):
        if labelled:
            spans = torch.tensor(labelled)
            losses = nn.functional.cross_entropy(
                span_means(logits[:, head], offsets, spans), spans[:, 2], reduction="none"
            )
            if head == PHRASE:
                total = total + losses.mean()
            else:
                total = total + (losses * weights[spans[:, 2]]).sum() / len(spans) ** 0.5
    return total


def train(data: Path, checkpoint: Path) -> None:
    torch.manual_seed(0)
    model, rng = Teacher(), random.Random(0)
    items = []
    for name, quota in QUOTAS.items():
        pool = [e for e in catalog.load(data, name, "train") if e.polarity is not None or e.targets]
        weights = torch.from_numpy(polarity_weights(pool))
        items += [(e, weights) for e in islice(cycle(rng.sample(pool, len(pool))), quota)]
    model.body.embeddings.requires_grad_(False)
    model.body.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    lengths = [len(ids) for ids in model.tokenizer([e.text for e, _ in items])["input_ids"]]
    batches = batches_by_length(lengths, BATCH_PIECES, rng)
    body = [p for p in model.body.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": model.heads.parameters()}], fused=True)
    running = 1.1
    for step, batch in enumerate(batches):
        with quickest_precision():
            logits, offsets = model([items[i][0].text for i in batch])
        rows = zip(batch, logits.float(), offsets, strict=True)
        loss = torch.stack([_loss(*items[i], *row) for i, *row in rows])
        (loss.sum() / 32).backward()
        running += 0.02 * (loss.mean().item() - running)
        for group, scale in zip(optimizer.param_groups, (1, 10), strict=True):
            group["lr"] = PEAK_RATE * scale * rate(step / len(batches))
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            log.info("teacher: batch %d of %d, loss %.3f", step, len(batches), running)
        if step % 400 == 399 or step == len(batches) - 1:
            torch.save(model.state_dict(), checkpoint.with_suffix(".partial"))
    checkpoint.with_suffix(".partial").rename(checkpoint)

"""The encoder's training loop."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from sentcore.document import Ints, bounds_of, distinct
from sentcore.encoder.inputs import describe
from sentcore.training.lessons import TAGS, TARGET, Lesson
from sentcore.training.network import BASE, Network, Outputs
from sentcore.training.pruning import Pruner, cost
from sentcore.training.schedule import batches_by_length, quickest_precision, rate

log = logging.getLogger(__name__)

BATCH_WORDS = 900
# A word's tags weigh this much beside a sentence's sentiment.
TAG_WEIGHTS = {
    "arcs": 0.14,
    "relation": 0.1,
    "word_class": 0.08,
    "lemma": 0.06,
    "name_tag": 0.35,
    "veil": 0.15,
}
# The pull between the answers for a lesson and for its twin. It is doubled for mentions.
TWIN_WEIGHT = 0.7
PRUNING_SHARE = 0.2  # of the steps, when pruning
CUTS, WATCHED_STEPS = 12, 60  # in all, and before each


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def network_inputs(
    lessons: list[Lesson], tokenizer: Tokenizer, valence: Callable[[str], int]
) -> tuple[Tensor, Tensor, Tensor, Ints]:
    forms, form = distinct([f for lesson in lessons for f in lesson.forms])
    pieces, shape, valences = (torch.from_numpy(x[form]).long() for x in describe(forms, tokenizer, valence))
    return pieces, shape, valences, bounds_of([len(lesson.forms) for lesson in lessons])


def _tag_losses(outputs: Outputs, lessons: list[Lesson]) -> dict[str, Tensor]:
    tags = torch.full((*outputs.veil.shape, len(TAGS)), -1)
    name_tags = torch.zeros_like(outputs.name_tag)
    for row, lesson in enumerate(lessons):
        for gold, given in ((tags, lesson.tags), (name_tags, lesson.name_tags)):
            if given is not None:
                gold[row, 1 : 1 + len(given)] = torch.from_numpy(given)
    known = tags[..., 0] >= 0
    found = {
        name: functional.cross_entropy(getattr(outputs, name)[known], gold, reduction="sum")
        for name, gold in zip(TAGS, tags[known].unbind(-1), strict=True)
    }
    found["name_tag"] = -(outputs.name_tag.log_softmax(-1) * name_tags).sum()
    found["veil"] = functional.binary_cross_entropy_with_logits(
        outputs.veil, name_tags[..., 1:].sum(-1), name_tags.sum(-1), reduction="sum"
    )
    return {name: TAG_WEIGHTS[name] * loss for name, loss in found.items()}


def losses(network: Network, outputs: Outputs, lessons: list[Lesson]) -> dict[str, Tensor]:
    found = _tag_losses(outputs, lessons)
    spans = torch.from_numpy(np.concatenate([lesson.spans for lesson in lessons]))
    row = torch.from_numpy(np.repeat(np.arange(len(lessons)), [len(lesson.spans) for lesson in lessons]))
    kind, first, last = spans[:, :3].long().unbind(1)
    logits = torch.cat((network.heads["sentiment"](outputs.ctx), outputs.aspect_tag), -1)
    sums = logits.unflatten(-1, (-1, 3)).cumsum(1)
    means = (sums[row, last, kind] - sums[row, first, kind]) / (last - first)[:, None]
    found["sentiment"] = -(means.log_softmax(-1) * spans[:, 3:]).sum()
    # Twins come last, in the order of the lessons that have one.
    paired = torch.tensor([lesson.twin is not None for lesson in lessons])[row]
    gaps = means[paired] - means[len(means) - int(paired.sum()) :]
    distances = ((gaps - gaps.mean(1, keepdim=True)).square().sum(1) + 1e-3).sqrt()
    found["twins"] = (
        TWIN_WEIGHT * (distances * spans[paired, 3:].sum(1) * (1 + (kind[paired] == TARGET))).sum()
    )
    return found


def _with_twins(lessons: list[Lesson]) -> list[Lesson]:
    return lessons + [lesson.twin for lesson in lessons if lesson.twin]


def cut_schedule(start: int, budget: int, steps: int) -> dict[int, int]:
    """By step, the cost to cut to: quickly at first, while there is slack."""
    done = np.arange(1, CUTS + 1) / CUTS
    costs = budget + (start - budget) * (1 - done) ** 2
    return {int(steps * PRUNING_SHARE * share): int(c) for share, c in zip(done, costs, strict=True)}


def fit(
    network: Network,
    passes: list[list[Lesson]],
    valence: Callable[[str], int],
    checkpoint: Path,
    peak_rate: float,
    budget: int | None = None,
) -> None:
    """With a `budget`, the layers are pruned to that `pruning.cost` on the way."""
    rng, tokenizer = random.Random(0), base_tokenizer()
    batches = [
        _with_twins([lessons[i] for i in batch])
        for lessons in passes
        for batch in batches_by_length([lesson.size + 1 for lesson in lessons], BATCH_WORDS, rng)
    ]
    fresh = [*network.heads.parameters(), *network.veil.parameters()]
    fresh += [network.shapes, network.valences, network.blank, network.parts]
    body = [*network.layers.parameters(), *network.norm.parameters(), network.positions, network.opening]
    dense = torch.optim.AdamW([{"params": body}, {"params": fresh}], betas=(0.9, 0.98), fused=True)
    sparse = torch.optim.SparseAdam(network.pieces.parameters())
    cuts = cut_schedule(cost(network.layers), budget, len(batches)) if budget else {}
    pruner = None
    totals: dict[str, float] = defaultdict(float)
    network.train()
    for step, lessons in enumerate(batches):
        if not pruner and any(0 <= cut - step < WATCHED_STEPS for cut in cuts):
            pruner = Pruner(network)
        with quickest_precision():
            outputs = network(*network_inputs(lessons, tokenizer, valence))
        found = losses(network, Outputs(*(output.float() for output in outputs)), lessons)
        (torch.stack(list(found.values())).sum() / 40).backward()
        for group, scale in zip([*dense.param_groups, *sparse.param_groups], (1, 5, 1), strict=True):
            group["lr"] = peak_rate * scale * rate(step / len(batches))
        nn.utils.clip_grad_norm_([p for group in dense.param_groups for p in group["params"]], 2.0)
        dense.step()
        sparse.step()
        network.zero_grad()
        if pruner and step in cuts:
            pruner.cut(cuts[step], dense)
            pruner = None
        for name, loss in found.items():
            totals[name] += loss.item() / 100
        if step % 100 == 99 or step == len(batches) - 1:
            log.info("step %d of %d: %s", step + 1, len(batches), {n: round(v, 2) for n, v in totals.items()})
            totals.clear()
            torch.save(network.state_dict(), checkpoint.with_suffix(".partial"))
    checkpoint.with_suffix(".partial").rename(checkpoint)

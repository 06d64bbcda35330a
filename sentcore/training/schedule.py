"""Batches, learning rates and precision, shared by the teacher and the encoder."""

import random
from itertools import cycle, islice

import torch

WARM_UP = 0.05


def quickest_precision() -> torch.autocast:
    """Products in bfloat16 on a CPU that has them, where they are four times as quick."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def rate(progress: float) -> float:
    """The share of the peak learning rate: a short climb, then a straight fall."""
    return min((progress + 1e-3) / WARM_UP, (1 - progress) / (1 - WARM_UP))


def draw[T](pool: list[T], count: int, rng: random.Random) -> list[T]:
    """Goes through the pool in a shuffled order, and round it again if it is too small."""
    return list(islice(cycle(rng.sample(pool, len(pool))), count))


def batches_by_length(lengths: list[int], tokens: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of about `tokens` positions, of like length so that little is padding."""
    batches: list[list[int]] = [[]]
    for i in sorted(range(len(lengths)), key=lambda i: (lengths[i], rng.random())):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[i] > tokens:
            batches.append([])
        batches[-1].append(i)
    rng.shuffle(batches)
    return batches

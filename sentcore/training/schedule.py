"""Batches and learning rates, shared by the teacher and the encoder."""

import random

WARM_UP = 0.05


def rate(progress: float) -> float:
    """The share of the peak learning rate: a short climb, then a straight fall."""
    return min((progress + 1e-3) / WARM_UP, (1 - progress) / (1 - WARM_UP))


def batches_by_length(lengths: list[int], tokens: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of about `tokens` positions, of like length so that little is padding."""
    batches: list[list[int]] = [[]]
    for i in sorted(range(len(lengths)), key=lambda i: (lengths[i], rng.random())):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[i] > tokens:
            batches.append([])
        batches[-1].append(i)
    rng.shuffle(batches)
    return batches

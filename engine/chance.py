"""Draws that both games' varied scenarios use. They return plain Python values, as a scenario file holds."""

from typing import TypeVar

import numpy as np

from .records import Array

Value = TypeVar("Value")

_PASSES = 3


def happens(random: np.random.Generator, chance: float) -> bool:
    return random.random() < chance


def whole(random: np.random.Generator, least: int, most: int) -> int:
    return int(random.integers(least, most + 1))


def pick(random: np.random.Generator, weights: dict[Value, float]) -> Value:
    shares = np.array(list(weights.values()), float)
    return list(weights)[random.choice(len(shares), p=shares / shares.sum())]


def spread_out(random: np.random.Generator, distances: Array, count: int) -> list[int]:
    """Some places that are well apart, though not always the furthest, in no particular order."""
    chosen = random.choice(len(distances), count, replace=False).tolist()
    for _ in range(_PASSES * count):
        room = distances[chosen[1:]].min(axis=0)
        chosen = [*chosen[1:], int(random.choice(np.flatnonzero(room >= 0.85 * room.max())))]
    return random.permutation(chosen).tolist()

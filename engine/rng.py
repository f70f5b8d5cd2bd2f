"""Counter-based random numbers: a draw depends on a key and a count, not on who drew before."""

from typing import Annotated, Any

import numpy as np

from .kernel import small_kernel
from .records import Int64

Key = Any  # a uint64, or outside kernels an array of them


class Stream:
    """A record that keeps its own count."""

    key: Annotated[Key, np.uint64]
    draws: Int64


@small_kernel
def mix(key: Key, count: Any) -> Key:
    """The `count`-th output of SplitMix64 seeded with `key`. It is a good key in turn."""
    bits = key + (np.uint64(count) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@small_kernel
def below(key: Key, count: int, bound: int) -> int:
    """A whole number from 0 to `bound` - 1."""
    return (np.int64(mix(key, count) >> np.uint64(33)) * bound) >> 31  # pyright: ignore[reportReturnType]


@small_kernel
def uniform(key: Key, count: Any) -> Any:
    """A number from 0 up to 1."""
    return (mix(key, count) >> np.uint64(40)) * 2.0**-24


@small_kernel
def draw_below(stream: Stream, bound: int) -> int:
    stream.draws += 1
    return below(stream.key, stream.draws, bound)

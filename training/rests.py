"""Seats whose turns have just ended.

The critic judges them too, so that a turn's last decisions are not blamed for all that the rivals then do.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from ..engine.records import Array


class Rests(NamedTuple):
    chairs: Array
    turns: Array  # the next one of each, of which the rest counts as part
    state: Tensor
    scripted_rivals: Tensor

    def only(self, which: Array) -> Self:
        picks = torch.as_tensor(which, device=self.state.device)
        return type(self)(
            self.chairs[which], self.turns[which], self.state[picks], self.scripted_rivals[picks]
        )


class Lot(NamedTuple):
    """The rests that go with one minibatch."""

    places: Array  # among all
    state: Any  # encoded


def joined(groups: Sequence[Rests]) -> Rests:
    chairs, turns, states, rivals = zip(*groups, strict=True)
    return Rests(np.concatenate(chairs), np.concatenate(turns), torch.cat(states), torch.cat(rivals))


def deal(
    rests: Rests, count: int, encode: Callable[[Tensor, Tensor], Any], random: np.random.Generator
) -> list[Lot]:
    """At random into `count` lots, or fewer if they run out."""
    shuffled = random.permutation(len(rests.chairs))
    return [
        Lot(places, encode(*rests.only(places)[2:]))
        for places in np.array_split(shuffled, count)
        if len(places)
    ]

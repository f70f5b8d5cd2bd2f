"""Rewards. A rank is 0 until it is settled, which for a seat that is out is at once."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..engine.inputs import InputError, unknown
from ..engine.records import Array


def rank_rewards(ranks: Array) -> Array:
    """Seats beaten less seats lost to, scaled so that a sole first is 1 and a sole last -1. Zero-sum."""
    seats = ranks.shape[-1]
    equals = (ranks[..., :, None] == ranks[..., None, :]).sum(-1)
    return (seats + 2 - 2 * ranks - equals) / (seats - 1)


def win_shares(ranks: Array) -> Array:
    """1 for the winner; a shared first place is split."""
    first = ranks == 1
    return first / np.maximum(first.sum(-1, keepdims=True), 1)


def win_rewards(ranks: Array) -> Array:
    """1 for a sole winner; the others share -1. Zero-sum."""
    seats = ranks.shape[-1]
    return (seats * win_shares(ranks) - 1) / (seats - 1)


REWARDS = {"rank": rank_rewards, "win": win_rewards}


class Transition(NamedTuple):
    """A step, as a user's reward function sees it: before ended games restart. Arrays are [games, seats]."""

    ranks: Array
    done: Array  # this step settled the seat's rank
    before: Array  # each seat's share of the public standing, from 0 to 1
    after: Array
    observe: Callable[[], Array]  # [games, seats, features]: each seat's own observation after the step


RewardFunction = Callable[[Transition], Array]


class Rewards:
    """Pays a seat by its rank when that is settled, or by a user's function at every step."""

    def __init__(self, reward: str | RewardFunction, shaping: float, discount: float) -> None:
        if not callable(reward) and reward not in REWARDS:
            raise InputError(unknown("reward", str(reward), REWARDS))
        if not (0 <= shaping < math.inf and 0 < discount <= 1):
            raise InputError(
                f"shaping is 0 or more, its discount above 0 and at most 1 (got {shaping} and {discount})"
            )
        self._reward, self._shaping, self._discount = reward, shaping, discount
        self.every_step = callable(reward) or shaping > 0

    def payouts(self, seats: int) -> Array:
        """[rank, how many seats have it]: what a seat is paid once its rank is settled."""
        rank, equals, seat = np.ogrid[: seats + 1, : seats + 1, :seats]
        paid = REWARDS["rank" if callable(self._reward) else self._reward](rank * (seat < equals))[..., 0]
        return (paid * (not callable(self._reward))).astype(np.float32)

    def of_step(self, step: Transition) -> Array:
        """A seat whose rank was settled earlier gets nothing."""
        playing = step.ranks == 0
        played = playing | step.done
        reward = self._shaping * (
            self._discount * _potential(step.after, playing) - _potential(step.before, played)
        )
        if callable(self._reward):
            own = np.asarray(self._reward(step), np.float64)
            if own.shape != played.shape or not np.isfinite(own[played]).all():
                raise ValueError(
                    f"a reward function must return finite numbers of shape {played.shape} (got {own.shape})"
                )
            reward += own
        return np.where(played, reward, 0)


def shares_of(amounts: Array) -> Array:
    return amounts / np.maximum(amounts.sum(-1, keepdims=True), 1)


def _potential(shares: Array, playing: Array) -> Array:
    """The lead over the mean of those still playing. Being 0 at a seat's end, it changes no best play."""
    mean = (shares * playing).sum(-1, keepdims=True) / np.maximum(playing.sum(-1, keepdims=True), 1)
    return (shares - mean) * playing

"""Rewards from ranks. A rank is 0 until it is settled, which for a seat that is out is at once."""

import numpy as np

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

"""Observations, actions and rewards: a batch of games, and PettingZoo faces on it."""

import pettingzoo

from ..engine import GAMES
from .batch import Batch, Seen, make_batch

__all__ = ["Batch", "Seen", "make_batch"]

for _game in GAMES:
    _id = f"starseat/{_game}-v0"
    pettingzoo.register("aec", _id, f"{__name__}.aec:AecEnv", kwargs={"game": _game})
    pettingzoo.register("parallel", _id, f"{__name__}.parallel:ParallelEnv", kwargs={"game": _game})

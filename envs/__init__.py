"""Observations, actions and rewards: a batch of games, and PettingZoo faces on it.

Importing it also registers the one-seat Gymnasium environments, which live in `arena` as they need agents.
"""

from importlib import import_module

import gymnasium
import pettingzoo

from ..engine import GAMES
from .batch import Batch, make_batch
from .rewards import Transition
from .seen import Seen
from .snapshot import Snapshot

__all__ = ["Batch", "Seen", "Snapshot", "Transition", "make_batch"]

for _game in GAMES:
    _id = f"starseat/{_game}-v0"
    pettingzoo.register("aec", _id, f"{__name__}.aec:AecEnv", kwargs={"game": _game})
    pettingzoo.register("parallel", _id, f"{__name__}.parallel:ParallelEnv", kwargs={"game": _game})
    gymnasium.register(
        f"starseat/{import_module(f'.{_game}', __name__).TITLE}-v0",
        entry_point="starseat.arena.gym_env:SeatEnv",
        vector_entry_point="starseat.arena.gym_vector:SeatVectorEnv",
        kwargs={"game": _game},
    )

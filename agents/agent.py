"""What every agent is, and the two that need no knowledge of a game."""

from abc import ABC, abstractmethod

import numpy as np

from ..engine.inputs import Json
from ..engine.records import Array
from ..envs.batch import Batch

Orders = dict[tuple[int, int], Json]  # complete orders, by game and seat


class Agent(ABC):
    """Plays any number of seats of a batch at once, each from that seat's knowledge alone."""

    def __init__(self, name: str, seed: int = 0) -> None:
        self.name, self.seed = name, seed

    def act(self, batch: Batch) -> Array:
        """Actions for every acting seat, for `batch.step`."""
        actions = batch.default_actions()
        self.decide(batch, np.flatnonzero(batch.seen.acting), actions, {})
        return actions

    @abstractmethod
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        """Fill in `actions`, or add to `orders`, for these rows. A row is `game * batch.actors + actor`."""


class Idle(Agent):
    """Takes the default of every choice."""

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        batch.by_row(actions)[rows] = 0


class Random(Agent):
    """Chooses evenly among what the mask allows."""

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        batch.sample_into(actions, rows, self.seed)

"""Who sits where in each game of a batch."""

from collections.abc import Sequence

import numpy as np

from ..agents.agent import Agent, Orders
from ..engine.records import Array
from ..envs.batch import Batch, Seen

VACANT = -1  # a seat whose actions the caller supplies


class Seating:
    def __init__(self, batch: Batch, agents: Sequence[Agent], places: Array) -> None:
        """`places[game, seat]` is an index into `agents`, or VACANT. Both may change between steps."""
        self.batch, self.agents, self.places = batch, list(agents), places

    def rows_of(self, agent: int) -> Array:
        """The rows in which an agent is to act now."""
        seen = self.batch.seen
        return np.flatnonzero((np.take_along_axis(self.places, seen.seat, axis=1) == agent) & seen.acting)

    def step(self, actions: Array | None = None) -> Seen:
        """Let every agent decide, and play. `actions` holds those of the vacant seats."""
        actions = self.batch.default_actions() if actions is None else actions
        orders: Orders = {}
        for index, agent in enumerate(self.agents):
            if len(rows := self.rows_of(index)):
                agent.decide(self.batch, rows, actions, orders)
        return self.batch.step(actions, orders)

    def play_out(self) -> Array:
        """Play every game of a batch without autoreset to its end. Returns the ranks."""
        while self.batch.seen.acting.any():
            self.step()
        return self.batch.seen.ranks

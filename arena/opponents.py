"""Who fills the other seats of a learner's games."""

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from typing import Protocol

import numpy as np

from ..agents.agent import Agent
from ..agents.naming import make_agent
from ..engine.inputs import InputError
from ..engine.records import Array

AnyAgent = str | Path | Agent
AnyOpponents = AnyAgent | Sequence[AnyAgent] | Mapping[AnyAgent, float]


class Opponents(Protocol):
    @property
    def agents(self) -> list[Agent]:
        """The list may grow, and its agents be replaced, while games are under way."""
        ...

    def draw(self, random: np.random.Generator, games: int, others: int) -> Array:
        """[games, others]: indices into `agents`."""
        ...

    def record(self, places: Array, ranks: Array) -> None:
        """Told of the tables, as `Seating.places`, whose learner has just been ranked."""

    def close(self) -> None: ...


class Mix:
    """One AGENT, a list of equally likely ones, or a dict of weights. Each seat of each game is drawn."""

    def __init__(self, given: AnyOpponents) -> None:
        if isinstance(given, Mapping):
            entries, weights = list(given), list(given.values())
        else:
            entries = [given] if isinstance(given, AnyAgent) or not isinstance(given, Sequence) else given
            weights = [1.0] * len(entries)
        if not entries or not all(isinstance(entry, AnyAgent) for entry in entries):
            raise InputError("opponents: must be an agent or its name, a list of them, or a dict of weights")
        if not all(np.isreal(weight) and 0 <= weight < inf for weight in weights) or not any(weights):
            raise InputError("opponents: weights must be numbers from 0 up, and not all 0")
        self.agents = [
            entry if isinstance(entry, Agent) else make_agent(entry, seed)
            for seed, entry in enumerate(entries, 1)
        ]
        self._made = [agent for agent, entry in zip(self.agents, entries, strict=True) if agent is not entry]
        self._chances = np.divide(weights, sum(weights))

    def draw(self, random: np.random.Generator, games: int, others: int) -> Array:
        return random.choice(len(self.agents), (games, others), p=self._chances)

    def record(self, places: Array, ranks: Array) -> None:
        """The weights are fixed, so results do not matter."""

    def close(self) -> None:
        """Agents that the caller made are the caller's to close."""
        for agent in self._made:
            agent.close()

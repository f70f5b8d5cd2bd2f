"""The learner's opponents: scripts, itself, and its past selves."""

from copy import deepcopy

import numpy as np

from ..agents.agent import Agent
from ..agents.learned import Learned
from ..agents.naming import make_agent
from ..agents.network import Policy
from ..arena.seating import VACANT
from ..engine.records import Array
from .config import TrainingConfig

LEARNER = VACANT
_MEMORY = 2_000  # games: older results against an opponent fade
_LEAST_WEIGHT = 0.05  # so that no opponent is forgotten


class Pool:
    """`agents` holds the configured opponents, then the snapshots."""

    def __init__(self, config: TrainingConfig, game: str) -> None:
        self._config, self._game = config, game
        self.agents: list[Agent] = [make_agent(name, seed) for seed, name in enumerate(config.opponents, 1)]
        self.snapshots_taken = 0
        self.wins, self.games = np.zeros((2, len(self.agents) + config.snapshots))

    @property
    def snapshots(self) -> list[Policy]:
        return [
            agent.policy for agent in self.agents[len(self._config.opponents) :] if isinstance(agent, Learned)
        ]

    def add_snapshot(self, policy: Policy) -> None:
        """Once the pool is full it replaces the oldest, also in games under way."""
        place = len(self._config.opponents) + self.snapshots_taken % self._config.snapshots
        name = f"snapshot {place - len(self._config.opponents) + 1}"
        self.agents[place : place + 1] = [
            Learned(name, self._game, deepcopy(policy).requires_grad_(False), place + 1)
        ]
        self.wins[place] = self.games[place] = 0
        self.snapshots_taken += 1

    def draw_places(self, random: np.random.Generator, games: int, seats: int) -> Array:
        """The learner takes a random seat. Each other seat favours the opponents that it loses to."""
        config, fixed = self._config, len(self._config.opponents)
        hardness = (1 - (self.wins + 0.5) / (self.games + 1))[: len(self.agents)] ** 2 + _LEAST_WEIGHT
        chances = [config.self_play or float(not self.agents)]
        for part, share in (
            (hardness[:fixed], 1 - config.self_play - config.snapshot_play),
            (hardness[fixed:], config.snapshot_play),
        ):
            chances += (max(share, 1e-9) * part / max(part.sum(), 1e-9)).tolist()
        places = random.choice(len(chances), (games, seats), p=np.divide(chances, sum(chances))) + LEARNER
        places[np.arange(games), random.integers(seats, size=games)] = LEARNER
        return places

    def record(self, places: Array, shares: Array) -> None:
        """Note the win share of the learner's seats against each opponent at each finished table."""
        learner = places == LEARNER
        share = (shares * learner).sum(axis=1) / learner.sum(axis=1)
        for index in range(len(self.agents)):
            met = (places == index).any(axis=1)
            kept = (1 - 1 / _MEMORY) ** met.sum()
            self.wins[index] = kept * self.wins[index] + share[met].sum()
            self.games[index] = kept * self.games[index] + met.sum()

    def win_rates(self) -> dict[str, float]:
        played = (index for index in range(len(self.agents)) if self.games[index])
        return {self.agents[index].name: float(self.wins[index] / self.games[index]) for index in played}

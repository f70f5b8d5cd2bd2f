"""PettingZoo's Parallel face. In a turn-based game, agents who wait may only pass."""

from typing import Any

import pettingzoo

from ..engine.inputs import Json
from .table import Table


class ParallelEnv(Table, pettingzoo.ParallelEnv[str, Any, Any]):
    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[Json, dict[str, Json]]:
        self._begin(seed)
        return {agent: self.observe(agent) for agent in self.agents}, self._infos(self.agents)

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Json, dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]:
        agents = self.agents
        if not agents:
            raise RuntimeError("no game is in progress; call reset()")
        outcome = self._play({agent: self._check(agent, action) for agent, action in actions.items()}, agents)
        self.agents = [
            agent for agent in agents if not (outcome.terminations[agent] or outcome.truncations[agent])
        ]
        observations = {agent: self.observe(agent) for agent in agents}
        return observations, outcome.rewards, outcome.terminations, outcome.truncations, self._infos(agents)

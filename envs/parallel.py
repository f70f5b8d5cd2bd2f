"""PettingZoo's Parallel face. In a turn-based game, agents who wait may only pass."""

from typing import Any

import pettingzoo

from ..engine.inputs import Json
from .table import Table


class ParallelEnv(Table, pettingzoo.ParallelEnv[str, Any, Any]):
    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[Json, dict[str, Json]]:
        infos = self._begin(seed)
        return {agent: self.observe(agent) for agent in self.agents}, infos

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Json, dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]:
        if not self.agents:
            raise RuntimeError("no game is in progress; call reset()")
        rewards, terminations, truncations, infos = self._play(actions)
        observations, staying = {}, []
        for agent in self.agents:
            observations[agent] = self.observe(agent)
            if not (terminations[agent] or truncations[agent]):
                staying.append(agent)
        self.agents = staying
        return observations, rewards, terminations, truncations, infos

"""PettingZoo's AEC face. Simultaneous orders are collected in seat order, unseen, and played together."""

from copy import deepcopy
from typing import Any

import pettingzoo

from ..engine.inputs import Json
from .table import Table


class AecEnv(Table, pettingzoo.AECEnv[str, Any, Any]):
    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        self.infos = self._begin(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._collected: dict[str, Any] = {}
        self._select()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("no game is in progress; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._dismiss(agent, action)
        else:
            self._collect(agent, action)
        self._select()

    def _collect(self, agent: str, action: Any) -> None:
        if len(self._collected) + 1 == len(self._asked()):
            outcome = self._play(self._collected | {agent: action})
            self.rewards, self.terminations, self.truncations, self.infos = outcome
            self._collected, self._cumulative_rewards[agent] = {}, 0.0
            self._accumulate_rewards()
            return
        action = self._check(agent, action)
        self._refuse_now(agent, action)
        self._collected[agent] = deepcopy(action) if isinstance(action, dict) else action.copy()
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()

    def _refuse_now(self, agent: str, action: Any) -> None:
        """Raise for a bad action in its own agent's step, not in that of the month's last agent."""
        seat = self._seats[agent]
        if isinstance(action, dict):
            self.batch.check_orders(seat, action)
        elif self.batch.strict:
            mask, heads = self.observe(agent)["action_mask"], self.batch.heads
            if ((action < 0) | (action >= heads)).any() or not mask[
                self.batch.head_starts[:-1] + action
            ].all():
                raise ValueError(f"{agent} chose what its mask forbids")

    def _dismiss(self, agent: str, action: Any) -> None:
        if action is not None:
            raise ValueError(f"{agent} has had its last step, so its action must be None")
        self.agents.remove(agent)
        for table in (
            self.rewards,
            self._cumulative_rewards,
            self.terminations,
            self.truncations,
            self.infos,
        ):
            del table[agent]
        self._clear_rewards()

    def _asked(self) -> list[str]:
        """With `fixed_seats` a simultaneous game asks the eliminated too, as wrappers expect whole cycles."""
        return self.agents if self.batch.simultaneous else [self.possible_agents[self._first_actor]]

    def _select(self) -> None:
        """Those who are leaving come first."""
        for agent in self.agents:
            if self.terminations[agent] or self.truncations[agent]:
                self.agent_selection = agent
                return
        if self.agents:
            self.agent_selection = self._asked()[len(self._collected)]

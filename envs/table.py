"""One game with named agents: all that the Parallel and AEC faces share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Space

from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError, Json, unknown
from ..engine.records import Array
from . import spaces
from .batch import make_batch

RENDER_MODES = ["ansi", "rgb_array", "human"]


class Outcome(NamedTuple):
    """What a step means for each agent that was present."""

    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]


class Table:
    def __init__(
        self,
        game: str,
        scenario: str | Path | Json | Scenario = "duel",
        render_mode: str | None = None,
        max_cycles: int | None = None,
        fixed_seats: bool = False,
        **options: Any,
    ) -> None:
        """`max_cycles` truncates after so many months or rounds. `fixed_seats` keeps the eliminated."""
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(unknown("render mode", str(render_mode), RENDER_MODES))
        if max_cycles is not None and max_cycles < 1:
            raise InputError(f"max_cycles must be at least 1 (got {max_cycles})")
        self.batch = make_batch(load_scenario(scenario, game), 1, None, autoreset=False, **options)
        self.render_mode, self.max_cycles, self.fixed_seats = render_mode, max_cycles, fixed_seats
        self.metadata = {"name": f"{game}_v0", "render_modes": RENDER_MODES, "render_fps": 2}
        self.metadata["is_parallelizable"] = self.batch.simultaneous
        self.possible_agents = [f"player_{seat}" for seat in range(self.batch.seats)]
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Space[Any]] = {
            agent: spaces.observation_space(self.batch) for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.action_space(self.batch) for agent in self.possible_agents}
        self.state_space = spaces.feature_space(self.batch.state_layout)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._owed = np.zeros(self.batch.seats)
        self._masked: dict[int, int] = {}
        self._first_turn = 1

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        seat, seen = self._seats[agent], self.batch.seen
        actor = seat if self.batch.simultaneous else 0
        if seen.seat[0, actor] == seat:
            return {
                "observation": seen.observation[0, actor].copy(),
                "action_mask": seen.action_mask[0, actor].copy(),
            }
        observation, mask = self.batch.observe(0, seat)
        return {"observation": observation[0], "action_mask": mask[0]}

    def named(self, observation: Any) -> dict[str, Array]:
        """Named views of an observation; `batch.layout.blocks` names their features."""
        return self.batch.layout.views(
            observation["observation"] if isinstance(observation, Mapping) else observation
        )

    def message(self, agent: str) -> Json:
        """All that the agent's seat is told, in the adjudication format: the basis for complete orders."""
        return self.batch.message(0, self._seats[agent])

    def state(self) -> Array:
        return self.batch.state(0, 0)[0]

    def render(self) -> Any:
        """The all-seeing view: text (`ansi`), a picture (`rgb_array`), or text in the terminal (`human`)."""
        if self.render_mode is None:
            return None
        position, game = self.batch.position(0), self.batch.scenario.game
        if self.render_mode == "rgb_array":
            return np.array(game_module("display", game, "picture").draw(position))
        text = game_module("display", game, "text").draw(position)
        return text if self.render_mode == "ansi" else print(text)

    def close(self) -> None:
        """A game holds nothing that needs releasing."""

    def _begin(self, seed: int | None) -> None:
        seen = self.batch.reset(seed)
        present = (seen.ranks[0] == 0) | self.fixed_seats
        self.agents = [agent for agent in self.possible_agents if present[self._seats[agent]]]
        self._owed[:], self._masked, self._first_turn = 0, {}, int(self.batch.turns()[0])
        if self.render_mode == "human":
            self.render()

    def _to_act(self) -> list[str]:
        seen = self.batch.seen
        return [self.possible_agents[seat] for seat in seen.seat[0][seen.acting[0]].tolist()]

    def _check(self, agent: str, action: Any) -> Any:
        """An action as an array of choices; complete orders pass as they are."""
        if agent not in self._seats:
            raise ValueError(unknown("agent", str(agent), self.possible_agents))
        if isinstance(action, dict):
            return action
        choices, shape = np.asarray(action), self.action_spaces[agent].shape
        if choices.shape != shape or choices.dtype.kind not in "iu":
            raise ValueError(
                f"{agent} must give integers of shape {shape}, not {choices.dtype} {choices.shape}"
            )
        return choices

    def _play(self, actions: Mapping[str, Any], agents: list[str]) -> Outcome:
        """Step the game with checked actions. An agent that gave none takes the defaults."""
        batch = self.batch
        choices, orders = np.zeros((1, batch.actors, len(batch.heads)), np.int64), {}
        for actor, seat in enumerate(batch.seen.seat[0].tolist()):
            action = actions.get(self.possible_agents[seat], 0)
            if isinstance(action, dict):
                orders[0, seat] = action
            else:
                choices[0, actor] = action
        acted = batch.seen.seat[0].tolist()
        seen = batch.step(choices, orders)
        self._masked = dict(zip(acted, seen.masked_choices[0].tolist(), strict=True))
        if self.render_mode == "human":
            self.render()
        over = bool(seen.over[0])
        cut = (
            not over
            and self.max_cycles is not None
            and int(batch.turns()[0]) - self._first_turn >= self.max_cycles
        )
        self._owed += seen.reward[0]
        outcome = Outcome({}, {}, {})
        for agent in agents:
            seat = self._seats[agent]
            settled = bool(seen.ranks[0, seat])
            waits = self.fixed_seats and settled and not (over or cut)
            outcome.rewards[agent] = 0.0 if waits else float(self._owed[seat])
            outcome.terminations[agent] = settled and not waits
            outcome.truncations[agent] = cut and not settled
            self._owed[seat] *= waits
        return outcome

    def _infos(self, agents: list[str]) -> dict[str, Json]:
        turn, ranks = int(self.batch.turns()[0]), self.batch.seen.ranks[0].tolist()
        return {
            agent: {"turn": turn, "rank": ranks[seat], "masked_choices": self._masked.get(seat, 0)}
            for agent, seat in ((agent, self._seats[agent]) for agent in agents)
        }

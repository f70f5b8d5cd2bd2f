"""One game with named agents: all that the Parallel and AEC faces share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Space

from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError, Json, unknown
from ..engine.records import Array
from . import spaces
from .batch import make_batch
from .seen import Seen

RENDER_MODES = ["ansi", "rgb_array", "human"]
_NO_CHOICE = np.iinfo(np.int16).max


# What a step means for each agent that was present: rewards, terminations, truncations and infos.
Outcome = tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]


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
        self.batch = make_batch(
            load_scenario(scenario, game), 1, None, autoreset=False, in_place=True, **options
        )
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
        self._shape = self.action_spaces[self.possible_agents[0]].shape
        self._choices = self.batch.default_actions()
        self._viewed: Array | None = None  # the observations of which `_views` has each actor's row
        self._views: list[tuple[Array, Array]] = []
        self._owed = [0.0] * self.batch.seats
        self._first_turn = self._first_actor = 0  # the actors are consecutive seats

    def __getstate__(self) -> Json:
        """A copy of a view would no longer follow the batch."""
        return vars(self) | {"_viewed": None, "_views": []}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        seat, seen = self._seats[agent], self.batch.seen
        if 0 <= (actor := seat - self._first_actor) < self.batch.actors:
            if seen.observation is not self._viewed:
                self._viewed = seen.observation
                self._views = list(zip(seen.observation[0], seen.action_mask[0], strict=True))
            observation, mask = self._views[actor]
            return {"observation": observation.copy(), "action_mask": mask.copy()}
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

    def _begin(self, seed: int | None) -> dict[str, Json]:
        """Returns the infos."""
        seen = self.batch.reset(seed)
        ranks = dict(zip(self.possible_agents, seen.ranks.tolist()[0], strict=True))
        self.agents = [agent for agent, rank in ranks.items() if self.fixed_seats or not rank]
        self._owed = [0.0] * self.batch.seats
        self._first_turn, self._first_actor = self.batch.turn(0), seen.seat.item(0)
        if self.render_mode == "human":
            self.render()
        return {
            agent: {"turn": self._first_turn, "rank": ranks[agent], "masked_choices": 0}
            for agent in self.agents
        }

    def _check(self, agent: str, action: Any) -> Any:
        """An action as an array of choices; complete orders pass as they are."""
        if agent not in self._seats:
            raise ValueError(unknown("agent", str(agent), self.possible_agents))
        if isinstance(action, dict):
            return action
        choices = np.asarray(action)
        if choices.shape != self._shape or choices.dtype.kind not in "iu":
            raise ValueError(
                f"{agent} must give integers of shape {self._shape}, not {choices.dtype} {choices.shape}"
            )
        return choices

    def _play(self, actions: Mapping[str, Any]) -> Outcome:
        """Step the game. An agent that gave no action takes the defaults."""
        batch, choices, first, orders = self.batch, self._choices, self._first_actor, {}
        choices.fill(0)
        for agent, given in actions.items():
            action = self._check(agent, given)
            if not 0 <= (actor := self._seats[agent] - first) < batch.actors:
                continue
            if isinstance(action, dict):
                orders[0, first + actor] = action
            elif action.itemsize <= choices.itemsize:
                choices[0, actor] = action
            else:  # no number may wrap around into a legal choice
                choices[0, actor] = np.minimum(action.astype(np.uint64), _NO_CHOICE)
        seen = batch.step(choices, orders)
        self._first_actor = seen.seat.item(0)
        if self.render_mode == "human":
            self.render()
        return self._outcome(seen, first)

    def _outcome(self, seen: Seen, first_actor: int) -> Outcome:
        turn, over, owed = self.batch.turn(0), seen.over.item(), self._owed
        cut = not over and self.max_cycles is not None and turn - self._first_turn >= self.max_cycles
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        for agent in self.agents:
            seat = self._seats[agent]
            rank, actor = seen.ranks.item(seat), seat - first_actor
            owed[seat] += seen.reward.item(seat)
            waits = self.fixed_seats and rank > 0 and not (over or cut)
            rewards[agent], owed[seat] = (0.0, owed[seat]) if waits else (owed[seat], 0.0)
            terminations[agent], truncations[agent] = rank > 0 and not waits, cut and not rank
            masked = seen.masked_choices.item(actor) if 0 <= actor < self.batch.actors else 0
            infos[agent] = {"turn": turn, "rank": rank, "masked_choices": masked}
        return rewards, terminations, truncations, infos

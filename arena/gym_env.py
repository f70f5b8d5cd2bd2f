"""Gymnasium's face: one seat of one game, with agents in the others."""

from typing import Any

import gymnasium
import numpy as np

from ..engine.inputs import Json
from ..engine.records import Array
from ..envs.table import RENDER_MODES, Table
from .opponents import AnyOpponents
from .solo import Solo

Observation = dict[str, Array]


class SeatEnv(gymnasium.Env[Observation, Any]):
    """An episode ends when the learner is ranked, which may be before the game is over."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self, game: str, opponents: AnyOpponents = "scripted", seat: int | None = None, **options: Any
    ) -> None:
        """The `options` are those of the PettingZoo faces: `scenario`, `max_cycles`, `reward` and so on."""
        self._table = table = Table(game, **options)
        self.batch, self.render_mode, self.named = table.batch, table.render_mode, table.named
        self.solo = Solo(table.batch, opponents, seat, table.max_cycles)
        self.observation_space = table.observation_space(table.possible_agents[0])
        self.action_space = table.action_space(table.possible_agents[0])

    @property
    def seat(self) -> int:
        """The learner's, in this game."""
        return int(self.solo.seats[0])

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        if seed is None and self.solo.started:
            self.solo.restart(self.solo.everyone)
        else:
            self.solo.reset(self.np_random)
        return self._report()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Json]:
        """Takes choices, or a dict of complete orders."""
        solo = self.solo
        if not solo.started or solo.ended[0]:
            raise RuntimeError("no game is in progress; call reset()")
        if isinstance(action, dict):
            rewards = solo.step(self.batch.default_actions()[:, 0], {(0, self.seat): action})
        else:
            rewards = solo.step(np.asarray(action)[None])
        observation, info = self._report()
        return observation, float(rewards[0]), bool(solo.terminated[0]), bool(solo.truncated[0]), info

    def action_masks(self) -> Array:
        """The observation's `action_mask`, where MaskablePPO looks for it."""
        return self.solo.action_masks()[0]

    def message(self) -> Json:
        """All that the learner's seat is told, in the adjudication format: the basis for complete orders."""
        return self.batch.message(0, self.seat)

    def render(self) -> Any:
        return self._table.render()

    def close(self) -> None:
        self.solo.opponents.close()

    def _report(self) -> tuple[Observation, Json]:
        if self.render_mode == "human":
            self.render()
        observation = {key: rows[0] for key, rows in self.solo.observations(self.solo.everyone).items()}
        return observation, {key: int(values[0]) for key, values in self.solo.infos().items()}

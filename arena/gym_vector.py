"""Gymnasium's vector face: one seat of each game of a batch."""

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError, Json, unknown
from ..engine.records import Array
from ..envs import spaces
from .gym_env import Observation
from .solo import Solo


class SeatVectorEnv(VectorEnv[Observation, Any, Array]):
    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        scenario: str | Path | Json | Scenario = "duel",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        """The `options` are `opponents`, `seat`, `max_cycles` and those of `make_batch`."""
        if render_mode is not None:
            raise InputError("render_mode: the vector environment does not draw; `gymnasium.make` does")
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = [mode.value for mode in AutoresetMode]
            raise InputError(unknown("autoreset mode", str(autoreset_mode), modes)) from None
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.solo, self.num_envs = Solo.of(load_scenario(scenario, game), num_envs, **options), num_envs
        self.single_observation_space = spaces.observation_space(self.solo.batch)
        self.single_action_space = spaces.action_space(self.solo.batch)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        """One seed gives every place its own games. `options["reset_mask"]` restarts only some."""
        super().reset(seed=seed)
        solo, chosen = self.solo, np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise ValueError(f"reset_mask must be booleans of shape ({self.num_envs},)")
        if not solo.started or (seed is not None and chosen.all()):
            solo.reset(self.np_random)
        elif seed is None:
            solo.restart(np.flatnonzero(chosen))
        else:
            raise ValueError("a seed is for the whole batch, so it cannot go with a reset_mask")
        return solo.observations(solo.everyone), self._infos(chosen)

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, Json]:
        solo, stale = self.solo, np.flatnonzero(self.solo.ended)
        if len(stale) and self.autoreset_mode == AutoresetMode.DISABLED:
            raise RuntimeError(f"game {stale[0]} has ended; call reset() with a reset_mask")
        rewards = solo.step(actions)
        solo.restart(stale)  # only NEXT_STEP leaves any
        terminated, truncated, final = solo.terminated.copy(), solo.truncated.copy(), {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and solo.ended.any():
            final = self._final_infos()
            solo.restart(np.flatnonzero(solo.ended))
        infos = self._infos(np.ones(self.num_envs, bool)) | final
        return solo.observations(solo.everyone), rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        return self.solo.action_masks()

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "solo"):  # Gymnasium 1.2 also closes one whose constructor raised
            self.solo.opponents.close()

    def _infos(self, present: Array) -> Json:
        return _flagged(self.solo.infos(), present)

    def _final_infos(self) -> Json:
        ended, observations = self.solo.ended, np.full(self.num_envs, None, object)
        observations[ended] = self.solo.last_observations()
        return _flagged({"final_obs": observations, "final_info": self._infos(ended)}, ended)


def _flagged(infos: Json, present: Array) -> Json:
    """Gymnasium pairs each key with `_key`, which says which places have it."""
    return infos | {f"_{key}": present.copy() for key in infos}

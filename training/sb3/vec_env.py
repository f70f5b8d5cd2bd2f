"""A Stable-Baselines3 VecEnv: one seat of each game of a batch."""

import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from ...arena.solo import Solo
from ...engine.games import Scenario
from ...engine.inputs import InputError, Json
from ...engine.records import Array
from ...envs import spaces


class SeatVecEnv(VecEnv):
    """An ended game restarts in the same step. Only then does its info hold anything."""

    def __init__(self, scenario: str | Path | Json | Scenario, num_envs: int = 256, **options: Any) -> None:
        """The `options` are `opponents`, `seat`, `max_cycles` and those of `make_batch`."""
        self.solo, self.render_mode = Solo.of(scenario, num_envs, **options), None
        batch = self.solo.batch
        super().__init__(num_envs, spaces.observation_space(batch), spaces.action_space(batch))
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._actions: Array | None = None
        self._start = time.monotonic()

    def reset(self) -> VecEnvObs:
        if self._seeds[0] is None and self.solo.started:
            self.solo.restart(self.solo.everyone)
        else:
            self.solo.reset(np.random.default_rng(self._seeds[0]))
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return self.solo.observations(self.solo.everyone)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        solo = self.solo
        rewards, ended = solo.step(self._actions), solo.ended
        self._returns += rewards
        self._lengths += 1
        infos: list[Json] = [{} for _ in range(self.num_envs)]
        if len(games := np.flatnonzero(ended)):
            self._describe_endings(games, infos)
            self._returns[games], self._lengths[games] = 0, 0
            solo.restart(games)
        return solo.observations(solo.everyone), rewards, ended, infos

    def _describe_endings(self, games: Array, infos: list[Json]) -> None:
        figures = {key: values.tolist() for key, values in self.solo.infos().items()}
        seconds = time.monotonic() - self._start
        for game, observation in zip(games.tolist(), self.solo.last_observations(), strict=True):
            infos[game] = {key: values[game] for key, values in figures.items()} | {
                "terminal_observation": observation,
                "TimeLimit.truncated": bool(self.solo.truncated[game]),
                "episode": {"r": float(self._returns[game]), "l": int(self._lengths[game]), "t": seconds},
                "is_success": figures["rank"][game] == 1,
            }

    def action_masks(self) -> Array:
        return self.solo.action_masks()

    def close(self) -> None:
        self.solo.opponents.close()

    # The places are not objects of their own, so they share this one's attributes.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError("the games of a batch share their attributes, so none can be set apart")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"a game of a batch has the method 'action_masks', but not {method_name!r}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """It reports episodes as a Monitor does."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


def solo_of(env: VecEnv | None) -> Solo:
    """The games behind a SeatVecEnv, however it is wrapped."""
    inner = env.unwrapped if isinstance(env, VecEnv) else env
    if not isinstance(inner, SeatVecEnv):
        raise InputError(f"the environment must be a SeatVecEnv, not a {type(inner).__name__}")
    return inner.solo

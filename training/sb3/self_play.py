"""Self-play for Stable-Baselines3, on the trainer's pool of opponents."""

from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from ...agents.agent import Agent
from ...agents.learned import Learned
from ...agents.network import Policy
from ...engine.games import Scenario
from ...engine.inputs import InputError, unknown, validate
from ...engine.records import Array
from ..config import TrainingConfig
from ..pool import LEARNER, Pool
from .export import seat_policy
from .vec_env import solo_of

_SETTINGS = ("opponents", "self_play", "snapshot_play", "snapshots", "snapshot_samples")
_SNAPSHOT_SAMPLES = 200_000


class PoolOpponents:
    """A Pool as `Opponents`. A VecEnv learns from one seat a game; the learner's others are agent 0."""

    def __init__(self, pool: Pool, game: str, policy: Policy) -> None:
        self.pool, self.games_played = pool, 0
        self.itself = Learned("itself", game, policy)

    @property
    def agents(self) -> list[Agent]:
        return [self.itself, *self.pool.agents]

    def draw(self, random: np.random.Generator, games: int, others: int) -> Array:
        places = np.sort(self.pool.draw_places(random, games, others + 1))  # a LEARNER comes first
        return random.permuted(places[:, 1:], axis=1) - LEARNER

    def record(self, places: Array, ranks: Array) -> None:
        unlisted = len(self.pool.agents)
        in_pool = np.select([places == LEARNER, places == 0], [LEARNER, unlisted], places - 1)
        self.pool.record(in_pool, ranks)
        self.games_played += len(places)

    def close(self) -> None:
        for agent in self.pool.agents:
            agent.close()


class SelfPlay(BaseCallback):
    """Replaces a SeatVecEnv's opponents by scripts, the model itself and its snapshots, favouring those that
    it loses to. Use one for all the calls of `learn` on a model."""

    def __init__(self, **settings: Any) -> None:
        """The `settings` are those of a training config that concern opponents."""
        super().__init__()
        if strays := set(settings) - set(_SETTINGS):
            raise InputError(unknown("self-play setting", min(strays), _SETTINGS))
        defaults = {"scenario": "", "snapshot_samples": _SNAPSHOT_SAMPLES}
        self._config, self._since_snapshot = validate(TrainingConfig, defaults | settings), 0
        self._opponents: PoolOpponents | None = None

    def win_rates(self) -> dict[str, float]:
        """Recent, against each opponent met so far."""
        return self._opponents.pool.win_rates() if self._opponents else {}

    def _on_training_start(self) -> None:
        solo = solo_of(self.training_env)
        if self._opponents is None:
            scenario = solo.batch.scenario
            pool = Pool(self._config, scenario.game)
            self._opponents = PoolOpponents(pool, scenario.game, self._policy(scenario))
        solo.replace_opponents(self._opponents)

    def _on_rollout_start(self) -> None:
        assert self._opponents
        policy = self._opponents.itself.policy = self._policy(solo_of(self.training_env).batch.scenario)
        if self._config.snapshots and self._since_snapshot >= self._config.snapshot_samples:
            self._opponents.pool.add_snapshot(policy)
            self._since_snapshot = 0

    def _on_step(self) -> bool:
        self._since_snapshot += self.training_env.num_envs
        return True

    def _on_rollout_end(self) -> None:
        for name, rate in self.win_rates().items():
            self.logger.record(f"win_rate/{name}", rate)

    def _policy(self, scenario: Scenario) -> Policy:
        if not isinstance(self.model, MaskablePPO):
            raise InputError(f"self-play needs a MaskablePPO model, not a {type(self.model).__name__}")
        return seat_policy(self.model, scenario)

"""`starseat train --algo sb3`: the usual run, in which MaskablePPO takes over once the teacher is cloned."""

from typing import Any

import torch
from stable_baselines3.common.logger import Logger

from ...engine.games import Scenario
from ..circuit import Round
from ..ppo import Lesson
from ..run import Run
from ..storage import SavedRun
from .model import make_model
from .self_play import PoolOpponents
from .vec_env import SeatVecEnv


class Sb3Run(Run):
    """Weights, optimiser and pool are stored as in any run, so resuming unpickles nothing."""

    def _begin(self, scenario: Scenario, saved: SavedRun | None) -> None:
        # Restored below, once the learner has all its parts.
        super()._begin(scenario, None)
        config, learner = self.config, self._learner
        env = SeatVecEnv(
            scenario, config.games, opponents="idle", reward=config.reward, threads=torch.get_num_threads()
        )
        self._model = make_model(
            env,
            config.width,
            n_steps=config.steps,
            n_epochs=config.epochs,
            gamma=config.discount,
            clip_range=config.clip,
            ent_coef=config.entropy,
            seed=int(self._random.integers(2**31)),
            device=config.device,
        )
        self._model.set_logger(Logger(None, []))  # the run has its own display and TensorBoard file
        networks: Any = self._model.policy
        networks.policy, networks.optimizer = learner.policy, learner.optimiser
        learner.add_module("sb3_critic", networks.critic)
        learner.optimiser.add_param_group({"params": networks.critic.parameters()})
        if saved:
            saved.restore(learner, self._pool)
        self._opponents = PoolOpponents(self._pool, self._game, learner.policy)
        env.solo.replace_opponents(self._opponents)

    def _learn(self, lesson: Lesson) -> Round:
        if lesson.cloning:
            return super()._learn(lesson)
        model, games_before = self._model, self._opponents.games_played
        samples = model.n_steps * model.n_envs
        model.lr_schedule = lambda remaining: lesson.learning_rate
        model.learn(samples, reset_num_timesteps=False)
        logged = model.logger.name_to_value.items()
        figures = {name.removeprefix("train/"): float(value) for name, value in logged if "train/" in name}
        return Round(samples, self._opponents.games_played - games_before, figures)

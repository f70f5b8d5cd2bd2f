"""MaskablePPO, set up for a batch."""

from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableDictRolloutBuffer
from stable_baselines3.common.vec_env import VecEnv

from ...engine.inputs import Json
from ...engine.records import Array
from .policy import StarseatPolicy
from .vec_env import solo_of

_LEAST_MINIBATCH = 64


class _Buffer(MaskableDictRolloutBuffer):
    @staticmethod
    def swap_and_flatten(arr: Array) -> Array:
        """Samples are shuffled anyway, so the whole rollout need not be copied into the order of games."""
        return np.reshape(arr, (arr.shape[0] * arr.shape[1], -1))


def make_model(env: VecEnv, width: int = 64, **settings: Any) -> MaskablePPO:
    """An ordinary MaskablePPO with StarseatPolicy. `settings` replace defaults that suit many games."""
    defaults: Json = {
        "n_steps": 16,
        "batch_size": max(env.num_envs, _LEAST_MINIBATCH),
        "n_epochs": 1,
        "learning_rate": 2e-3,
        "gamma": 0.995,
        "gae_lambda": 0.9,
        "ent_coef": 0.002,
        "max_grad_norm": 1.0,
        "stats_window_size": 1000,
        "rollout_buffer_class": _Buffer,
        "device": "cpu",
    }
    policy = {"scenario": solo_of(env).batch.scenario, "width": width} | settings.pop("policy_kwargs", {})
    return MaskablePPO(StarseatPolicy, env, policy_kwargs=policy, **(defaults | settings))

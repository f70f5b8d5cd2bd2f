"""A MaskablePPO policy made of the game's own network."""

from pathlib import Path
from typing import Any

import torch
from gymnasium import Space
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from ...agents.network import new_policy
from ...engine.games import Scenario
from ...engine.inputs import InputError, Json
from ...envs import spaces
from ...envs.batch import make_batch
from ..perceptron import perceptron
from .distribution import FusedDistribution


class StarseatPolicy(MaskableActorCriticPolicy):
    """It always obeys the observation's mask; `action_masks` can only forbid more.

    Stable-Baselines3 shows a critic nothing but the observation, so this one is a perceptron over that.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        lr_schedule: Schedule,
        scenario: str | Path | Json | Scenario,
        width: int = 64,
        optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
        optimizer_kwargs: Json | None = None,
    ) -> None:
        if optimizer_kwargs is None and optimizer_class is torch.optim.Adam:
            optimizer_kwargs = {"betas": (0.9, 0.99), "eps": 1e-6, "fused": True}
        # The parent's own constructor would build a network that is never used.
        BasePolicy.__init__(
            self,
            observation_space,
            action_space,
            optimizer_class=optimizer_class,
            optimizer_kwargs=optimizer_kwargs,
        )
        batch = make_batch(scenario, 1)
        if observation_space != spaces.observation_space(batch):
            raise InputError(f"the environment's observations are not those of {batch.scenario.name}")
        self._scenario, self._heads = scenario, len(batch.heads)
        self.game = batch.scenario.game
        self.policy = new_policy(self.game, width)
        self.critic = perceptron(batch.layout.size, width, 1)
        self._encode = self.policy.encoder(batch)
        settings: Json = {"lr": lr_schedule(1)} | self.optimizer_kwargs
        self.optimizer = optimizer_class(self.parameters(), **settings)

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        distribution = self.get_distribution(obs, action_masks)
        actions = distribution.get_actions(deterministic)
        return actions, self.predict_values(obs), distribution.log_prob(actions)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        distribution = self.get_distribution(obs, action_masks)
        return self.predict_values(obs), distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> FusedDistribution:
        mask = obs["action_mask"]
        if action_masks is not None:
            mask = mask * torch.as_tensor(action_masks, device=mask.device).reshape(mask.shape).to(mask.dtype)
        return FusedDistribution(self.policy(self._encode(obs["observation"], mask)), len(mask), self._heads)

    def predict_values(self, obs: Any) -> Tensor:
        return self.critic(obs["observation"])

    def _get_constructor_parameters(self) -> Json:
        return {
            "observation_space": self.observation_space,
            "action_space": self.action_space,
            "lr_schedule": self._dummy_schedule,
            "scenario": self._scenario,
            "width": self.policy.width,
            "optimizer_class": self.optimizer_class,
            "optimizer_kwargs": self.optimizer_kwargs,
        }

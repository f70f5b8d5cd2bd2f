"""A policy in a seat."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from ..engine.inputs import InputError, blame
from ..engine.records import Array
from ..engine.rng import uniform
from ..envs.batch import Batch
from ..envs.layout import Layout
from .agent import Agent, Orders
from .checkpoint import load_policy
from .network import Choices, Policy


class Learned(Agent):
    """Samples its choices: in a game of bluff, always taking the likeliest would be read."""

    def __init__(self, name: str, game: str, policy: Policy, seed: int = 0) -> None:
        super().__init__(name, seed)
        self.game, self.policy = game, policy
        self._encoding: tuple[Layout, Callable[..., Any]] | None = None

    @classmethod
    def load(cls, path: Path, seed: int = 0) -> Self:
        policy, description = load_policy(path, allow_flat=True)
        return cls(str(path), description.game, policy, seed)

    @torch.inference_mode()
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        if batch.scenario.game != self.game:
            raise InputError(f"{self.name} was trained on {self.game}, and cannot play {batch.scenario.name}")
        if len(rows):
            device = next(self.policy.parameters()).device
            choices = Choices(self.policy(self._encoder(batch)(*seen_by(batch, rows, device))))
            chosen = choices.sample(uniforms_for(choices, batch, rows, self.seed))
            batch.by_row(actions)[rows] = (
                choices.as_actions(chosen, len(rows), len(batch.heads)).cpu().numpy()
            )

    def _encoder(self, batch: Batch) -> Callable[..., Any]:
        """Made once for a batch, which is known by its own layout."""
        if self._encoding is None or self._encoding[0] is not batch.layout:
            with blame(self.name):
                self._encoding = batch.layout, self.policy.encoder(batch)
        return self._encoding[1]


def seen_by(batch: Batch, rows: Array, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The observations and masks of some rows."""
    observation, mask = (torch.from_numpy(batch.by_row(array)) for array in batch.seen[:2])
    picked = torch.from_numpy(rows)
    return observation.index_select(0, picked).to(device), mask.index_select(0, picked).to(device)


def uniforms_for(choices: Choices, batch: Batch, rows: Array, seed: int) -> torch.Tensor:
    """Each head draws from its own seat's luck, so a game does not depend on the others in the batch."""
    sample, head = np.divmod(choices.places.cpu().numpy(), len(batch.heads))
    drawn = uniform(batch.luck(seed).ravel()[rows][sample], head)
    return torch.from_numpy(drawn.astype(np.float32)).to(choices.places.device)

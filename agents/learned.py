"""A policy in a seat."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import torch

from ..engine.inputs import InputError, blame
from ..engine.records import Array
from ..envs.batch import Batch
from ..envs.luck import draw_uniforms
from .agent import Agent, Orders
from .checkpoint import load_policy
from .network import Choices, HeadGroup, Policy

_LAPSE_SALT = 1 << 62  # lapses draw on other luck than the choices do


class Learned(Agent):
    """Samples its choices: in a game of bluff, always taking the likeliest would be read."""

    def __init__(
        self, name: str, game: str, policy: Policy, seed: int = 0, temperature: float = 1, lapses: float = 0
    ) -> None:
        """`lapses` is the share of its choices that it leaves at the default."""
        super().__init__(name, seed)
        self.game, self.policy, self.temperature, self.lapses = game, policy, temperature, lapses

    @cached_property
    def _encoders(self) -> WeakKeyDictionary[Batch, Callable[..., Any]]:
        return WeakKeyDictionary()

    def __getstate__(self) -> dict[str, Any]:
        """What it keeps for each batch stays behind. Threads share an agent, but never a batch."""
        return {name: value for name, value in vars(self).items() if not isinstance(value, WeakKeyDictionary)}

    @classmethod
    def load(cls, path: Path, seed: int = 0) -> Self:
        policy, description = load_policy(path, allow_flat=True)
        return cls(str(path), description.game, policy, seed)

    @torch.inference_mode()
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        self.check_game(batch)
        if len(rows):
            if not batch.device.is_cpu:
                self.policy.to(batch.device.memory)
            groups = self.opinions(batch, rows)
            if self.temperature != 1:
                groups = [HeadGroup(logits / self.temperature, places) for logits, places in groups]
            choices = Choices(groups)
            chosen = choices.sample(uniforms_for(choices, batch, rows, self.seed))
            if self.lapses:
                chosen *= uniforms_for(choices, batch, rows, self.seed ^ _LAPSE_SALT) >= self.lapses
            play(choices, chosen, batch, rows, actions)

    def check_game(self, batch: Batch) -> None:
        if batch.scenario.game != self.game:
            raise InputError(f"{self.name} was trained on {self.game}, and cannot play {batch.scenario.name}")

    def opinions(self, batch: Batch, rows: Array) -> list[HeadGroup]:
        """The policy's logits for these rows."""
        device = next(self.policy.parameters()).device
        return self.policy(self._encoder(batch)(*seen_by(batch, rows, device)))

    def _encoder(self, batch: Batch) -> Callable[..., Any]:
        if batch not in self._encoders:
            with blame(self.name):
                self._encoders[batch] = self.policy.encoder(batch)
        return self._encoders[batch]


def seen_by(batch: Batch, rows: Array, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The observations and masks of some rows."""
    observation, mask = (torch.as_tensor(batch.by_row(array)) for array in batch.seen[:2])
    picked = torch.as_tensor(rows, device=observation.device)
    return observation.index_select(0, picked).to(device), mask.index_select(0, picked).to(device)


def uniforms_for(choices: Choices, batch: Batch, rows: Array, seed: int) -> torch.Tensor:
    """Each head draws from its own seat's luck, so a game does not depend on the others in the batch."""
    device, draws = batch.device, torch.arange(len(choices.places), device=batch.device.memory)
    places, uniforms = device.put(choices.places.to(device.memory)), device.empty((len(draws),), np.float32)
    luck = batch.luck(seed).ravel()
    device.run(draw_uniforms, draws, places, len(batch.heads), device.put(rows, np.int64), luck, uniforms)
    return torch.as_tensor(uniforms, device=choices.places.device)


def play(choices: Choices, chosen: torch.Tensor, batch: Batch, rows: Array, actions: Array) -> torch.Tensor:
    """Write the choices of the live heads into these rows of `actions`, and return the rows."""
    made = choices.as_actions(chosen, len(rows), len(batch.heads))
    batch.by_row(actions)[rows] = batch.device.put(made.to(batch.device.memory))
    return made

"""Playing games with the learner in some seats, and working out each decision's advantage."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..agents.agent import Agent
from ..agents.learned import play, seen_by, uniforms_for
from ..agents.network import Choices, Critic, Policy
from ..engine.records import Array
from ..envs.batch import Batch
from .advantage import Moment, estimate_advantages
from .config import TrainingConfig
from .pool import LEARNER, Pool
from .tables import Tables


@dataclass
class Minibatch:
    """The learner's decisions in one step. They come from different games, so they need no shuffling."""

    observed: Any
    state: Any
    sample_of: Tensor  # for each live head
    chosen: Tensor
    log_probs: Tensor
    taught: Tensor | None  # the teacher's choices
    # For each sample, once the rollout is over.
    advantages: Tensor
    returns: Tensor
    known: Tensor  # false where the rollout ended before anything came of the decision


def low_precision(device: str) -> AbstractContextManager[Any]:
    """A GPU spends its time on moving activations, so there they are half as wide."""
    return torch.autocast("cuda", torch.bfloat16) if device.startswith("cuda") else nullcontext()


class Collector:
    """The games and the networks may be on a GPU. Who sits where, and what each seat earned, is NumPy's."""

    def __init__(
        self,
        batch: Batch,
        policy: Policy,
        critic: Critic,
        pool: Pool,
        config: TrainingConfig,
        random: np.random.Generator,
    ) -> None:
        self.batch, self._policy, self._critic, self._pool = batch, policy, critic, pool
        self._config, self._random, self._device = config, random, torch.device(config.device)
        self._encode, self._encode_state = policy.encoder(batch), critic.encoder(batch)
        self._tables = Tables(batch, pool, config.takeovers, random)
        self.games_played = 0
        # Where seats take turns, a rollout must be long enough for each seat's next turn to come round.
        self._stretch = 1 if batch.simultaneous else batch.seats / 2
        batch.reset()
        self._tables.stagger(int(config.head_start * self._stretch))

    @torch.no_grad()
    def collect(self, steps: int, teacher: Agent | None, teacher_plays: float) -> list[Minibatch]:
        """`teacher_plays` is the share of decisions in which the teacher's action is the one played."""
        batch, get, steps = self.batch, self.batch.device.get, int(steps * self._stretch)
        minibatches, moments = list[Minibatch | None](), list[Moment]()
        with low_precision(self._config.device):
            for step in range(steps + 1):
                turns = get(batch.turns())
                to_act, actions = self._tables.to_act(turns), batch.default_actions()
                rows = np.flatnonzero(to_act == LEARNER)
                state, moment = self._appraise(rows, turns)
                if step < steps:
                    placed = batch.device.put(rows)
                    minibatches.append(
                        self._decide(placed, state, actions, teacher, teacher_plays) if len(rows) else None
                    )
                    seen = batch.step(actions, self._pool.decide(batch, to_act, actions))
                    moment = moment._replace(reward=get(seen.reward).flatten(), done=get(seen.done).flatten())
                    self.games_played += self._tables.reseat()
                moments.append(moment)
        learnable = list[Minibatch]()
        for minibatch, estimate in zip(minibatches, estimate_advantages(moments, self._config), strict=True):
            if minibatch and estimate[2].any():
                minibatch.advantages, minibatch.returns, minibatch.known = map(self._tensor, estimate)
                learnable.append(minibatch)
        return learnable

    def _tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self._device)

    def _appraise(self, rows: Array, turns: Array) -> tuple[Any, Moment]:
        batch, state, values = self.batch, None, np.zeros(0, np.float32)
        games, seats = rows // batch.actors, batch.device.get(batch.seen.seat).ravel()[rows]
        if len(rows):
            company = self._tensor(self._tables.scripted_rivals[games])
            state = self._encode_state(self._tensor(batch.state(games, seats)), company)
            values = self._critic(state).cpu().numpy()
        nothing = np.zeros(batch.games * batch.seats, np.float32)
        return state, Moment(games * batch.seats + seats, turns[games], values, nothing, nothing > 0)

    def _decide(
        self, rows: Array, state: Any, actions: Array, teacher: Agent | None, teacher_plays: float
    ) -> Minibatch:
        batch = self.batch
        observed = self._encode(*seen_by(batch, rows, self._device))
        choices = Choices(self._policy(observed))
        sample_of = choices.places // len(batch.heads)
        chosen, taught = choices.sample(uniforms_for(choices, batch, rows, 0)), None
        if teacher:
            teacher.decide(batch, rows, actions, {})
            taught = self._tensor(batch.by_row(actions)[rows]).flatten()[choices.places].long()
            follows = self._tensor(self._random.random(len(rows)) < teacher_plays)
            chosen = torch.where(follows[sample_of], taught, chosen)
        play(choices, chosen, batch, rows, actions)
        later = torch.empty(0)
        return Minibatch(
            observed, state, sample_of, chosen, choices.log_prob(chosen), taught, later, later, later
        )

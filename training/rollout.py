"""Playing games with the learner in some seats, and working out each decision's advantage."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..agents.agent import Agent
from ..agents.learned import seen_by, uniforms_for
from ..agents.network import Choices, Critic, Policy
from ..arena.seating import Seating
from ..engine.records import Array
from ..envs.batch import Batch
from ..envs.rewards import win_shares
from .advantage import Moment, estimate_advantages
from .config import TrainingConfig
from .pool import LEARNER, Pool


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


class Collector:
    def __init__(
        self,
        batch: Batch,
        policy: Policy,
        critic: Critic,
        pool: Pool,
        config: TrainingConfig,
        random: np.random.Generator,
    ) -> None:
        self._batch, self._policy, self._critic, self._pool = batch, policy, critic, pool
        self._config, self._random, self._device = config, random, torch.device(config.device)
        self._encode, self._encode_state = policy.encoder(batch), critic.encoder(batch)
        self._seating = Seating(batch, pool.agents, pool.draw_places(random, batch.games, batch.seats))
        self.games_played = 0  # in the last rollout
        batch.reset()

    @torch.no_grad()
    def collect(self, steps: int, teacher: Agent | None, teacher_plays: float) -> list[Minibatch]:
        """`teacher_plays` is the share of decisions in which the teacher's action is the one played."""
        self._seating.agents, self.games_played = self._pool.agents, 0
        minibatches, moments = list[Minibatch | None](), list[Moment]()
        for _ in range(steps):
            rows, actions = self._seating.rows_of(LEARNER), self._batch.default_actions()
            state, moment = self._appraise(rows)
            minibatches.append(
                self._decide(rows, state, actions, teacher, teacher_plays) if len(rows) else None
            )
            seen = self._seating.step(actions)
            moments.append(moment._replace(reward=seen.reward.ravel(), done=seen.done.ravel()))
            self._reseat(np.flatnonzero(seen.over), seen.ranks)
        moments.append(self._appraise(self._seating.rows_of(LEARNER))[1])
        for minibatch, estimate in zip(minibatches, estimate_advantages(moments, self._config), strict=True):
            if minibatch:
                tensors = (torch.from_numpy(array).to(self._device) for array in estimate)
                minibatch.advantages, minibatch.returns, minibatch.known = tensors
        return [minibatch for minibatch in minibatches if minibatch and minibatch.known.any()]

    def _appraise(self, rows: Array) -> tuple[Any, Moment]:
        batch = self._batch
        games, seats = rows // batch.actors, batch.seen.seat.ravel()[rows]
        state = (
            self._encode_state(torch.from_numpy(batch.state(games, seats)).to(self._device))
            if len(rows)
            else None
        )
        values = self._critic(state).cpu().numpy() if len(rows) else np.zeros(0, np.float32)
        nothing = np.zeros(batch.games * batch.seats, np.float32)
        return state, Moment(games * batch.seats + seats, batch.turns()[games], values, nothing, nothing > 0)

    def _decide(
        self, rows: Array, state: Any, actions: Array, teacher: Agent | None, teacher_plays: float
    ) -> Minibatch:
        batch, heads = self._batch, len(self._batch.heads)
        observed = self._encode(*seen_by(batch, rows, self._device))
        choices = Choices(self._policy(observed))
        sample_of = choices.places // heads
        chosen, taught = choices.sample(uniforms_for(choices, batch, rows, 0)), None
        if teacher:
            teacher.decide(batch, rows, actions, {})
            taught = (
                torch.from_numpy(batch.by_row(actions)[rows])
                .to(self._device)
                .flatten()[choices.places]
                .long()
            )
            follows = torch.from_numpy(self._random.random(len(rows)) < teacher_plays).to(self._device)
            chosen = torch.where(follows[sample_of], taught, chosen)
        batch.by_row(actions)[rows] = choices.as_actions(chosen, len(rows), heads).cpu().numpy()
        later = torch.empty(0)
        return Minibatch(
            observed, state, sample_of, chosen, choices.log_prob(chosen), taught, later, later, later
        )

    def _reseat(self, ended: Array, ranks: Array) -> None:
        if len(ended):
            self._pool.record(self._seating.places[ended], win_shares(ranks[ended]))
            self._seating.places[ended] = self._pool.draw_places(self._random, len(ended), self._batch.seats)
            self.games_played += len(ended)

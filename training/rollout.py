"""Playing games with the learner in some seats, and working out each decision's advantage."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents.agent import Agent
from ..agents.learned import play, seen_by, uniforms_for
from ..agents.network import Choices, Critic, Policy
from ..engine.records import Array
from ..envs.batch import Batch
from .advantage import Estimates, Moment, estimate_advantages
from .config import TrainingConfig
from .pool import LEARNER, Pool
from .tables import Tables


class Decisions(NamedTuple):
    """What the learner saw and did, with a row for each sample."""

    observation: Tensor
    mask: Tensor
    state: Tensor
    scripted_rivals: Tensor
    chosen: Tensor  # [samples, heads]
    log_probs: Tensor
    taught: Tensor  # the teacher's choices, if there is one


class Minibatch(NamedTuple):
    observed: Any  # encoded
    chosen: Tensor
    log_probs: Tensor
    taught: Tensor
    state: Any  # encoded. With the returns, it may be of other samples than the rest
    advantages: Tensor
    returns: Tensor
    known: Tensor  # false where the rollout ended before anything came of the decision


class Rollout(NamedTuple):
    minibatches: list[Minibatch]
    samples: int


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
    def collect(self, steps: int, teacher: Agent | None, teacher_plays: float, keep: float = 1) -> Rollout:
        """`teacher_plays` is the share of decisions in which the teacher's action is the one played.

        A step's samples come from different games, so they make a minibatch as they are.
        """
        batch, get, steps = self.batch, self.batch.device.get, int(steps * self._stretch)
        made, moments = dict[int, Any](), list[Moment]()
        with low_precision(self._config.device):
            for step in range(steps + 1):
                turns = get(batch.turns())
                to_act, actions = self._tables.to_act(turns), batch.default_actions()
                rows = np.flatnonzero(to_act == LEARNER)
                truth, state, moment = self._appraise(rows, turns)
                if step < steps:
                    if len(rows):
                        placed = batch.device.put(rows)
                        observed = self._encode(*(view := seen_by(batch, placed, self._device)))
                        choices = self._decide(placed, observed, actions, teacher, teacher_plays)
                        made[step] = (observed, *choices, state) if keep == 1 else (*view, *truth, *choices)
                    seen = batch.step(actions, self._pool.decide(batch, to_act, actions))
                    moment = moment._replace(reward=get(seen.reward).flatten(), done=get(seen.done).flatten())
                    self.games_played += self._tables.reseat()
                moments.append(moment)
        estimates = estimate_advantages(moments, self._config)
        learnable = [(made[step], estimates[step]) for step in made if estimates[step][2].any()]
        samples = sum(int(known.sum()) for _, (_, _, known) in learnable)
        if keep < 1 and learnable:
            return Rollout(self._sift(learnable, int(keep * samples)), samples)
        return Rollout(
            [Minibatch(*part, *map(self._tensor, outcome)) for part, outcome in learnable], samples
        )

    def _sift(self, steps: list[tuple[Any, Estimates]], kept: int) -> list[Minibatch]:
        """As many minibatches, but smaller. The policy learns from the largest advantages, which hold most
        of what there is to learn. That choice would bias the critic, so it gets samples drawn at random."""
        parts, outcomes = zip(*steps, strict=True)
        every = Decisions(*map(torch.cat, zip(*parts, strict=True)))
        advantages, returns, known = map(np.concatenate, zip(*outcomes, strict=True))
        drawn = self._random.permutation(np.flatnonzero(known))
        kept = max(kept, len(steps))
        telling = self._random.permutation(drawn[np.argpartition(np.abs(advantages[drawn]), -kept)[-kept:]])
        minibatches = list[Minibatch]()
        for picks in np.array_split(np.stack([telling, drawn[:kept]]), len(steps), axis=1):
            acted, judged = self._tensor(picks)
            minibatches.append(
                Minibatch(
                    self._encode(every.observation[acted], every.mask[acted]),
                    every.chosen[acted],
                    every.log_probs[acted],
                    every.taught[acted],
                    self._encode_state(every.state[judged], every.scripted_rivals[judged]),
                    *map(self._tensor, (advantages[picks[0]], returns[picks[1]], known[picks[0]])),
                )
            )
        return minibatches

    def _tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self._device)

    def _appraise(self, rows: Array, turns: Array) -> tuple[tuple[Tensor, ...], Any, Moment]:
        """What the critic sees, before and after encoding, and its values."""
        batch, truth, state, values = self.batch, (), None, np.zeros(0, np.float32)
        games, seats = rows // batch.actors, batch.device.get(batch.seen.seat).ravel()[rows]
        if len(rows):
            truth = self._tensor(batch.state(games, seats)), self._tensor(self._tables.scripted_rivals[games])
            values = self._critic(state := self._encode_state(*truth)).cpu().numpy()
        nothing = np.zeros(batch.games * batch.seats, np.float32)
        return truth, state, Moment(games * batch.seats + seats, turns[games], values, nothing, nothing > 0)

    def _decide(
        self, rows: Array, observed: Any, actions: Array, teacher: Agent | None, teacher_plays: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The choices, their log-probabilities and the teacher's choices, each as [samples, heads]."""
        batch, choices = self.batch, Choices(self._policy(observed))
        shape = len(rows), len(batch.heads)
        chosen, taught = choices.sample(uniforms_for(choices, batch, rows, 0)), None
        if teacher:
            teacher.decide(batch, rows, actions, {})
            taught = self._tensor(batch.by_row(actions)[rows])
            follows = self._tensor(self._random.random(len(rows)) < teacher_plays)
            chosen = torch.where(follows[choices.places // shape[1]], choices.live(taught), chosen)
        made = play(choices, chosen, batch, rows, actions)
        return made, choices.by_head(choices.log_prob(chosen), *shape), made if taught is None else taught

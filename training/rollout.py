"""Playing games with the learner in some seats, and working out each decision's advantage."""

from contextlib import AbstractContextManager, nullcontext
from itertools import chain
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
from .minibatch import Decisions, Minibatch, Target, Unencoded, sift
from .pool import LEARNER, Pool
from .rehearsal import Rehearsals, compare, rehearse
from .rests import Rests, deal, joined
from .tables import Tables

_LONGEST_WAIT = 28  # steps of a rival's turn, on all but the largest maps


class Rollout(NamedTuple):
    minibatches: list[Minibatch]
    samples: int


class Guidance(NamedTuple):
    """How a rollout is played, and how much is made of it."""

    teacher: Agent | None = None
    teacher_plays: float = 0.0  # the share of decisions in which its action is the one played
    keep: float = 1.0
    rehearsals: int = 0


class _Sight(NamedTuple):
    """What the networks are given for the learner's rows."""

    observed: Any
    state: Any
    unencoded: Unencoded | None  # only for sifting


class _Step(NamedTuple):
    moment: Moment
    sight: Any  # None, like the decisions, if the learner was not to act
    decisions: Any
    rehearsals: Rehearsals | None
    rests: Rests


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
        self._shortcut, self._tables = critic.shortcut(batch), Tables(batch, pool, config, random)
        # Where seats take turns, a rollout must be long enough for each seat's next turn to come round.
        self._stretch = 1 if batch.simultaneous else batch.seats / 2
        batch.reset()
        self._tables.stagger(int(config.head_start * self._stretch))
        nobody = np.zeros(0, np.int64)
        self._waiting = Rests(nobody, nobody, *self._truth(nobody))

    @property
    def games_played(self) -> int:
        return self._tables.games_played

    @torch.no_grad()
    def collect(self, count: int, guidance: Guidance) -> Rollout:
        """A step's samples come from different games, so they make a minibatch as they are."""
        with low_precision(self._config.device):
            steps = [self._step(guidance) for _ in range(int(count * self._stretch))]
            moments = [*(step.moment for step in steps), self._look()[-1]]
            estimates, rests = self._estimate(moments, [self._waiting, *(step.rests for step in steps)])
        outcomes = zip(steps, estimates, moments[1:], strict=True)
        if not (learnable := [outcome for outcome in outcomes if outcome[1].known.any()]):
            return Rollout([], 0)
        samples = sum(int(acted.known.sum()) for _, acted, _ in learnable)
        if guidance.keep < 1:
            parts = [(step.sight.unencoded, step.decisions, acted) for step, acted, _ in learnable]
            encoders = self._encode, self._encode_state
            minibatches = sift(parts, int(guidance.keep * samples), encoders, self._random)
        else:
            minibatches = [self._minibatch(*outcome) for outcome in learnable]
        for index, target in enumerate(rests[: len(minibatches)]):
            minibatches[index] = minibatches[index]._replace(rests=target)
        return Rollout(minibatches, samples)

    def _estimate(self, moments: list[Moment], groups: list[Rests]) -> tuple[list[Estimates], list[Target]]:
        """For the decisions of each moment but the last, and for the rests that came before each.

        A rival's turn is longest when it breaks through. So a rest that is still open waits for the next
        rollout, and what followed a late one is not passed back: either would hide the worst outcomes.
        """
        rests, steps = joined(groups), len(moments) - 1
        lots = deal(rests, steps, self._encode_state, self._random)
        values = np.zeros(len(rests.chairs), np.float32)
        for lot in lots:
            values[lot.places] = self._values(lot.state)
        late = steps - _LONGEST_WAIT * self._stretch
        parts = np.split(values, np.cumsum([len(group.chairs) for group in groups[:-1]]))
        rested = [
            self._moment(group.chairs, group.turns, part)._replace(ends_traces=step > late)
            for step, (group, part) in enumerate(zip(groups, parts, strict=True))
        ]
        estimates = estimate_advantages(list(chain(*zip(rested, moments, strict=True))), self._config)
        _, returns, known = map(np.concatenate, zip(*estimates[::2], strict=True))
        self._waiting = rests.only(~known)
        targets = [self._target(lot.state, returns[lot.places], known[lot.places]) for lot in lots]
        return estimates[1::2], targets

    def _minibatch(self, step: _Step, estimates: Estimates, following: Moment) -> Minibatch:
        return Minibatch(
            step.sight.observed,
            step.decisions,
            self._tensor(estimates.advantages),
            self._target(step.sight.state, estimates.returns, estimates.known),
            step.rehearsals and compare(step.rehearsals, step.moment, following, self._config.discount),
        )

    def _target(self, state: Any, returns: Array, known: Array) -> Target:
        return Target(state, self._tensor(returns), self._tensor(known))

    def _step(self, guidance: Guidance) -> _Step:
        batch, decisions, rehearsals = self.batch, None, None
        to_act, sight, moment = self._look(sifting=guidance.keep < 1)
        orders = self._pool.decide(batch, to_act, actions := batch.default_actions())
        if sight:
            rows = batch.device.put(np.flatnonzero(to_act == LEARNER))
            choices = Choices(self._policy(sight.observed))
            decisions = self._decide(rows, choices, actions, moment, guidance)
            if guidance.rehearsals:
                rehearsals = self._rehearse(choices, actions, moment, guidance.rehearsals)
        batch.step(actions, orders)
        reward, done = self._tables.settle()
        moment = moment._replace(reward=reward, done=done)
        return _Step(moment, sight, decisions, rehearsals, self._rests_after(moment))

    def _look(self, sifting: bool = False) -> tuple[Array, _Sight | None, Moment]:
        """Who is to act in each row, and what the learner sees and expects in its own."""
        batch, get, sight = self.batch, self.batch.device.get, None
        to_act = self._tables.to_act(turns := get(batch.turns()))
        rows = np.flatnonzero(to_act == LEARNER)
        games = rows // batch.actors
        chairs = games * batch.seats + get(batch.seen.seat).ravel()[rows]
        if len(rows):
            observed = self._encode(*(view := seen_by(batch, batch.device.put(rows), self._device)))
            if self._shortcut and not sifting:
                sight = _Sight(observed, self._shortcut(observed, self._scripted_rivals(chairs)), None)
            else:
                state = self._encode_state(*(truth := self._truth(chairs)))
                sight = _Sight(observed, state, Unencoded(*view, *truth) if sifting else None)
        values = self._values(sight.state) if sight else np.zeros(0, np.float32)
        return to_act, sight, self._moment(chairs, turns[games], values)

    def _rests_after(self, moment: Moment) -> Rests:
        games, seats = np.divmod(moment.chairs, self.batch.seats)
        goes_on = (self.batch.device.get(self.batch.seen.seat)[games] == seats[:, None]).any(1)
        rests = ~(goes_on | moment.done[moment.chairs])
        return Rests(moment.chairs[rests], moment.turns[rests] + 1, *self._truth(moment.chairs[rests]))

    def _truth(self, chairs: Array) -> tuple[Tensor, Tensor]:
        state = self.batch.state(*np.divmod(chairs, self.batch.seats))
        return self._tensor(state), self._scripted_rivals(chairs)

    def _scripted_rivals(self, chairs: Array) -> Tensor:
        return self._tensor(self._tables.scripted_rivals[chairs // self.batch.seats])

    def _values(self, state: Any) -> Array:
        return self._critic(state).cpu().numpy()

    def _moment(self, chairs: Array, turns: Array, values: Array) -> Moment:
        nothing = np.zeros(self.batch.games * self.batch.seats, np.float32)
        return Moment(chairs, turns, values, nothing, nothing > 0)

    def _decide(
        self, rows: Array, choices: Choices, actions: Array, moment: Moment, guidance: Guidance
    ) -> Decisions:
        batch, shape = self.batch, (len(rows), len(self.batch.heads))
        chosen, taught = choices.sample(uniforms_for(choices, batch, rows, 0)), None
        if guidance.teacher:
            guidance.teacher.decide(batch, rows, actions, {})
            taught = self._tensor(batch.by_row(actions)[rows])
            follows = self._tensor(self._random.random(len(rows)) < guidance.teacher_plays)
            chosen = torch.where(follows[choices.places // shape[1]], choices.live(taught), chosen)
        made, log_probs = play(choices, chosen, batch, rows, actions), choices.log_prob(chosen)
        suspense = self._tensor(self._tables.note_values(moment.chairs, moment.values))
        return Decisions(
            made, choices.by_head(log_probs, *shape), made if taught is None else taught, suspense
        )

    def _rehearse(self, choices: Choices, actions: Array, moment: Moment, count: int) -> Rehearsals:
        rivals = self._scripted_rivals(moment.chairs)

        def appraise(states: Tensor) -> Tensor:
            return self._config.discount * self._critic(self._encode_state(states, rivals))

        uniforms = self._tensor(self._random.random((count, len(choices.places)), np.float32))
        return rehearse(self.batch, moment.chairs, choices, actions, uniforms, appraise)

    def _tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self._device)

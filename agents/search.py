"""A policy that tries its choices out before it makes them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch

from ..engine.records import Array
from ..envs.batch import Batch
from .agent import Orders
from .learned import Learned
from .level import tuning_of
from .network import MASKED_LOGIT, Critic, HeadGroup, Policy
from .question import Question, draw
from .trials import TRIALS_AT_ONCE, Trials

_TRIALS_IN_MEMORY = 16 * TRIALS_AT_ONCE
_LEAST_WORLDS = 2  # one alone cannot tell a better choice from a luckier one


class Effort(NamedTuple):
    """The work of one decision's search: so many candidates are tried in each of so many worlds."""

    worlds: int
    candidates: int


class Searching(Learned):
    """Samples from its policy, leaning towards the choices that did well in trials.

    It leans only as far as the evidence goes, so it keeps the policy's bluffs, and its care for what a
    critic cannot see the worth of, such as scouting.
    """

    def __init__(
        self, name: str, game: str, policy: Policy, critic: Critic, seconds: float, seed: int = 0
    ) -> None:
        self.tuning = tuning_of(game)
        super().__init__(name, game, policy, seed, self.tuning.temperature)
        self.critic, self.seconds = critic, seconds

    @cached_property
    def _trials(self) -> WeakKeyDictionary[Batch, Trials]:
        return WeakKeyDictionary()

    @torch.inference_mode()
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        self.check_game(batch)
        effort, rows = self.effort(batch), batch.device.get(rows)
        together = max(_TRIALS_IN_MEMORY // (effort.worlds * effort.candidates), 1)
        for start in range(0, len(rows), together):
            part = rows[start : start + together]
            batch.by_row(actions)[batch.device.put(part)] = batch.device.put(
                self._choose(batch, part, effort)
            )

    def effort(self, batch: Batch) -> Effort:
        """Fixed by sizes and never by a clock, so that a seed gives the same game on a busy machine."""
        trials = self.seconds * self.tuning.pace / (batch.actors * batch.layout.size)
        return Effort(max(round(trials / self.tuning.candidates), _LEAST_WORLDS), self.tuning.candidates)

    def _choose(self, batch: Batch, rows: Array, effort: Effort) -> Array:
        logits = _as_table(self.opinions(batch, rows), len(rows), len(batch.heads))
        luck = batch.device.get(batch.luck(self.seed)).ravel()[rows]
        randoms = [np.random.default_rng(key) for key in luck.tolist()]
        questions = list(map(Question, logits))
        if asked := [index for index, question in enumerate(questions) if len(question.open_heads)]:
            most = _TRIALS_IN_MEMORY // effort.candidates
            for tried in range(0, effort.worlds, most):
                part = effort._replace(worlds=min(most, effort.worlds - tried))
                self._try(batch, rows[asked], [(questions[index], randoms[index]) for index in asked], part)
        for table, question in zip(logits, questions, strict=True):
            table[question.open_heads] += question.gains(self.tuning.usual_gain) / self.tuning.price
        uniforms = np.stack([random.random(len(batch.heads)) for random in randoms])
        chosen = draw(logits.reshape(uniforms.size, -1) / self.tuning.hard_temperature, uniforms.ravel())
        return chosen.reshape(len(rows), -1)

    def _try(
        self, batch: Batch, rows: Array, asked: list[tuple[Question, np.random.Generator]], effort: Effort
    ) -> None:
        trials, seats = self._trials_for(batch), batch.device.get(batch.seen.seat).ravel()[rows]
        count, seeds = effort.worlds, np.array([random.integers(2**63) for _, random in asked])
        worlds = trials.imagine(batch.clone(rows // batch.actors), seats, seeds, count)
        lists = [question.candidates(*effort, random) for question, random in asked]
        widths = np.array([candidates.shape[1] for candidates in lists])
        tried = np.concatenate([candidates.reshape(-1, len(batch.heads)) for candidates in lists])
        worth = trials.worth(worlds, np.arange(len(rows) * count).repeat(widths.repeat(count)), tried)
        parts = np.split(worth, widths.cumsum()[:-1] * count)
        for (question, _), candidates, part in zip(asked, lists, parts, strict=True):
            question.hear(candidates, part.reshape(count, -1))

    def _trials_for(self, batch: Batch) -> Trials:
        if batch not in self._trials:
            player = Learned(self.name, self.game, self.policy, self.seed, self.temperature)
            self._trials[batch] = Trials(batch.scenario, player, self.critic, self.tuning.follow_up)
        return self._trials[batch]


def _as_table(groups: Sequence[HeadGroup], samples: int, heads: int) -> Array:
    """Logits as [samples, heads, choices]. A head that is not live can only take its default."""
    table = np.full((samples * heads, max(len(group.logits) for group in groups)), MASKED_LOGIT, np.float32)
    table[:, 0] = 0
    for logits, places in groups:
        table[places.numpy(), : len(logits)] = logits.T.numpy()
    return table.reshape(samples, heads, -1)

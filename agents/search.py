"""A policy that tries its choices out before it makes them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..engine.records import Array
from ..envs.batch import Batch
from .agent import Orders
from .learned import Learned
from .level import tuning_of
from .network import MASKED_LOGIT, Choices, Critic, HeadGroup, Policy
from .trials import TRIALS_AT_ONCE, Trials

_LEAST_CHANCE = 0.02  # a choice that the policy finds less likely is not worth a trial
_CURIOSITY = 1.5  # the temperature at which candidates are drawn


class Effort(NamedTuple):
    """The work of one decision's search: so many candidates are tried in each of so many worlds."""

    worlds: int
    candidates: int


class Question(NamedTuple):
    """One seat's decision."""

    logits: Array  # [heads, choices]; the search adds to them
    open_heads: Array  # those with more than one choice worth a trial
    candidates: Array  # [worlds, candidates, heads]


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
        self._trials: tuple[Any, Trials] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_trials": None}

    @torch.inference_mode()
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        self.check_game(batch)
        effort, rows = self.effort(batch), batch.device.get(rows)
        together = max(16 * TRIALS_AT_ONCE // (effort.worlds * effort.candidates), 1)
        for start in range(0, len(rows), together):
            part = rows[start : start + together]
            batch.by_row(actions)[batch.device.put(part)] = batch.device.put(
                self._choose(batch, part, effort)
            )

    def effort(self, batch: Batch) -> Effort:
        """Fixed by sizes and never by a clock, so that a seed gives the same game on a busy machine."""
        trials = self.seconds * self.tuning.pace / (batch.actors * batch.layout.size)
        return Effort(max(round(trials / self.tuning.candidates), 1), self.tuning.candidates)

    def _choose(self, batch: Batch, rows: Array, effort: Effort) -> Array:
        logits = _as_table(self.opinions(batch, rows), len(rows), len(batch.heads))
        luck = batch.device.get(batch.luck(self.seed)).ravel()[rows]
        randoms = [np.random.default_rng(key) for key in luck.tolist()]
        questions = {
            index: question
            for index, random in enumerate(randoms)
            if (question := _pose(logits[index], effort, random))
        }
        if questions:
            asked = list(questions)
            seeds = np.array([randoms[index].integers(2**63) for index in asked])
            self._answer(list(questions.values()), batch, rows[asked], seeds, effort.worlds)
        uniforms = np.stack([random.random(len(batch.heads)) for random in randoms])
        return _draw(logits.reshape(uniforms.size, -1) / self.temperature, uniforms.ravel()).reshape(
            len(rows), -1
        )

    def _answer(self, questions: list[Question], batch: Batch, rows: Array, seeds: Array, count: int) -> None:
        trials, seats = self._trials_for(batch), batch.device.get(batch.seen.seat).ravel()[rows]
        worlds = trials.imagine(batch.clone(rows // batch.actors), seats, seeds, count)
        widths = np.array([question.candidates.shape[1] for question in questions])
        tried = np.concatenate([question.candidates.reshape(-1, len(batch.heads)) for question in questions])
        worth = trials.worth(worlds, np.arange(len(rows) * count).repeat(widths.repeat(count)), tried)
        for question, part in zip(questions, np.split(worth, widths.cumsum()[:-1] * count), strict=True):
            gains = _gains(question, part.reshape(count, -1), self.tuning.usual_gain)
            question.logits[question.open_heads] += gains / self.tuning.price

    def _trials_for(self, batch: Batch) -> Trials:
        if self._trials is None or self._trials[0] is not batch.scenario:
            player = Learned(self.name, self.game, self.policy, self.seed, self.temperature)
            self._trials = batch.scenario, Trials(batch.scenario, player, self.critic, self.tuning.follow_up)
        return self._trials[1]


def _as_table(groups: Sequence[HeadGroup], samples: int, heads: int) -> Array:
    """Logits as [samples, heads, choices]. A head that is not live can only take its default."""
    table = np.full((samples * heads, max(len(group.logits) for group in groups)), MASKED_LOGIT, np.float32)
    table[:, 0] = 0
    for logits, places in groups:
        table[places.numpy(), : len(logits)] = logits.T.numpy()
    return table.reshape(samples, heads, -1)


def _pose(logits: Array, effort: Effort, random: np.random.Generator) -> Question | None:
    """None if the policy has no doubts."""
    likely = logits >= logits.max(1, keepdims=True) + np.log(_LEAST_CHANCE)
    if not len(open_heads := np.flatnonzero(likely.sum(1) > 1)):
        return None
    if len(logits) == 1:  # then its best few choices can all be tried in every world
        best = np.argsort(-logits[0], kind="stable")[: min(effort.candidates, likely.sum())]
        return Question(logits, open_heads, np.tile(best[:, None], (effort.worlds, 1, 1)))
    candidates = np.tile(logits.argmax(1).astype(np.int16), (effort.worlds * effort.candidates, 1))
    leanings = np.where(likely, logits / _CURIOSITY, MASKED_LOGIT)[open_heads]
    candidates[:, open_heads] = _draw(leanings, random.random((len(candidates), len(open_heads))))
    return Question(logits, open_heads, candidates.reshape(*effort, -1))


def _draw(logits: Array, uniforms: Array) -> Array:
    """`Choices.sample` for a table with a row for each head."""
    choices = Choices([HeadGroup(torch.as_tensor(logits.T), torch.arange(len(logits)))])
    return choices.sample(torch.as_tensor(uniforms)).numpy().astype(np.int16)


def _gains(question: Question, worth: Array, usual_gain: float) -> Array:
    """[open heads, choices]: how much better than others in the same world the trials with a choice did.

    Heads are drawn apart, so every trial tells of all of them. Few or noisy trials count for less.
    """
    heads, choices = len(question.open_heads), question.logits.shape[1]
    edges = (worth - worth.mean(1, keepdims=True)).ravel()
    cells = question.candidates[..., question.open_heads].reshape(-1, heads) + choices * np.arange(heads)
    counts, sums = (
        np.bincount(cells.ravel(), weights, heads * choices).reshape(heads, choices)
        for weights in (None, edges.repeat(heads))
    )
    noise = (edges @ edges - (sums**2 / np.maximum(counts, 1)).sum(1, keepdims=True)) / len(edges)
    return sums / np.maximum(counts + noise / usual_gain**2, 1)

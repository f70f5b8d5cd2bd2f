"""Who the learner faces in each game of a batch, and how long that game is worth playing."""

import numpy as np

from ..agents.script import Script
from ..arena.seating import Seating
from ..engine.records import Array
from ..envs.batch import Batch
from ..envs.rewards import REWARDS
from .config import TrainingConfig
from .pool import LEARNER, Pool

_LATEST_TAKEOVER = 12  # the month or round
_PLAYED_OUT = 0.15  # of the games: these keep the critic honest, and give the win rates


class Tables:
    def __init__(self, batch: Batch, pool: Pool, config: TrainingConfig, random: np.random.Generator) -> None:
        self._batch, self._pool, self._random = batch, pool, random
        self._takeovers, self._settled = config.takeovers if len(pool.scripts) else 0.0, config.settled
        self._worst = float(REWARDS[config.reward](np.arange(1, batch.seats + 1))[-1])
        self._hopes = np.zeros((batch.games, batch.seats), np.float32)  # each seat's last value
        self._in_doubt = np.zeros((batch.games, batch.seats), bool)  # the learner's seats, until settled
        self._played_out = np.zeros(batch.games, bool)
        self._seating = Seating(batch, [], np.zeros((batch.games, batch.seats), np.int64))
        self._first_turns, self._stand_ins = np.zeros((2, batch.games), np.int64)
        self.scripted_rivals = np.zeros(batch.games, np.float32)
        self.games_played = 0
        self._seat(np.arange(batch.games))

    def stagger(self, most_steps: int) -> None:
        """A script plays each game a different way in, so that a rollout holds every phase of play."""
        batch, script = self._batch, Script("scripted")
        for step in range(most_steps):
            batch.step(script.act(batch), games=np.arange(batch.games * step // most_steps + 1))
        self._first_turns = self._first_turns.clip(min(most_steps, 1))  # their results do not count

    def to_act(self, turns: Array) -> Array:
        """[rows]: LEARNER, OUT, or a place in the pool."""
        to_act = self._seating.to_act().reshape(self._batch.games, -1)
        early = (turns < self._first_turns)[:, None] & (to_act == LEARNER)
        return np.where(early, self._stand_ins[:, None], to_act).ravel()

    def note_values(self, chairs: Array, values: Array) -> Array:
        """Returns each decision's suspense: 1 at even chances, and 0 once the result is certain."""
        chances = ((values - self._worst) / (1 - self._worst)).clip(0, 1)
        hopeless = self._settled * 2 / self._batch.seats
        self._hopes.flat[chairs] = values
        self._in_doubt.flat[chairs] = (hopeless < chances) & (chances < 1 - self._settled)
        return 4 * chances * (1 - chances)

    def settle(self) -> tuple[Array, Array]:
        """After a step: each chair's reward, and whether it is done. New tables replace those that ended.

        A game in which the learner has nothing left to win or lose is called off, and pays what it promised.
        """
        batch, get = self._batch, self._batch.device.get
        over, reward, done = (
            get(array).copy() for array in (batch.seen.over, batch.seen.reward, batch.seen.done)
        )
        whole = over & self._played_out & (self._first_turns == 0)
        if whole.any():
            self._pool.record(self._seating.places[whole], get(batch.seen.ranks)[whole])
        self._in_doubt &= ~done
        if len(dull := np.flatnonzero(~(over | self._played_out | self._in_doubt.any(1)))):
            reward[dull], done[dull] = np.where(done[dull], reward[dull], self._hopes[dull]), True
            batch.restart(dull)
            batch.refresh(dull)
            over[dull] = True
        if over.any():
            self._seat(np.flatnonzero(over))
            self.games_played += int(over.sum())
        return reward.ravel(), done.ravel()

    def _seat(self, games: Array) -> None:
        pool, random, seats = self._pool, self._random, self._batch.seats
        self._seating.places[games] = places = pool.draw_places(random, len(games), seats)
        self.scripted_rivals[games] = pool.is_script(places).sum(1) / (seats - 1)
        self._in_doubt[games] = places == LEARNER
        self._played_out[games] = random.random(len(games)) < (_PLAYED_OUT if self._settled else 1)
        late = random.random(len(games)) < self._takeovers
        self._first_turns[games] = late * random.integers(2, _LATEST_TAKEOVER + 1, len(games))
        if self._takeovers:
            self._stand_ins[games] = random.choice(pool.scripts, len(games))

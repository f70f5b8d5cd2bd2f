"""Who the learner faces in each game of a batch."""

import numpy as np

from ..agents.script import Script
from ..arena.seating import Seating
from ..engine.records import Array
from ..envs.batch import Batch
from .pool import LEARNER, Pool

_LATEST_TAKEOVER = 12  # the month or round


class Tables:
    def __init__(self, batch: Batch, pool: Pool, takeovers: float, random: np.random.Generator) -> None:
        """In a share of games, the `takeovers`, a script begins for the learner, as a person might."""
        self._batch, self._pool, self._random = batch, pool, random
        self._takeovers = takeovers if len(pool.scripts) else 0.0
        self._seating = Seating(batch, [], np.zeros((batch.games, batch.seats), np.int64))
        self._first_turns, self._stand_ins = np.zeros((2, batch.games), np.int64)
        self.scripted_rivals = np.zeros(batch.games, np.float32)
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

    def reseat(self) -> int:
        """After a step: record the games that it ended, and draw their next tables. Returns how many."""
        seen, get = self._batch.seen, self._batch.device.get
        if len(ended := np.flatnonzero(get(seen.over))):
            whole = ended[self._first_turns[ended] == 0]
            self._pool.record(self._seating.places[whole], get(seen.ranks)[whole])
            self._seat(ended)
        return len(ended)

    def _seat(self, games: Array) -> None:
        pool, random, seats = self._pool, self._random, self._batch.seats
        self._seating.places[games] = places = pool.draw_places(random, len(games), seats)
        self.scripted_rivals[games] = pool.is_script(places).sum(1) / (seats - 1)
        late = random.random(len(games)) < self._takeovers
        self._first_turns[games] = late * random.integers(2, _LATEST_TAKEOVER + 1, len(games))
        if self._takeovers:
            self._stand_ins[games] = random.choice(pool.scripts, len(games))

"""A batch as one learner in each game sees it: all that the one-seat environments share."""

from pathlib import Path
from typing import Any

import numpy as np

from ..engine.games import Scenario
from ..engine.inputs import InputError, Json
from ..engine.records import Array
from ..envs.batch import Batch, make_batch
from .opponents import AnyOpponents, Mix, Opponents
from .seating import VACANT, Seating

_MOST_DEALS = 100


class Solo:
    """Between calls, every game waits for its learner's decision, or has ended for its learner."""

    def __init__(
        self,
        batch: Batch,
        opponents: AnyOpponents = "scripted",
        seat: int | None = None,
        max_cycles: int | None = None,
    ) -> None:
        """The batch must not autoreset. Without `seat`, the learner moves on one seat with each game."""
        if seat is not None and seat not in range(batch.seats):
            raise InputError(f"seat: {batch.scenario.name} has seats 0 to {batch.seats - 1} (got {seat!r})")
        if max_cycles is not None and max_cycles < 1:
            raise InputError(f"max_cycles: must be at least 1 (got {max_cycles})")
        self.batch, self._seat, self._max_cycles = batch, seat, max_cycles
        self.opponents: Opponents = Mix(opponents)
        self.everyone = np.arange(batch.games)
        self.seats = np.zeros(batch.games, np.int64)  # the learner's
        self.terminated, self.truncated = np.zeros((2, batch.games), bool)
        self._tables = np.zeros((batch.games, batch.seats), np.int64)  # as `Seating.places`
        self._owed = np.zeros(batch.games, np.float32)  # since the learner's last decision
        self._masked, self._first_turns = np.zeros((2, batch.games), np.int64)
        self._random: np.random.Generator | None = None

    @classmethod
    def of(
        cls,
        scenario: str | Path | Json | Scenario,
        games: int,
        opponents: AnyOpponents = "scripted",
        seat: int | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> "Solo":
        """The `options` are those of `make_batch`."""
        return cls(
            make_batch(scenario, games, None, autoreset=False, in_place=True, **options),
            opponents,
            seat,
            max_cycles,
        )

    @property
    def started(self) -> bool:
        return self._random is not None

    @property
    def ended(self) -> Array:
        return self.terminated | self.truncated

    def reset(self, random: np.random.Generator) -> None:
        """Start afresh. Maps, dice, seats and opponents all follow from `random`."""
        self._random = random
        # No learner trains on the games of a seed that a person would choose for a match.
        self.batch.reset(int(random.integers(2**62, 2**63)))
        self.seats = (self.everyone + random.integers(self.batch.seats)) % self.batch.seats
        self.restart(self.everyone)

    def restart(self, games: Array) -> None:
        """Begin new games in these places, and play each up to its learner's first decision."""
        for _ in range(_MOST_DEALS):
            if not len(games):
                return
            self._deal(games)
            self._play_opponents(games)
            games = games[self.ended[games]]
        raise InputError(
            f"{self.batch.scenario.name}: {_MOST_DEALS} games in a row ended before the learner could act"
        )

    def replace_opponents(self, opponents: Opponents) -> None:
        """They take over the games under way too."""
        if opponents is not self.opponents:
            self.opponents.close()
            self.opponents = opponents
            if self.started:
                self._seat_opponents(self.everyone)

    def step(self, actions: Any, orders: dict[tuple[int, int], Json] | None = None) -> Array:
        """Play `actions[game]` in the games that have not ended, and then the opponents up to the learner's
        next decision. Returns all that each learner was given meanwhile."""
        batch, games = self.batch, np.flatnonzero(~self.ended)
        if not self.started:
            raise RuntimeError("call reset() first")
        actors = self._actors()
        given = batch.default_actions()
        given[games, actors[games]] = self._checked(actions)[games]
        self._play(games, given, orders)
        self._masked = batch.seen.masked_choices[self.everyone, actors]
        self._play_opponents(games)
        if len(ranked := games[self.terminated[games]]):
            self.opponents.record(self._tables[ranked], batch.ranks()[ranked])
        rewards, self._owed = self._owed, np.zeros_like(self._owed)
        return rewards

    def observations(self, games: Array) -> dict[str, Array]:
        """New arrays. Where a game has ended they hold the learner's last observation."""
        seen, actors = self.batch.seen, self._actors()[games]
        observation, mask = seen.observation[games, actors], seen.action_mask[games, actors]
        if (unseen := seen.seat[games, actors] != self.seats[games]).any():
            observation[unseen], mask[unseen] = self.batch.observe(games[unseen], self.seats[games[unseen]])
        return {"observation": observation, "action_mask": mask}

    def last_observations(self) -> list[dict[str, Array]]:
        """One for each game that has ended, in order."""
        rows = self.observations(np.flatnonzero(self.ended))
        return [dict(zip(rows, parts, strict=True)) for parts in zip(*rows.values(), strict=True)]

    def action_masks(self) -> Array:
        """bool [games, choices]"""
        masks = self.batch.seen.action_mask[self.everyone, self._actors()]
        if len(ended := np.flatnonzero(self.ended)):
            masks[ended] = self.observations(ended)["action_mask"]
        return masks != 0

    def infos(self) -> dict[str, Array]:
        return {
            "seat": self.seats.copy(),
            "turn": self.batch.turns(),
            "rank": self.batch.ranks()[self.everyone, self.seats],
            "masked_choices": self._masked.copy(),
            "faults": np.full(self.batch.games, sum(len(agent.faults) for agent in self.opponents.agents)),
        }

    def _actors(self) -> Array:
        return self.seats if self.batch.simultaneous else np.zeros_like(self.seats)

    def _checked(self, actions: Any) -> Array:
        actions, shape = np.asarray(actions), (self.batch.games, len(self.batch.heads))
        wanted = shape if shape[1] > 1 else shape[:1]
        if actions.shape not in (shape, wanted) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be integers of shape {wanted}, not {actions.dtype} {actions.shape}"
            )
        # Clipped, so that no number wraps around into a legal choice.
        return np.clip(actions.astype(np.int64), -1, np.iinfo(np.int16).max).reshape(shape)

    def _deal(self, games: Array) -> None:
        batch = self.batch
        batch.restart(games)
        batch.refresh(games)
        self.seats[games] = (self.seats[games] + 1) % batch.seats if self._seat is None else self._seat
        self._seat_opponents(games)
        self._owed[games], self._masked[games], self._first_turns[games] = 0, 0, batch.turns()[games]
        self._note_endings(games)

    def _seat_opponents(self, games: Array) -> None:
        assert self._random is not None
        seats = self.batch.seats
        places, others = np.full((len(games), seats), VACANT), np.arange(seats) != self.seats[games, None]
        places[others] = self.opponents.draw(self._random, len(games), seats - 1).ravel()
        self._tables[games] = places

    def _play_opponents(self, games: Array) -> None:
        """Games drop out as they reach their learner, and are not touched again."""
        while True:
            waiting = self.batch.seen.seat[games, self._actors()[games]] == self.seats[games]
            games = games[~(waiting | self.ended[games])]
            if not len(games):
                return
            self._play(games)

    def _play(
        self, games: Array, actions: Array | None = None, orders: dict[tuple[int, int], Json] | None = None
    ) -> None:
        places = np.full_like(self._tables, VACANT)  # so that no agent is asked about a game that waits
        places[games] = self._tables[games]
        actions, theirs = Seating(self.batch, self.opponents.agents, places).decide(actions)
        seen = self.batch.step(
            actions, theirs | (orders or {}), None if len(games) == self.batch.games else games
        )
        self._owed[games] += seen.reward[games, self.seats[games]]
        self._note_endings(games)

    def _note_endings(self, games: Array) -> None:
        self.terminated[games] = self.batch.ranks()[games, self.seats[games]] > 0
        if self._max_cycles is not None:
            late = (self.batch.turns() - self._first_turns)[games] >= self._max_cycles
            self.truncated[games] = late & ~self.terminated[games]

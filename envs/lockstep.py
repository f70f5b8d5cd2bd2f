"""Starts, steps and observes many games of one scenario together."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..engine.device import device_named
from ..engine.games import Scenario
from ..engine.inputs import InputError, Json
from ..engine.records import Array, dtype_of
from ..engine.rng import mix
from .history import History
from .rewards import RewardFunction, Rewards, Transition, shares_of
from .rulebook import Rulebook
from .seen import Ended, Seen, WithOrders
from .stepping import (
    AUTORESET,
    CHECK,
    MAP_KEY,
    OBSERVE,
    ORDER,
    PLAY,
    RESTART,
    SEAT,
    SETTLE,
    Ledger,
    Place,
    Step,
)

MAX_GAMES = 1 << 20


class Lockstep(Rulebook):
    """What is the same for every game. Callers get a `Batch`, which builds on this."""

    def __init__(
        self,
        scenario: Scenario,
        games: int = 1,
        seed: int | None = 0,
        *,
        threads: int = 1,
        device: str = "cpu",
        maps: int | None = None,
        reward: str | RewardFunction = "rank",
        shaping: float = 0.0,
        shaping_discount: float = 1.0,
        strict: bool = False,
        autoreset: bool = True,
        keep_ended: bool = False,
        in_place: bool = False,
    ) -> None:
        if not 1 <= games <= MAX_GAMES or threads < 1:
            raise InputError(f"a batch has 1 to {MAX_GAMES:,} games and at least one thread")
        if maps is not None and maps < 1:
            raise InputError(f"maps: must be at least 1 (got {maps})")
        self._rewards = Rewards(reward, shaping, shaping_discount)
        self.scenario, self.games, self.device = scenario, games, device_named(device, threads)
        self.strict, self.autoreset, self.keep_ended = strict, autoreset, keep_ended
        self._in_place = in_place  # each step overwrites the arrays that the last one returned
        self.ended: Ended | None = None  # with `keep_ended`, after a step that ended any game
        self.seats = len(scenario.seat_names)
        self.actors = self.seats if self.simultaneous else 1
        self.head_starts = np.concatenate([[0], np.cumsum(self.heads)])
        self._mask_size = int(self.head_starts[-1])
        self._maps = min(maps or games, games) if self.has_random_maps else 1
        self._new_map_each_game = self.has_random_maps and maps is None
        self._action_shape = (games, self.actors, len(self.heads))
        self._rows = self.device.put(np.arange(games * self.actors))
        self._everyone, self.row_games = self._rows[:games], self._rows // self.actors
        self._ledger = Ledger(
            self.device.zeros((games,), dtype_of(Place)),
            *self.device.put_all(
                (np.zeros(3, np.uint64), self.head_starts, self._rewards.payouts(self.seats))
            ),
            self.default_actions(),
        )
        self._histories: dict[int, History] = {}
        self._seen: Seen | None = None
        self._seed(seed)

    @property
    def threads(self) -> int:
        return self.device.threads

    @property
    def numbers(self) -> Array:
        """[games]: each game's number decides its map, dice and luck."""
        return self._ledger.places["number"]

    @property
    def steps(self) -> Array:
        """[games]: taken in each game so far."""
        return self._ledger.places["steps"]

    @property
    def epochs(self) -> Array:
        """[games]: goes up whenever a place gets another game."""
        return self._ledger.places["epoch"]

    @property
    def seen(self) -> Seen:
        """What the last `reset` or `step` returned."""
        if self._seen is None:
            raise RuntimeError("call reset() first")
        return self._seen

    def reset(self, seed: int | None = None, numbers: Array | None = None) -> Seen:
        """Start every game anew. One seed and one game number always give the same map, dice and luck."""
        if seed is not None:
            self._seed(seed)
        if numbers is not None and np.shape(numbers) != (self.games,):
            raise ValueError(f"numbers must have the shape ({self.games},), not {np.shape(numbers)}")
        if self._maps_are_shared:
            self._draw_maps(self._rows[: self._maps], mix(self._keys[[MAP_KEY]], np.arange(self._maps)))
        self._seen = self._new_seen()
        self.restart(self._everyone, numbers)
        return self._look_afresh(self._everyone)

    def step(
        self, actions: Any, orders: Mapping[tuple[int, int], Json] | None = None, games: Any = None
    ) -> Seen:
        """Play `actions[game, actor, head]`. Complete `orders[game, seat]` replace a seat's choices.

        With `games`, the others wait. So that they cost nothing, the last step's observations and masks
        are then brought up to date in place.
        """
        if isinstance(actions, WithOrders):
            actions, orders = actions.actions, {**actions.orders, **(orders or {})}
        checked = {key: self._check_sender(*key, given) for key, given in orders.items()} if orders else {}
        actions, last = self._checked_actions(actions), self.seen
        masks = last.action_mask
        if games is None:
            games, seen = self._everyone, last if self._in_place else self._new_seen()
        else:
            games, seen = self._distinct(games), self._seen_if_all_wait()
        phases, self.ended = CHECK | ORDER | PLAY | SETTLE, None
        before = self.standings() if self._rewards.every_step else None
        if checked or self.strict or self._histories:
            self._check(games, Step(CHECK, actions, masks, seen), checked)
            self._advance(games[(seen.ranks[games] == 0).any(1)], checked)
            phases = SETTLE
        if before is not None or self.keep_ended or self._histories or self._new_map_each_game:
            self._launch(games, Step(phases, actions, masks, seen))
            self._review(games, seen, before)
            phases = 0
        elif self.autoreset:
            phases |= AUTORESET
        self._seen = seen
        self._look(games, phases, actions, masks)
        return seen

    def _review(self, games: Array, seen: Seen, before: Array | None) -> None:
        """What Python does after a step is played and before it is observed."""
        device = self.device
        if before is not None:
            ranks, done = (device.get(array).copy() for array in (seen.ranks, seen.done))
            paid = self._rewards.of_step(Transition(ranks, done, before, self.standings(), self._observe_all))
            seen.reward[games] += device.put(paid, np.float32)[games]
        if len(ended := device.nonzero(seen.over)):
            if self.keep_ended:
                self.ended = Ended(ended, *self._observe_seats(ended), self.turns()[ended])
            if self.autoreset:
                self.restart(ended)

    def restart(self, games: Array, numbers: Array | None = None) -> None:
        """Begin new games in these places, by default with the next unused numbers of each place."""
        games, next_numbers = self._checked_places(games), self._ledger.places["next_number"]
        if numbers is not None:
            next_numbers[games] = self.device.put(numbers, np.int64)
        if self._new_map_each_game:
            self._draw_maps(games, mix(self._keys[[MAP_KEY]], self.device.get(next_numbers[games])))
        self._stop_watching(games)
        self._run(RESTART, games)

    def refresh(self, games: Array) -> Seen:
        """Bring these games' rows of `seen` up to date after `restart`. The last step's results stay."""
        if not self._in_place:
            self._seen = Seen._make([*map(self.device.copy, self.seen[:4]), *self.seen[4:]])
        self._look(self._distinct(games), 0, self._ledger.choices, self.seen.action_mask)
        return self.seen

    def ranks(self) -> Array:
        """[games, seats] of the games now in the batch: 0 until the seat is out or the game is over."""
        return self.device.copy(self._ranks(), np.int64)

    def turns(self) -> Array:
        """[games]: the month or round about to be played, from 1."""
        return self.device.copy(self._turns(), np.int64)

    def turn(self, game: int) -> int:
        return int(self._turns()[game])

    def standings(self) -> Array:
        """[games, seats]: each seat's share of what is public and counts towards winning."""
        return shares_of(self.device.get(self._standings()).astype(np.float64))

    def default_actions(self) -> Array:
        return self.device.zeros(self._action_shape, np.int16)

    def by_row(self, array: Array) -> Array:
        """A view of `array[game, actor]` with one axis for both."""
        return array.reshape(self.games * self.actors, -1)

    def observe(self, games: Any, seats: Any) -> tuple[Array, Array]:
        """The observations and masks of any seats, whether or not it is their turn."""
        games, seats = self._checked_pairs(games, seats)
        return self._observed(games, seats)

    def _seed(self, seed: int | None) -> None:
        streams = np.random.SeedSequence(checked_seed(seed)).spawn(3)
        self._keys = np.concatenate([stream.generate_state(1, np.uint64) for stream in streams])
        self._ledger = self._ledger._replace(keys=self.device.put(self._keys))
        self._ledger.places["started"][:], self._ledger.places["next_number"][:] = 0, self._everyone

    @property
    def _maps_are_shared(self) -> bool:
        return self.has_random_maps and not self._new_map_each_game

    def _needs_cpu(self, what: str) -> None:
        if not self.device.is_cpu:
            raise InputError(f"{what} needs a batch on the CPU; `clone` games here and `restore` them there")

    def _stop_watching(self, games: Array) -> None:
        for game in set(self._histories).intersection(games.tolist() if self._histories else ()):
            del self._histories[game]

    def _look_afresh(self, games: Array) -> Seen:
        """For these games, as after a reset."""
        seen, rows = self.seen, slice(None) if games is self._everyone else games  # a slice is far quicker
        for results in (seen.reward, seen.done, seen.over, seen.masked_choices):
            results[rows] = 0
        seen.ranks[rows] = self.ranks()[rows]
        self._look(games, 0, self._ledger.choices, seen.action_mask)
        return seen

    def _checked_places(self, games: Any) -> Array:
        if games is self._everyone and self._seen is not None:
            return games
        games = self.device.put(games, np.int64).ravel()
        if self._seen is None or (len(games) and not 0 <= games.min() <= games.max() < self.games):
            self._checked_pairs(games, 0)  # raises
        return games

    def _checked_pairs(self, games: Any, seats: Any) -> tuple[Array, Array]:
        games, seats = self.device.put(games, np.int64), self.device.put(seats, np.int64)
        if self._seen is None:
            raise RuntimeError("call reset() first")
        wrong = (games < 0) | (games >= self.games) | (seats < 0) | (seats >= self.seats)
        if wrong.any():
            raise IndexError(f"the batch has games 0 to {self.games - 1} and seats 0 to {self.seats - 1}")
        return (games + wrong).ravel(), (seats + wrong).ravel()  # adding its zeros broadcasts them

    def _distinct(self, games: Any) -> Array:
        chosen = self.device.zeros((self.games,), bool)
        chosen[self._checked_places(games)] = True
        return self.device.nonzero(chosen)

    def _first_rows(self, count: int) -> Array:
        return self._rows[:count] if count <= len(self._rows) else self.device.put(np.arange(count))

    def _check_sender(self, game: int, seat: int, orders: Json) -> Any:
        self._needs_cpu("a seat's complete orders")
        self._checked_pairs(game, seat)
        if seat not in self.seen.seat[game]:
            raise InputError(f"it is not the turn of seat {seat} in game {game}")
        return self.check_orders(seat, orders)

    def _checked_actions(self, actions: Any) -> Array:
        choices, shape = self.device.as_choices(actions), self._action_shape
        if choices is not None and choices.shape == shape:
            return choices
        if choices is None or choices.shape != tuple(length for length in shape if length > 1):
            given = self.device.get(actions)
            raise ValueError(f"actions must be integers of shape {shape}, not {given.dtype} {given.shape}")
        return choices.reshape(shape)

    def _check(self, games: Array, step: Step, orders: Mapping[tuple[int, int], Any]) -> None:
        self._launch(games, step)
        masked = step.seen.masked_choices
        for game, seat in orders:
            actor = self.seen.seat[game] == seat
            self._ledger.choices[game, actor], masked[game, actor] = 0, 0
        if self.strict and masked.any():
            game, actor = np.argwhere(self.device.get(masked))[0]
            raise ValueError(f"seat {self.seen.seat[game, actor]} of game {game} chose what its mask forbids")

    def _run(self, phases: int, games: Array) -> None:
        """Phases that read no actions and give no results."""
        self._launch(games, Step(phases, self._ledger.choices, self.seen.action_mask, self.seen))

    def _look(self, games: Array, phases: int, actions: Array, masks: Array) -> None:
        """Finish a step by observing. A GPU has threads to spare, so there each actor gets its own."""
        seen = self.seen
        if self.device.is_cpu:
            self._launch(games, Step(phases | SEAT | OBSERVE, actions, masks, seen))
            return
        self._launch(games, Step(phases | SEAT, actions, masks, seen))
        rows = (games[:, None] * self.actors + self._rows[: self.actors]).ravel()
        self._observe(rows, self.row_games, seen.seat.ravel(), *map(self.by_row, seen[:2]))

    def _new_seen(self) -> Seen:
        empty, by_actor, by_seat = self.device.empty, (self.games, self.actors), (self.games, self.seats)
        return Seen(
            empty((*by_actor, self.layout.size), np.float32),
            empty((*by_actor, self._mask_size), np.int8),
            empty(by_actor, np.int64),
            empty(by_actor, bool),
            empty(by_seat, np.float32),
            empty(by_seat, bool),
            empty((self.games,), bool),
            empty(by_seat, np.int64),
            empty(by_actor, np.int64),
        )

    def _seen_if_all_wait(self) -> Seen:
        """It shares its observations and masks with the last."""
        seen, device = self.seen, self.device
        reward, done = (device.zeros((self.games, self.seats), dtype) for dtype in (np.float32, bool))
        over, masked = device.zeros((self.games,), bool), device.zeros((self.games, self.actors), np.int64)
        actors = device.copy(seen.seat), device.copy(seen.acting)
        return Seen(*seen[:2], *actors, reward, done, over, self.ranks(), masked)

    def _observed(self, games: Array, seats: Array) -> tuple[Array, Array]:
        observation = self.device.empty((len(games), self.layout.size), np.float32)
        mask = self.device.empty((len(games), self._mask_size), np.int8)
        self._observe(self._first_rows(len(games)), games, seats, observation, mask)
        return observation, mask

    def _observe_seats(self, games: Array) -> tuple[Array, Array]:
        observation, mask = self.observe(games[:, None], np.arange(self.seats))
        return observation.reshape(len(games), self.seats, -1), mask.reshape(len(games), self.seats, -1)

    def _observe_all(self) -> Array:
        return self.device.get(self._observe_seats(self._everyone)[0])


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and seed < 0:
        raise InputError(f"a seed cannot be negative (got {seed})")
    return seed

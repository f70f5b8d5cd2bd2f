"""Many games of one scenario, stepped together. Trainers, matches and faces know a game only through this."""

import hashlib
from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError, Json
from ..engine.records import Array
from ..engine.rng import mix
from .choices import replace_masked, sample_legal
from .history import History
from .rewards import RewardFunction, Rewards, Transition, shares_of
from .rulebook import Rulebook
from .seen import Ended, Seen, WithOrders
from .snapshot import Snapshot, byte_rows

MAX_GAMES = 1 << 20


class Batch(Rulebook):
    """What is the same for every game. A game's subclass fills in the Rulebook."""

    def __init__(
        self,
        scenario: Scenario,
        games: int = 1,
        seed: int | None = 0,
        *,
        threads: int = 1,
        reward: str | RewardFunction = "rank",
        shaping: float = 0.0,
        shaping_discount: float = 1.0,
        strict: bool = False,
        autoreset: bool = True,
        keep_ended: bool = False,
    ) -> None:
        if not 1 <= games <= MAX_GAMES or threads < 1:
            raise InputError(f"a batch has 1 to {MAX_GAMES:,} games and at least one thread")
        self._rewards = Rewards(reward, shaping, shaping_discount)
        self.scenario, self.games, self.threads = scenario, games, threads
        self.strict, self.autoreset, self.keep_ended = strict, autoreset, keep_ended
        self.ended: Ended | None = None  # with `keep_ended`, after a step that ended any game
        self.seats = len(scenario.seat_names)
        self.actors = self.seats if self.simultaneous else 1
        self.head_starts = np.concatenate([[0], np.cumsum(self.heads)])
        self.numbers = np.zeros(games, np.int64)  # each game's number decides its map, dice and luck
        self.steps = np.zeros(games, np.int64)  # taken in each game so far
        self.epochs = np.zeros(games, np.int64)  # goes up whenever a place gets another game
        self._luck_keys = np.zeros(games, np.uint64)  # a restored game brings its own
        self._rows = np.arange(games * self.actors)
        self._row_games = self._rows // self.actors
        self._histories: dict[int, History] = {}
        self._seen: Seen | None = None
        self._seed(seed)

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
        self.restart(self._rows[: self.games], numbers)
        nothing = np.zeros((self.games, self.seats), np.float32)
        unmasked = np.zeros((self.games, self.actors), np.int64)
        return self._look(nothing, nothing > 0, np.zeros(self.games, bool), self._ranks().copy(), unmasked)

    def step(
        self, actions: Any, orders: Mapping[tuple[int, int], Json] | None = None, games: Any = None
    ) -> Seen:
        """Play `actions[game, actor, head]`. Complete `orders[game, seat]` replace a seat's choices.

        With `games`, the others wait. So that they cost nothing, the last step's observations and masks
        are then brought up to date in place.
        """
        if isinstance(actions, WithOrders):
            actions, orders = actions.actions, {**actions.orders, **(orders or {})}
        checked = {key: self._check_sender(*key, given) for key, given in (orders or {}).items()}
        legal, masked = self.legal_choices(actions, checked)
        unsettled = self._ranks() == 0
        playing = np.flatnonzero(_any_in_row(self.seen.acting))
        if games is not None:
            chosen = np.bincount(self._checked_pairs(games, 0)[0], minlength=self.games) > 0
            playing = games = playing[chosen[playing]]
        before = self.standings() if self._rewards.every_step else None
        self._advance(playing, legal, checked)
        self.steps[playing] += 1
        ranks = self._ranks().astype(np.int64)
        done = unsettled & (ranks > 0)
        reward, over = np.zeros(done.shape, np.float32), np.zeros(self.games, bool)
        if before is not None:
            step = Transition(ranks.copy(), done.copy(), before, self.standings(), self._observe_all)
            reward[playing] = self._rewards.of_step(step)[playing]
        self.ended = None
        if done.any():
            settled = np.flatnonzero(_any_in_row(done))
            reward[settled] += self._rewards.of_ranks(ranks[settled]) * done[settled]
            over[settled] = ranks[settled].all(axis=1)
            if self.keep_ended and len(ended := np.flatnonzero(over)):
                self.ended = Ended(ended, *self._observe_seats(ended), self.turns()[ended])
            if self.autoreset:
                self.restart(np.flatnonzero(over))
        if games is None:
            return self._look(reward, done, over, ranks, masked)
        self._seen = self.seen._replace(
            reward=reward, done=done, over=over, ranks=ranks, masked_choices=masked
        )
        return self._look_again(games, self.seen.observation, self.seen.action_mask)

    def restart(self, games: Array, numbers: Array | None = None) -> None:
        """Begin new games in these places, by default with the next unused numbers of each place."""
        if numbers is None:
            numbers = games + self.games * self._games_started[games]
        self._games_started[games] += 1
        self.numbers[games], self.steps[games], self._luck_keys[games] = numbers, 0, self._luck_key
        self._vacate(games)
        self._start(games, mix(self._map_key, self.numbers), mix(self._dice_key, self.numbers))

    def refresh(self, games: Array) -> Seen:
        """Bring these games' rows of `seen` up to date after `restart`. The last step's results stay."""
        return self._look_again(np.unique(games), self.seen.observation.copy(), self.seen.action_mask.copy())

    def _look_again(self, games: Array, observation: Array, mask: Array) -> Seen:
        seat, acting = self._actors()
        rows = (games[:, None] * self.actors + np.arange(self.actors)).ravel()
        observed = self._observed(self._row_games[rows], seat.ravel()[rows])
        self.by_row(observation)[rows], self.by_row(mask)[rows] = observed
        self._seen = self.seen._replace(observation=observation, action_mask=mask, seat=seat, acting=acting)
        return self._seen

    def clone(self, games: Any = None) -> Snapshot:
        """A copy of one game or several; by default, of all."""
        games = self._checked_games(games)
        rows = tuple(byte_rows(array)[games] for array in self._all_arrays())
        over = ~_any_in_row(self._ranks()[games] == 0)
        return Snapshot(self.scenario.name, self._fingerprint, over, rows)

    def restore(self, snapshot: Snapshot, games: Any = None, seed: int | None = None) -> Seen:
        """Put a snapshot's games, or copies of its one game, in these places; by default, in all.

        They go on exactly as the originals would. With a `seed`, each gets dice and luck of its own instead.
        """
        random = None if seed is None else self._generator(seed)
        games = self._put(snapshot, games)
        if random:
            self._redraw_chance(games, random)
        return self._look_restored(games)

    def sample_states(
        self, snapshot: Snapshot, seat: int, games: Any = None, seed: int | None = None
    ) -> Seen:
        """Like `restore`, but each place gets a guess at what is hidden from `seat`, and new dice and luck.

        The result depends on nothing that the seat cannot know. Without a `seed`, each call guesses anew.
        """
        if seat not in range(self.seats):
            raise IndexError(f"the batch has seats 0 to {self.seats - 1}")
        random = self._generator(seed)
        games = self._put(snapshot, games)
        for copies in np.split(games, len(snapshot)):
            self._guess_secrets(copies, int(seat), random)
        self.steps[games] = 0  # they count the rivals' choices too
        self._redraw_chance(games, random)
        return self._look_restored(games)

    def ranks(self) -> Array:
        """[games, seats] of the games now in the batch: 0 until the seat is out or the game is over."""
        return self._ranks().astype(np.int64)

    def standings(self) -> Array:
        """[games, seats]: each seat's share of what is public and counts towards winning."""
        return shares_of(self._standings().astype(np.float64))

    def sample_actions(self) -> Array:
        """Random legal play."""
        actions = self.default_actions()
        self.sample_into(actions, self._rows)
        return actions

    def sample_into(self, actions: Array, rows: Array, salt: int = 0) -> None:
        masks, luck = self.by_row(self.seen.action_mask), self.luck(salt).ravel()
        sample_legal(rows, masks, self.head_starts, luck, self.by_row(actions), threads=self.threads)

    def default_actions(self) -> Array:
        return np.zeros((self.games, self.actors, len(self.heads)), np.int16)

    def by_row(self, array: Array) -> Array:
        """A view of `array[game, actor]` with one axis for both."""
        return array.reshape(self.games * self.actors, -1)

    def luck(self, salt: int = 0) -> Array:
        """[games, actors]: a random key for each actor's next decision. It says nothing of maps or dice."""
        keys = mix(mix(mix(self._luck_keys, np.array([salt % 2**63])), self.numbers), self.steps)
        return mix(keys[:, None], self.seen.seat)

    def observe(self, games: Any, seats: Any) -> tuple[Array, Array]:
        """The observations and masks of any seats, whether or not it is their turn."""
        games, seats = self._checked_pairs(games, seats)
        return self._observed(games, seats)

    def state(self, games: Any, seats: Any) -> Array:
        """The all-seeing state, relative to each seat. It is for critics: no agent may act on it."""
        games, seats = self._checked_pairs(games, seats)
        state = np.empty((len(games), self.state_layout.size), np.float32)
        self._reveal(np.arange(len(games)), games, seats, state)
        return state

    def watch(self, game: int) -> History:
        """Record a game from now until it ends. The History grows as it is played."""
        return self._histories.setdefault(game, History(self.position(game)))

    def _seed(self, seed: int | None) -> None:
        streams = np.random.SeedSequence(_checked_seed(seed)).spawn(3)
        self._map_key, self._dice_key, self._luck_key = (
            stream.generate_state(1, np.uint64) for stream in streams
        )
        self._games_started = np.zeros(self.games, np.int64)

    def _generator(self, seed: int | None) -> np.random.Generator:
        unseeded = [int(self._luck_key[0]), int(self.epochs.sum())]
        return np.random.default_rng(unseeded if seed is None else _checked_seed(seed))

    def _vacate(self, games: Array) -> None:
        self.epochs[games] += 1
        for game in set(self._histories).intersection(games.tolist()):
            del self._histories[game]

    @cached_property
    def _fingerprint(self) -> bytes:
        """Equal for one scenario however often it is loaded, and under whatever name."""
        content = {key: value for key, value in vars(self.scenario).items() if key != "name"}
        return hashlib.sha256(repr(content).encode()).digest()

    def _all_arrays(self) -> tuple[Array, ...]:
        return self.numbers, self.steps, self._luck_keys, *self._game_arrays()

    def _put(self, snapshot: Snapshot, games: Any) -> Array:
        if snapshot.fingerprint != self._fingerprint:
            raise InputError(f"the snapshot is of {snapshot.scenario}, and this batch plays another scenario")
        if self.autoreset and snapshot.over.any():
            raise ValueError("a game that is over can be restored only in a batch with autoreset=False")
        if self._seen is None:
            self.reset()
        games = self._checked_games(games)
        if not 0 < len(games) == len(set(games.tolist())) or len(snapshot) not in (1, len(games)):
            raise ValueError(f"a snapshot of {len(snapshot)} games needs as many places, all different")
        for array, rows in zip(self._all_arrays(), snapshot.rows, strict=True):
            byte_rows(array)[games] = rows
        self._vacate(games)
        self._restored(games)
        return games

    def _redraw_chance(self, games: Array, random: np.random.Generator) -> None:
        self._luck_keys[games], dice_keys = random.integers(2**64, size=(2, len(games)), dtype=np.uint64)
        self._redraw_dice(games, dice_keys)

    def _look_restored(self, games: Array) -> Seen:
        """For these games, as after a reset."""
        results = [array.copy() for array in (self.seen.reward, self.seen.done, self.seen.over)]
        ranks, masked = self.seen.ranks.copy(), self.seen.masked_choices.copy()
        for array in (*results, masked):
            array[games] = 0
        ranks[games], (reward, done, over) = self._ranks()[games], results
        if len(games) == self.games:
            return self._look(reward, done, over, ranks, masked)
        self._seen = self.seen._replace(
            reward=reward, done=done, over=over, ranks=ranks, masked_choices=masked
        )
        return self.refresh(games)

    def _checked_games(self, games: Any) -> Array:
        if games is not None and np.asarray(games).dtype.kind not in "iu":
            raise ValueError("games are named by their places in the batch, as integers")
        return self._checked_pairs(self._rows[: self.games] if games is None else games, 0)[0]

    def _checked_pairs(self, games: Any, seats: Any) -> tuple[Array, Array]:
        games, seats = (np.array(part, np.int64).ravel() for part in np.broadcast_arrays(games, seats))
        if self._seen is None:
            raise RuntimeError("call reset() first")
        if ((games < 0) | (games >= self.games) | (seats < 0) | (seats >= self.seats)).any():
            raise IndexError(f"the batch has games 0 to {self.games - 1} and seats 0 to {self.seats - 1}")
        return games, seats

    def _check_sender(self, game: int, seat: int, orders: Json) -> Any:
        self._checked_pairs(game, seat)
        if seat not in self.seen.seat[game]:
            raise InputError(f"it is not the turn of seat {seat} in game {game}")
        return self.check_orders(seat, orders)

    def legal_choices(self, actions: Any, orders: Mapping[tuple[int, int], Any]) -> tuple[Array, Array]:
        """The choices that `step` would play, and how many of each actor's become the default."""
        legal, actions = self.default_actions(), np.asarray(actions)
        if actions.shape not in (legal.shape, legal.squeeze().shape) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be integers of shape {legal.shape}, not {actions.dtype} {actions.shape}"
            )
        if actions.dtype != np.int16:
            actions = np.clip(actions.astype(np.int64), -1, np.iinfo(np.int16).max)
        actions = self.by_row(np.require(actions, np.int16, ["C", "W"]))
        masks, masked = self.by_row(self.seen.action_mask), np.zeros(len(self._rows), np.int64)
        replace_masked(
            self._rows, actions, masks, self.head_starts, self.by_row(legal), masked, threads=self.threads
        )
        masked = masked.reshape(self.games, self.actors) * self.seen.acting
        for game, seat in orders:
            actor = self.seen.seat[game] == seat
            legal[game, actor], masked[game, actor] = 0, 0
        if self.strict and masked.any():
            game, actor = np.argwhere(masked)[0]
            raise ValueError(f"seat {self.seen.seat[game, actor]} of game {game} chose what its mask forbids")
        return legal, masked

    def _observed(self, games: Array, seats: Array) -> tuple[Array, Array]:
        observation = np.empty((len(games), self.layout.size), np.float32)
        mask = np.empty((len(games), self.head_starts[-1]), np.int8)
        self._observe(np.arange(len(games)), games, seats, observation, mask)
        return observation, mask

    def _observe_seats(self, games: Array) -> tuple[Array, Array]:
        observation, mask = self.observe(games[:, None], np.arange(self.seats))
        return observation.reshape(len(games), self.seats, -1), mask.reshape(len(games), self.seats, -1)

    def _observe_all(self) -> Array:
        return self._observe_seats(self._rows[: self.games])[0]

    def _actors(self) -> tuple[Array, Array]:
        """Each actor's seat, and whether it is still playing."""
        seat, ranks = np.array(self._acting_seats(), np.int64, order="C"), self._ranks()
        return seat, (ranks if self.simultaneous else ranks[self._row_games, seat.ravel()][:, None]) == 0

    def _look(self, reward: Array, done: Array, over: Array, ranks: Array, masked: Array) -> Seen:
        seat, acting = self._actors()
        games, seats = self._row_games, seat.ravel()
        observation, mask = (rows.reshape(*seat.shape, -1) for rows in self._observed(games, seats))
        self._seen = Seen(observation, mask, seat, acting, reward, done, over, ranks, masked)
        return self._seen


def _checked_seed(seed: int | None) -> int | None:
    if seed is not None and seed < 0:
        raise InputError(f"a seed cannot be negative (got {seed})")
    return seed


def _any_in_row(flags: Array) -> Array:
    """`any(axis=1)`, which NumPy is slow at when rows are short."""
    return reduce(np.logical_or, flags.T)


def make_batch(
    scenario: str | Path | Json | Scenario,
    games: int = 1024,
    seed: int | None = 0,
    threads: int = 1,
    device: str = "cpu",
    **options: Any,
) -> Batch:
    """A batch of any game's scenario. The `options` are the keywords of `Batch`."""
    if device != "cpu":
        raise InputError(f"the engine runs on the device 'cpu', not on {device!r}")
    loaded = load_scenario(scenario)
    return game_module("envs", loaded.game, "batch").BATCH(loaded, games, seed, threads=threads, **options)

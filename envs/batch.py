"""Many games of one scenario, stepped together. Trainers, matches and faces know a game only through this."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError, Json
from ..engine.records import Array, dtype_of
from .history import History
from .lockstep import Lockstep, checked_seed
from .luck import draw_luck, sample_legal
from .seen import Seen
from .snapshot import Snapshot
from .stepping import (
    CHECK,
    LUCK_KEY,
    ORDER,
    PLAY,
    SETTLE,
    Place,
    Step,
)


class Batch(Lockstep):
    """Adds what agents, critics and searches need. A game's subclass fills in the Rulebook."""

    def sample_actions(self) -> Array:
        """Random legal play."""
        actions = self.default_actions()
        self.sample_into(actions, self._rows)
        return actions

    def sample_into(self, actions: Array, rows: Array, salt: int = 0) -> None:
        masks, luck = self.by_row(self.seen.action_mask), self.luck(salt).ravel()
        self.device.run(sample_legal, rows, masks, self._ledger.head_starts, luck, self.by_row(actions))

    def luck(self, salt: int = 0) -> Array:
        """[games, actors]: a random key for each actor's next decision. It says nothing of maps or dice."""
        luck = self.device.empty((self.games, self.actors), np.uint64)
        self.device.run(draw_luck, self._rows, self._ledger.places, self.seen.seat, salt % 2**63, luck)
        return luck

    def legal_choices(self, actions: Any, orders: Mapping[tuple[int, int], Any]) -> tuple[Array, Array]:
        """The choices that `step` would play, and how many of each actor's become the default."""
        step = Step(CHECK, self._checked_actions(actions), self.seen.action_mask, self._seen_if_all_wait())
        self._check(self._everyone, step, orders)
        return self.device.copy(self._ledger.choices), step.seen.masked_choices

    def state(self, games: Any, seats: Any) -> Array:
        """The all-seeing state, relative to each seat. It is for critics: no agent may act on it."""
        games, seats = self._checked_pairs(games, seats)
        state = self.device.empty((len(games), self.state_layout.size), np.float32)
        self._reveal(self._first_rows(len(games)), games, seats, state)
        return state

    def previewer(self, games: Any, seats: Any) -> Callable[[Any], tuple[Array, Array, Array]]:
        """A function that tries actions for the next step, and takes them back.

        It returns these seats' states, their rewards and whether they are done. Like `state`, it is for
        critics: no agent may act on it.
        """
        games, seats = self._checked_pairs(games, seats)
        arrays = [self.device.byte_rows(array) for array in (self._ledger.places, *self._game_arrays())]
        before, seen = [self.device.copy(array) for array in arrays], self._seen_if_all_wait()

        def preview(actions: Any) -> tuple[Array, Array, Array]:
            step = Step(CHECK | ORDER | PLAY | SETTLE, self._checked_actions(actions), seen.action_mask, seen)
            self._launch(self._distinct(games), step)
            results = self.state(games, seats), seen.reward[games, seats], seen.done[games, seats]
            for array, saved in zip(arrays, before, strict=True):
                array[:] = saved
            return results

        return preview

    def watch(self, game: int) -> History:
        """Record a game from now until it ends. The History grows as it is played."""
        return self._histories.setdefault(game, History(self.position(game)))

    def clone(self, games: Any = None) -> Snapshot:
        """A copy of one game or several; by default, of all."""
        games, device = self._checked_games(games), self.device
        rows = tuple(device.get(array[games]) for array in self._all_byte_rows())
        over = device.get((self._ranks()[games] > 0).all(1))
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
        self._needs_cpu("sample_states")
        random = self._generator(seed)
        games = self._put(snapshot, games)
        for copies in np.split(games, len(snapshot)):
            self._guess_secrets(copies, int(seat), random)
        self.steps[games] = 0  # they count the rivals' choices too
        self._redraw_chance(games, random)
        return self._look_restored(games)

    def _generator(self, seed: int | None) -> np.random.Generator:
        unseeded = [int(self._keys[LUCK_KEY]), int(self.epochs.sum())]
        return np.random.default_rng(unseeded if seed is None else checked_seed(seed))

    @cached_property
    def _fingerprint(self) -> bytes:
        """Equal for one scenario however often it is loaded, and under whatever name."""
        content = {key: value for key, value in vars(self.scenario).items() if key != "name"}
        return hashlib.sha256(repr(content).encode()).digest()

    def _all_byte_rows(self) -> list[Array]:
        if self._maps_are_shared:
            raise InputError("games that share random maps cannot be cloned or restored; leave `maps` out")
        travelling = dtype_of(Place).fields["next_number"][1]  # pyright: ignore[reportOptionalSubscript]
        places, *rows = map(
            self.device.byte_rows, (self._ledger.places, *self._game_arrays(), *self._map_arrays())
        )
        return [places[:, :travelling], *rows]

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
        for array, rows in zip(self._all_byte_rows(), snapshot.rows, strict=True):
            array[games] = self.device.put(rows)
        self.epochs[games] += 1
        self._stop_watching(games)
        self._restored(games)
        return games

    def _redraw_chance(self, games: Array, random: np.random.Generator) -> None:
        self._needs_cpu("a new seed for restored games")
        luck_keys, dice_keys = random.integers(2**64, size=(2, len(games)), dtype=np.uint64)
        self._ledger.places["luck_key"][games] = luck_keys
        self._redraw_dice(games, dice_keys)

    def _look_restored(self, games: Array) -> Seen:
        whole = len(games) == self.games
        self._seen = self._new_seen() if whole else Seen(*map(self.device.copy, self.seen))
        return self._look_afresh(games)

    def _checked_games(self, games: Any) -> Array:
        if games is not None and self.device.get(games).dtype.kind not in "iu":
            raise ValueError("games are named by their places in the batch, as integers")
        return self._checked_places(self._everyone if games is None else games)


def make_batch(
    scenario: str | Path | Json | Scenario,
    games: int = 1024,
    seed: int | None = 0,
    threads: int = 1,
    device: str = "cpu",
    **options: Any,
) -> Batch:
    """A batch of any game's scenario. The `options` are the keywords of `Batch`."""
    loaded = load_scenario(scenario)
    batch = game_module("envs", loaded.game, "batch").BATCH
    return batch(loaded, games, seed, threads=threads, device=device, **options)

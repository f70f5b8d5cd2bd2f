"""Tries actions out in guessed worlds, and says what each is worth."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from ..engine.games import Scenario
from ..engine.records import Array
from ..envs.batch import Batch, make_batch
from ..envs.snapshot import Snapshot
from .agent import Agent
from .network import Critic

TRIALS_AT_ONCE = 512  # more would only spill out of the processor's cache
_SCRIPTED_RIVALS = 0.0  # a seat is not told who its rivals are, so it takes them to play as it does


class Worlds(NamedTuple):
    """Games as some seats might be in them. Each has its own guess at what is hidden, and its own dice."""

    games: Snapshot
    seats: Array  # [worlds]: whose guess each is
    actions: Array  # [worlds, actors, heads]: what the rivals do at the same time


class Trials:
    """`player` stands in for every seat, except in the action on trial."""

    def __init__(self, scenario: Scenario, player: Agent, critic: Critic, follow_up: int) -> None:
        self._scenario, self._player, self._critic, self._follow_up = scenario, player, critic, follow_up
        self._batches: dict[int, Batch] = {}

    def imagine(self, real: Snapshot, seats: Array, seeds: Array, count: int) -> Worlds:
        """`count` worlds for each real game in turn. Nothing else here reads a real game."""
        guesses, parts = self._batch(count), []
        for game, (seat, seed) in enumerate(zip(seats.tolist(), seeds.tolist(), strict=True)):
            guesses.sample_states(real[game], seat, seed=seed)
            parts.append(guesses.clone())
        games, seats = _joined(parts), seats.repeat(count)
        if not guesses.simultaneous:
            return Worlds(games, seats, np.zeros((len(games), 1, len(guesses.heads)), np.int16))
        actions = [self._rivals_actions(games[part], seats[part]) for part in _pieces(len(games))]
        return Worlds(games, seats, np.concatenate(actions))

    def worth(self, worlds: Worlds, places: Array, actions: Array) -> Array:
        """The reward that a seat can expect from each action, in the world at its place."""
        parts = _pieces(len(places))
        return np.concatenate([self._play(worlds, places[part], actions[part]) for part in parts])

    def _rivals_actions(self, games: Snapshot, seats: Array) -> Array:
        batch, actions = self._set_up(games)
        rivals = batch.seen.acting[: len(games)] & (batch.seen.seat[: len(games)] != seats[:, None])
        self._player.decide(batch, np.flatnonzero(rivals), actions, {})
        return actions[: len(games)]

    def _play(self, worlds: Worlds, places: Array, tried: Array) -> Array:
        """Each is judged when its turn ends, or after the follow-up."""
        (batch, actions), seats = self._set_up(worlds.games[places]), worlds.seats[places]
        games, actors = np.arange(len(places)), seats * batch.simultaneous
        actions[games] = worlds.actions[places]
        actions[games, actors] = tried
        rewards = np.zeros(len(games))
        for step in range(self._follow_up + 1):
            if step:
                self._player.decide(batch, np.flatnonzero(_acting_in(batch, games)), actions, {})
            seen = batch.step(actions, games=games)
            rewards[games] = seen.reward[games, seats[games]]
            games = games[
                seen.acting[games, actors[games]] & (seen.seat[games, actors[games]] == seats[games])
            ]
            if not len(games):
                break
        states = batch.state(np.arange(len(seats)), seats)
        settled = batch.seen.ranks[np.arange(len(seats)), seats] > 0
        encoded = self._critic.encoder(batch)(
            torch.as_tensor(states), torch.full((len(states),), _SCRIPTED_RIVALS)
        )
        return np.where(settled, rewards, self._critic(encoded).numpy())

    def _set_up(self, games: Snapshot) -> tuple[Batch, Array]:
        """A batch that starts with these games, and blank actions. Few sizes serve, as each is kept."""
        batch = self._batch(1 << (len(games) - 1).bit_length())
        batch.restore(games, np.arange(len(games)))
        return batch, batch.default_actions()

    def _batch(self, games: int) -> Batch:
        if games not in self._batches:
            self._batches[games] = make_batch(self._scenario, games, autoreset=False, reward="win")
        return self._batches[games]


def _acting_in(batch: Batch, games: Array) -> Array:
    acting = np.zeros_like(batch.seen.acting)
    acting[games] = batch.seen.acting[games]
    return acting


def _pieces(count: int) -> list[slice]:
    return [slice(start, start + TRIALS_AT_ONCE) for start in range(0, count, TRIALS_AT_ONCE)]


def _joined(parts: list[Snapshot]) -> Snapshot:
    rows = tuple(map(np.concatenate, zip(*(part.rows for part in parts), strict=True)))
    return replace(parts[0], over=np.concatenate([part.over for part in parts]), rows=rows)

"""A scripted player: a game's compiled script, steered by the numbers of a style."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..engine.device import Device
from ..engine.games import game_module
from ..engine.inputs import InputError, unknown
from ..engine.records import Array, zeros
from ..envs.batch import Batch
from .agent import Agent, Orders


def styles_of(game: str) -> dict[str, dict[str, float]]:
    return game_module("agents", game, "styles").STYLES


def play_styles(batch: Batch, rows: Array, styles: Array, picks: Array, seed: int, actions: Array) -> None:
    """`picks` has an index into the records of `styles` for every row of the batch."""
    play = game_module("agents", batch.scenario.game, "scripts").play
    play(batch, rows, styles, picks, batch.luck(seed).ravel(), batch.by_row(actions))


class Script(Agent):
    def __init__(self, name: str, seed: int = 0, changes: Mapping[str, Any] | None = None) -> None:
        """`changes` replaces numbers of the style, each by one value or by a list that games take in turn."""
        super().__init__(name, seed)
        self._changes = dict(changes or {})
        self._styles: dict[tuple[str, Device], Array] = {}

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        game = batch.scenario.game
        if (game, batch.device) not in self._styles:
            self._styles[game, batch.device] = batch.device.put(self.style_records(game))
        play_styles(batch, rows, self._styles[game, batch.device], batch.row_games, self.seed, actions)

    def style_records(self, game: str) -> Array:
        styles = styles_of(game)
        if self.name not in styles:
            raise InputError(unknown(f"{game} script", self.name, styles))
        if strays := set(self._changes) - set(styles[self.name]):
            raise InputError(unknown("number of a style", min(strays), styles[self.name]))
        numbers = styles[self.name] | self._changes
        records = zeros(game_module("agents", game, "styles").Style, max(map(np.size, numbers.values())))
        for field in records.dtype.names or ():
            records[field] = numbers[field]
        return records

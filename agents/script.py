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


class Script(Agent):
    def __init__(self, name: str, seed: int = 0, changes: Mapping[str, Any] | None = None) -> None:
        """`changes` replaces numbers of the named style, each by one value or by several that games take in turn."""
        super().__init__(name, seed)
        self._changes = dict(changes or {})
        self._styles: dict[tuple[str, Device], Array] = {}

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        game = batch.scenario.game
        if (game, batch.device) not in self._styles:
            self._styles[game, batch.device] = batch.device.put(self._style_records(game))
        styles, luck = self._styles[game, batch.device], batch.luck(self.seed).ravel()
        game_module("agents", game, "scripts").play(batch, rows, styles, luck, batch.by_row(actions))

    def _style_records(self, game: str) -> Array:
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

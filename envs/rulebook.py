"""All that a game must provide to be played in a batch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..engine.inputs import Json
from ..engine.records import Array
from .layout import Layout
from .stepping import Step


class Rulebook(ABC):
    simultaneous: bool
    has_random_maps: bool
    heads: Array  # the number of choices of each head of an action
    layout: Layout  # of an observation
    state_layout: Layout  # of the all-seeing state
    encoding_version: int  # changes when a feature or a choice changes its meaning

    @abstractmethod
    def _launch(self, games: Array, step: Step) -> None:
        """Run the step's phases in these games, with the help of stepping.py."""

    @abstractmethod
    def _advance(self, games: Array, orders: Mapping[tuple[int, int], Any]) -> None:
        """ORDER and PLAY, with checked orders where given; add each whole turn to `_histories`."""

    @abstractmethod
    def _draw_maps(self, rows: Array, keys: Array) -> None:
        """Draw these rows of the map tables and of the openings that games restart from, one for each key."""

    @abstractmethod
    def _observe(self, rows: Array, games: Array, seats: Array, observation: Array, mask: Array) -> None:
        """Fill uninitialised rows. A seat that cannot act may only take the defaults."""

    @abstractmethod
    def _reveal(self, rows: Array, games: Array, seats: Array, state: Array) -> None:
        """Fill uninitialised rows with the all-seeing state, relative to each seat."""

    @abstractmethod
    def _ranks(self) -> Array:
        """[games, seats]: 0 until the seat is out or the game is over."""

    @abstractmethod
    def _standings(self) -> Array:
        """[games, seats]: how well each seat is doing, from 0 up, by what is public."""

    @abstractmethod
    def _game_arrays(self) -> tuple[Array, ...]:
        """All that makes a game what it is between steps. The first axis of each is over games."""

    def _map_arrays(self) -> tuple[Array, ...]:
        """The same for the games' own maps, which no step changes."""
        return ()

    def _restored(self, games: Array) -> None:  # noqa: B027
        """Forget whatever was worked out from these games' arrays."""

    def _redraw_dice(self, games: Array, keys: Array) -> None:  # noqa: B027
        """Give each of these games a new key for its dice, if it has any."""

    @abstractmethod
    def _guess_secrets(self, games: Array, seat: int, random: np.random.Generator) -> None:
        """In these copies of one game, replace all that the seat cannot know, without reading it."""

    @abstractmethod
    def _turns(self) -> Array:
        """[games]: the month or round about to be played, from 1."""

    @abstractmethod
    def check_orders(self, seat: int, orders: Json) -> Any:
        """Validate complete orders without regard to the position, for `_advance`. Raises InputError."""

    @abstractmethod
    def position(self, game: int) -> Json:
        """The all-seeing position, in the adjudication format."""

    @abstractmethod
    def message(self, game: int, seat: int) -> Json:
        """What a program in that seat is told now."""

"""What the viewer and the poster ask of a game. `display/GAME/frames.py` is a module that fits `Frames`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, cast

from ..engine.games import game_module
from ..engine.inputs import Json
from .entry import Entry
from .shapes import Shape
from .style import Point


class KeyEntry(NamedTuple):
    symbol: Sequence[Shape]  # within 18 units of (0, 0)
    meaning: str


class Stage(NamedTuple):
    """What stays the same through a game."""

    title: str
    seats: list[str]
    has_fog: bool
    size: Point
    shapes: Sequence[Shape]
    key: list[KeyEntry]


class Standing(NamedTuple):
    summary: str
    out: bool


class Frame(NamedTuple):
    """One moment, from one point of view."""

    heading: str
    shapes: Sequence[Shape]
    standings: list[Standing]
    measures: dict[str, list[int | None]]  # by graph, then by seat; None where it is not known
    entries: list[Entry]


class Frames(Protocol):
    def seat_names(self, position: Json) -> list[str]: ...

    def stage(self, position: Json) -> Stage: ...

    def frame(self, turn: Json | None, after: Json, seat: str | None) -> Frame:
        """A turn and the position after it, or only an opening position, as a seat knows it or in full."""
        ...


def frames_of(game: str) -> Frames:
    return cast(Frames, game_module("display", game, "frames"))

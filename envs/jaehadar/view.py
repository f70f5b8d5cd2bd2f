"""One seat's view of a game, and the tables of an observation."""

from typing import NamedTuple

import numpy as np

from ...engine.jaehadar.constants import GARRISON, MAX_FACTIONS
from ...engine.jaehadar.state import Game
from ...engine.kernel import Scratch, small_kernel
from ...engine.records import Array, Int32, Table, dtype_of, zeros
from ...engine.spans import as_records
from ..layout import Feature
from .features import (
    BorderFeatures,
    FactionFeatures,
    FrontFeatures,
    ProvinceFeatures,
    RegionFeatures,
    TurnFeatures,
)

_TURN, _FACTION, _REGION, _PROVINCE, _BORDER, _FRONT = map(
    dtype_of, (TurnFeatures, FactionFeatures, RegionFeatures, ProvinceFeatures, BorderFeatures, FrontFeatures)
)


class Allegiance:
    """What an owner is to the seat."""

    own: Feature
    hostile: Feature
    owner: Feature
    is_own: Int32
    is_hostile: Int32
    hostile_income: Int32


class Notes(NamedTuple):
    """Room to work in while one observation is made."""

    armies: Array  # by province: a rival's spare divisions there, and its income
    defences: Array  # by seat: the divisions in a capital that the seat wants, and that rival's income
    allegiances: Table[Allegiance]  # of nobody, and then by seat
    # Flags, by province...
    hidden: Array
    posts: Array  # the seat's own
    targets: Array  # beyond a front
    fronts: Array  # ...and by border: between the seat and anyone else


def room_for_notes(provinces: int, borders: int) -> Scratch:
    counts = (np.zeros(size, np.int32) for size in (provinces, MAX_FACTIONS))
    flags = (np.zeros(size, np.int8) for size in (provinces, provinces, provinces, borders))
    return Scratch((*counts, zeros(Allegiance, 1 + MAX_FACTIONS), *flags))


class View(NamedTuple):
    """Divisions are read only through `is_hidden` and `known_divisions`."""

    game: Game
    seat: int
    acting: bool
    aims: Array
    odds: Array
    notes: Notes


@small_kernel
def is_hidden(view: View, province: int) -> bool:
    return view.notes.hidden[province] != 0


@small_kernel
def known_divisions(view: View, province: int) -> int:
    """A hidden province is taken to hold a garrison."""
    return GARRISON if is_hidden(view, province) else view.game.provinces[province].divisions


class Tables(NamedTuple):
    turn: TurnFeatures
    factions: Table[FactionFeatures]  # the seat's own first, and on round the table
    regions: Table[RegionFeatures]
    provinces: Table[ProvinceFeatures]
    borders: Table[BorderFeatures]
    fronts: Table[FrontFeatures]


@small_kernel
def tables_of(observation: Array, bounds: tuple[int, ...]) -> Tables:
    return Tables(
        as_records(observation[: bounds[1]], _TURN)[0],
        as_records(observation[bounds[1] : bounds[2]], _FACTION),
        as_records(observation[bounds[2] : bounds[3]], _REGION),
        as_records(observation[bounds[3] : bounds[4]], _PROVINCE),
        as_records(observation[bounds[4] : bounds[5]], _BORDER),
        as_records(observation[bounds[5] :], _FRONT),
    )

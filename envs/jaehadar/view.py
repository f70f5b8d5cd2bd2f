"""One seat's view of a game, and the tables of an observation."""

from typing import NamedTuple

from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.knowledge import in_sight
from ...engine.jaehadar.state import Game
from ...engine.kernel import small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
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


class Notes(NamedTuple):
    """Room to work in while one observation is made."""

    armies: Array  # by province: a rival's spare divisions there, and its income
    defences: Array  # by seat: the divisions in a capital that the seat wants, and that rival's income
    listed: Array


class View(NamedTuple):
    """Divisions are read only through `is_hidden` and `known_divisions`."""

    game: Game
    seat: int
    fog: bool
    acting: bool
    aims: Array
    odds: Array
    notes: Notes


@small_kernel
def is_hidden(view: View, province: int) -> bool:
    return view.fog and not in_sight(view.game, view.seat, province)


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

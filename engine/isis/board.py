"""Sectors: their names, what is adjacent to them, and what is in their reach."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ..kernel import entry, kernel, small_kernel
from ..records import Array, Bool, Int8, Table
from .constants import NOWHERE, Terrain

SYMBOLS = ".~#"  # by Terrain
WINDOW = 5  # all that is in reach of a sector lies in the 5x5 window around it, on either grid
CENTRE = WINDOW * WINDOW // 2


class Approach(IntEnum):
    OUT_OF_REACH = 0
    ADJACENT = 1
    TWO_AWAY = 2


class Sector:
    terrain: Int8
    column: Int8
    row: Int8
    system: Int8  # its index, or NOWHERE
    by_well: Bool
    adjacent_count: Int8
    reach_count: Int8
    reach: Annotated[Array, np.int16, (WINDOW * WINDOW - 1,)]  # the adjacent sectors come first
    sweep_count: Int8
    sweep: Annotated[
        Array, np.int16, (WINDOW * WINDOW - 1,)
    ]  # the open sectors in reach: what a deep scan covers
    approach: Annotated[Array, np.int8, (WINDOW * WINDOW,)]  # by place in the window


def sector_name(column: int, row: int) -> str:
    return f"{chr(ord('A') + column)}{row + 1}"


def column_and_row(name: str) -> tuple[int, int]:
    return ord(name[0]) - ord("A"), int(name[1:]) - 1


def sector_index(name: str, width: int, height: int) -> int:
    column, row = column_and_row(name)
    return row * width + column if column < width and row < height else NOWHERE


@small_kernel
def window_place(origin: Sector, target: Sector) -> int:
    return CENTRE + (target.row - origin.row) * WINDOW + target.column - origin.column


@small_kernel
def sectors_apart(first: Sector, second: Sector) -> int:
    """The fewest steps between two sectors of a square grid, and never more than on a hex grid."""
    return max(abs(first.column - second.column), abs(first.row - second.row))


@kernel
def approach(origin: Sector, target: Sector) -> int:
    return origin.approach[window_place(origin, target)] if sectors_apart(origin, target) <= 2 else 0


@kernel
def survey(sectors: Table[Sector], width: int, is_hex: bool, well: int) -> None:
    """Work out adjacency, reach and the Daemon Well's Dispell from the terrain."""
    for index in range(len(sectors)):
        sector = sectors[index]
        sector.row, sector.column = index // width, index % width
        sector.by_well = index == well
    for sector in sectors:
        _find_adjacent(sectors, sector, width, is_hex)
    for sector in sectors:
        _find_two_away(sectors, sector)
    if well != NOWHERE:
        for step in range(sectors[well].adjacent_count):
            sectors[sectors[well].reach[step]].by_well = True


@kernel
def _find_adjacent(sectors: Table[Sector], sector: Sector, width: int, is_hex: bool) -> None:
    sector.reach_count = sector.sweep_count = 0
    for place in range(WINDOW * WINDOW):
        sector.approach[place] = Approach.OUT_OF_REACH
    # On a hex grid, columns B, D, F... sit half a sector lower.
    missing_row = sector.row + (-1 if sector.column % 2 else 1)
    for row in range(max(sector.row - 1, 0), min(sector.row + 2, len(sectors) // width)):
        for column in range(max(sector.column - 1, 0), min(sector.column + 2, width)):
            if not (is_hex and column != sector.column and row == missing_row):
                _add_to_reach(sectors, sector, row * width + column, Approach.ADJACENT)
    sector.adjacent_count = sector.reach_count


@kernel
def _find_two_away(sectors: Table[Sector], sector: Sector) -> None:
    for step in range(sector.adjacent_count):
        between = sectors[sector.reach[step]]
        if between.terrain == Terrain.OPEN:
            for onward in range(between.adjacent_count):
                _add_to_reach(sectors, sector, between.reach[onward], Approach.TWO_AWAY)


@small_kernel
def _add_to_reach(sectors: Table[Sector], sector: Sector, target: int, how: Approach) -> None:
    place = window_place(sector, sectors[target])
    if place != CENTRE and sectors[target].terrain != Terrain.EDGE and not sector.approach[place]:
        sector.approach[place] = how
        sector.reach[sector.reach_count] = target
        sector.reach_count += 1
        sector.sweep[sector.sweep_count] = target
        sector.sweep_count += sectors[target].terrain == Terrain.OPEN


@entry
def survey_boards(index: int, boards: Array, width: int, is_hex: bool, well: int) -> None:
    survey(boards[index], width, is_hex, well)

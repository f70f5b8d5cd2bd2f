"""Sectors: their names, what is adjacent to them, and what is in their reach."""

from typing import Annotated, Protocol

import numpy as np

from ..bulk import copy_into, fill_bytes
from ..kernel import entry, kernel, small_kernel
from ..records import Array, Bool, Int8, Table
from .constants import NOWHERE, Terrain

SYMBOLS = ".~#"  # by Terrain
# All that is in reach of a sector lies in the 5x5 window around it, on either grid. Its places are numbered
# in reading order, but from the centre, and on round from the first corner.
WINDOW = 5
PLACES = WINDOW * WINDOW
_CENTRE = PLACES // 2
_ROWS_DOWN, _COLUMNS_ACROSS = np.array(divmod((np.arange(PLACES) + _CENTRE) % PLACES, WINDOW)) - WINDOW // 2


class Located(Protocol):
    column: int
    row: int


class Sector:
    terrain: Int8
    column: Int8
    row: Int8
    system: Int8  # its index, or NOWHERE
    by_well: Bool
    adjacent_count: Int8
    reach_count: Int8
    can_scan: Bool  # whether any open sector is in reach
    adjacent: Annotated[Array, np.int8, (PLACES,)]  # 1 or 0 for each place of the window
    in_reach: Annotated[Array, np.int8, (PLACES,)]
    reach: Annotated[Array, np.int16, (PLACES - 1,)]  # the sectors themselves, the adjacent ones first
    # The open ones among them, which a deep scan covers. Repeats fill it, as a fixed length loops faster.
    sweep: Annotated[Array, np.int16, (PLACES - 1,)]


def sector_name(column: int, row: int) -> str:
    return f"{chr(ord('A') + column)}{row + 1}"


def column_and_row(name: str) -> tuple[int, int]:
    return ord(name[0]) - ord("A"), int(name[1:]) - 1


def sector_index(name: str, width: int, height: int) -> int:
    column, row = column_and_row(name)
    return row * width + column if column < width and row < height else NOWHERE


@small_kernel
def window_place(origin: Sector, target: Sector) -> int:
    """0 for the origin itself, and for a sector outside its window."""
    place = (target.row - origin.row) * WINDOW + target.column - origin.column
    return (place + PLACES * (place < 0)) * (sectors_apart(origin, target) <= 2)


@small_kernel
def window_offset(place: int, width: int) -> int:
    """What to add to a sector's index to get that of a place in its window."""
    return _ROWS_DOWN[place] * width + _COLUMNS_ACROSS[place]


@small_kernel
def sectors_apart(first: Located, second: Located) -> int:
    """The fewest steps between two sectors of a square grid, and never more than on a hex grid."""
    return max(abs(first.column - second.column), abs(first.row - second.row))


@small_kernel
def number_sectors(sectors: Table[Sector], width: int) -> None:
    for index in range(len(sectors)):
        sectors[index].row, sectors[index].column = divmod(index, width)


@kernel
def survey(sectors: Table[Sector], width: int, is_hex: bool, well: int) -> None:
    """Work out adjacency, reach and the Daemon Well's Dispell from the terrain."""
    number_sectors(sectors, width)
    for index in range(len(sectors)):
        sectors[index].by_well = index == well
    for sector in sectors:
        _find_adjacent(sectors, sector, width, is_hex)
    for sector in sectors:
        _find_two_away(sectors, sector)
        _find_sweep(sectors, sector)
    if well != NOWHERE:
        for step in range(sectors[well].adjacent_count):
            sectors[sectors[well].reach[step]].by_well = True


@kernel
def _find_adjacent(sectors: Table[Sector], sector: Sector, width: int, is_hex: bool) -> None:
    sector.reach_count = 0
    fill_bytes(sector.in_reach, 0)
    # On a hex grid, columns B, D, F... sit half a sector lower.
    missing_row = sector.row + (-1 if sector.column % 2 else 1)
    for row in range(max(sector.row - 1, 0), min(sector.row + 2, len(sectors) // width)):
        for column in range(max(sector.column - 1, 0), min(sector.column + 2, width)):
            if not (is_hex and column != sector.column and row == missing_row):
                _add_to_reach(sectors, sector, row * width + column)
    sector.adjacent_count = sector.reach_count
    copy_into(sector.adjacent, sector.in_reach)


@kernel
def _find_two_away(sectors: Table[Sector], sector: Sector) -> None:
    for step in range(sector.adjacent_count):
        between = sectors[sector.reach[step]]
        if between.terrain == Terrain.OPEN:
            for onward in range(between.adjacent_count):
                _add_to_reach(sectors, sector, between.reach[onward])


@small_kernel
def _add_to_reach(sectors: Table[Sector], sector: Sector, target: int) -> None:
    place = window_place(sector, sectors[target])
    if place and sectors[target].terrain != Terrain.EDGE and not sector.in_reach[place]:
        sector.in_reach[place] = 1
        sector.reach[sector.reach_count] = target
        sector.reach_count += 1


@small_kernel
def _find_sweep(sectors: Table[Sector], sector: Sector) -> None:
    found = 0
    for target in sector.reach[: sector.reach_count]:
        sector.sweep[found] = target
        found += sectors[target].terrain == Terrain.OPEN
    sector.can_scan = found > 0
    for spare in range(found, PLACES - 1):
        sector.sweep[spare] = sector.sweep[spare - found if found else 0]


@entry
def survey_boards(index: int, boards: Array, width: int, is_hex: bool, well: int) -> None:
    survey(boards[index], width, is_hex, well)

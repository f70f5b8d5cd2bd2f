"""A new map for each game. A symmetric one is fair because it looks the same from every seat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..inputs import InputError
from ..kernel import entry, kernel, small_kernel
from ..records import Array, Table, zeros
from ..rng import Stream, draw_below
from .board import Sector, number_sectors, sectors_apart, survey
from .constants import NOWHERE, Terrain
from .routes import WALKING, chart
from .state import Games, System

_TRIES = 24  # sectors drawn for each system, of which the best is taken
_SPACING = 3  # systems any nearer are a single jump apart
_LONGEST_WALL = 4
_HOME_PASSES = 4

# Square sectors turn about the centre as (x, y), hex ones as axial (q, r).
_Turn = Callable[[int, int], tuple[int, int]]
_SQUARE: list[_Turn] = [
    lambda x, y: (x, y),
    lambda x, y: (-y, x),
    lambda x, y: (-x, -y),
    lambda x, y: (y, -x),
]
_HEX: list[_Turn] = [
    *(lambda q, r: (q, r), lambda q, r: (-r, q + r), lambda q, r: (-q - r, q)),
    *(lambda q, r: (-q, -r), lambda q, r: (r, -q - r), lambda q, r: (q + r, -q)),
]
_SYMMETRIES: dict[tuple[str, int], list[_Turn]] = {
    ("square", 2): _SQUARE[::2],
    ("square", 4): _SQUARE,
    ("square", 8): [*_SQUARE, *(lambda x, y, turn=turn: turn(y, x) for turn in _SQUARE)],
    ("hex", 2): _HEX[::3],
    ("hex", 3): _HEX[::2],
    ("hex", 4): [*_HEX[::3], lambda q, r: (-q, q + r), lambda q, r: (q, -q - r)],
    ("hex", 6): _HEX,
}


class Recipe(NamedTuple):
    """Systems come in sets, one of each set for each seat. The centre's, if any, comes last."""

    images: Array  # [seat, sector]: the sector that is to this seat what the given one is to seat 0
    sites: Array  # the sectors in which a set of systems fits; without symmetry, one system
    seats: int
    is_symmetric: bool
    width: int
    is_hex: bool
    well: int
    sets: int
    owned_sets: int
    hazard_sectors: int


def has_symmetry(grid: str, seats: int) -> bool:
    return (grid, seats) in _SYMMETRIES


def symmetry(grid: str, size: int, seats: int) -> tuple[Array, Array]:
    """The `images` and `sites` of a board."""
    if not has_symmetry(grid, seats):
        counts = ", ".join(str(count) for kind, count in _SYMMETRIES if kind == grid)
        raise InputError(f"a symmetric {grid} map seats {counts} empires, not {seats}; set symmetric = false")
    middle = size // 2
    images = np.full((seats, size * size), NOWHERE, np.int64)

    def slant(column: int) -> int:
        return column // 2 - middle // 2 if grid == "hex" else 0

    for seat, turn in enumerate(_SYMMETRIES[grid, seats]):
        for sector in range(size * size):
            row, column = divmod(sector, size)
            across, down = turn(column - middle, row - middle - slant(column))
            column, row = middle + across, middle + down + slant(middle + across)
            if 0 <= column < size and 0 <= row < size:
                images[seat, sector] = row * size + column
    images[:, (images == NOWHERE).any(axis=0)] = NOWHERE
    return images, np.array(
        [site for site in range(size * size) if len(set(images[:, site])) == seats], np.int64
    )


def no_symmetry(size: int) -> tuple[Array, Array]:
    """The `images` and `sites` of a board on which nothing is repeated."""
    sectors = np.arange(size * size, dtype=np.int64)
    return sectors.reshape(1, -1), np.delete(sectors, len(sectors) // 2)


def streams_for(keys: Array) -> Array:
    streams = zeros(Stream, len(keys))
    streams["key"] = keys
    return streams


@entry
def generate_maps(index: int, games: Games, routes: Array, recipe: Recipe, streams: Array) -> None:
    """Redraw the terrain and the places of the systems. Each empire's fleets start at its first system."""
    sectors, systems, stream = games.sectors[index], games.systems[index], streams[index]
    number_sectors(sectors, recipe.width)
    _place_centre(sectors, systems, recipe)
    if recipe.is_symmetric:
        _place_sets(sectors, systems, recipe, stream)
        _lay_hazard_until_joined(sectors, systems, routes[index], recipe, stream)
    else:
        _scatter_systems(sectors, systems, recipe, stream)
        _lay_hazard(sectors, recipe, stream, recipe.hazard_sectors)
        _breach_walls(sectors, systems, routes[index], recipe, stream)
    for fleet in games.fleets[index][: games.state[index].fleet_count]:
        fleet.sector = fleet.destination = systems[fleet.seat].sector


@small_kernel
def _place_centre(sectors: Table[Sector], systems: Table[System], recipe: Recipe) -> None:
    centre = len(sectors) // 2
    for sector in sectors:
        sector.system = NOWHERE
    if len(systems) > recipe.sets * recipe.seats:
        systems[len(systems) - 1].sector, sectors[centre].system = centre, len(systems) - 1


@small_kernel
def _place_sets(sectors: Table[Sector], systems: Table[System], recipe: Recipe, stream: Stream) -> None:
    seats = recipe.seats
    for system_set in range(recipe.sets):
        best, best_merit, tries = NOWHERE, -1, 0
        while tries < _TRIES or best == NOWHERE:
            site = recipe.sites[draw_below(stream, len(recipe.sites))]
            merit = _merit(sectors, systems, recipe, system_set, site)
            if sectors[site].system == NOWHERE and merit > best_merit:
                best, best_merit = site, merit
            tries += 1
        for seat in range(seats):
            sector = recipe.images[seat, best]
            systems[system_set * seats + seat].sector = sector
            sectors[sector].system = system_set * seats + seat


@kernel
def _merit(sectors: Table[Sector], systems: Table[System], recipe: Recipe, system_set: int, site: int) -> int:
    """Homes want to be far apart. Other systems want elbow room, and owned ones to be near their home."""
    seats, here = recipe.seats, sectors[site]
    from_rivals = recipe.width
    for seat in range(1, seats):
        from_rivals = min(from_rivals, sectors_apart(here, sectors[recipe.images[seat, site]]))
    if system_set == 0:
        return min(from_rivals, 3 * recipe.width // (seats + 2))
    room = min(from_rivals, sectors_apart(here, sectors[len(sectors) // 2]), _SPACING)
    for system in systems[: system_set * seats]:
        room = min(room, sectors_apart(here, sectors[system.sector]))
    near_home = sectors_apart(here, sectors[systems[0].sector]) <= _SPACING + 1
    return 2 * room + (near_home and system_set < recipe.owned_sets)


@small_kernel
def _scatter_systems(sectors: Table[Sector], systems: Table[System], recipe: Recipe, stream: Stream) -> None:
    # The first homes are placed blind, and may leave the last no room. So each then moves, seeing the rest.
    for turn in range(_HOME_PASSES * recipe.seats):
        _settle(sectors, systems, recipe, stream, turn % recipe.seats, min(turn, recipe.seats))
    for system in range(recipe.seats, recipe.sets * recipe.seats):
        _settle(sectors, systems, recipe, stream, system, system)


@kernel
def _settle(
    sectors: Table[Sector], systems: Table[System], recipe: Recipe, stream: Stream, system: int, placed: int
) -> None:
    """Put one system in the best of some free sectors. One among the `placed` moves only to a better."""
    best, best_merit, tries = NOWHERE, -1, 0
    if system < placed:
        best = systems[system].sector
        best_merit = _lone_merit(sectors, systems[:placed], recipe, system, best)
        sectors[best].system = NOWHERE
    while tries < _TRIES or best == NOWHERE:
        site = recipe.sites[draw_below(stream, len(recipe.sites))]
        merit = _lone_merit(sectors, systems[:placed], recipe, system, site)
        if sectors[site].system == NOWHERE and merit > best_merit:
            best, best_merit = site, merit
        tries += 1
    systems[system].sector, sectors[best].system = best, system


@kernel
def _lone_merit(sectors: Table[Sector], placed: Table[System], recipe: Recipe, system: int, site: int) -> int:
    """As `_merit`. With no symmetry to share them out, systems also want to be on their own seat's side."""
    seat, here = system % recipe.seats, sectors[site]
    from_centre, from_rivals = sectors_apart(here, sectors[len(sectors) // 2]), recipe.width
    for rival in range(min(recipe.seats, len(placed))):
        if rival != seat:
            from_rivals = min(from_rivals, sectors_apart(here, sectors[placed[rival].sector]))
    if system < recipe.seats:
        return 2 * min(from_rivals, int(recipe.width / recipe.seats**0.5) + 1) + (from_centre >= _SPACING)
    room = min(from_centre, _SPACING)
    for other in placed:
        room = min(room, sectors_apart(here, sectors[other.sector]))
    from_home = sectors_apart(here, sectors[placed[seat].sector])
    if system < recipe.owned_sets * recipe.seats:
        return 2 * room + 3 * (from_home < from_rivals) + (from_home <= _SPACING + 1)
    return 2 * room + (from_home <= from_rivals)


@small_kernel
def _lay_hazard_until_joined(
    sectors: Table[Sector], systems: Table[System], routes: Array, recipe: Recipe, stream: Stream
) -> None:
    for hazard in range(recipe.hazard_sectors, -1, -1):
        _lay_hazard(sectors, recipe, stream, hazard)
        survey(sectors, recipe.width, recipe.is_hex, recipe.well)
        chart(sectors, routes, 0, systems[0].sector, WALKING)
        if _are_joined_by_open_space(sectors, systems, routes):
            return


@small_kernel
def _breach_walls(
    sectors: Table[Sector], systems: Table[System], routes: Array, recipe: Recipe, stream: Stream
) -> None:
    """Clear every system's way to one of them. Without symmetry, walls seldom leave all joined by luck."""
    meeting = systems[draw_below(stream, len(systems))].sector
    survey(sectors, recipe.width, recipe.is_hex, recipe.well)
    chart(sectors, routes, 0, meeting, WALKING)
    for system in systems:
        sector = system.sector
        while sector != meeting:
            sector = routes[sector, 0].first_step[WALKING]
            sectors[sector].terrain = Terrain.OPEN
    survey(sectors, recipe.width, recipe.is_hex, recipe.well)


@kernel
def _lay_hazard(sectors: Table[Sector], recipe: Recipe, stream: Stream, wanted: int) -> None:
    """Short straight walls, each repeated in every image."""
    for sector in range(len(sectors)):
        sectors[sector].terrain = Terrain.EDGE if recipe.images[0, sector] == NOWHERE else Terrain.OPEN
    for _ in range(len(sectors)):
        column, row = draw_below(stream, recipe.width), draw_below(stream, recipe.width)
        across = draw_below(stream, 2)
        for _ in range(2 + draw_below(stream, _LONGEST_WALL - 1)):
            site = min(row, recipe.width - 1) * recipe.width + min(column, recipe.width - 1)
            if wanted <= 0:
                return
            if sectors[site].terrain != Terrain.EDGE and sectors[site].system == NOWHERE:
                for seat in range(len(recipe.images)):
                    wanted -= sectors[recipe.images[seat, site]].terrain == Terrain.OPEN
                    sectors[recipe.images[seat, site]].terrain = Terrain.HAZARD
            column, row = column + across, row + 1 - across


@small_kernel
def _are_joined_by_open_space(sectors: Table[Sector], systems: Table[System], routes: Array) -> bool:
    for system in systems:
        sector = system.sector
        while sector != systems[0].sector:
            onward = routes[sector, 0].first_step[WALKING]
            if onward == sector or sectors[onward].terrain != Terrain.OPEN:
                return False
            sector = onward
    return True

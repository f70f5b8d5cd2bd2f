"""The quickest way from every sector to every system. The board is public, so every seat may use it."""

from typing import Annotated

import numpy as np

from ..kernel import entry, kernel, small_kernel
from ..records import Array, Int8, Table
from .board import Sector
from .constants import Terrain
from .state import Games

WALKING, JUMPING = 0, 1
NO_WAY = 9_999
BANDS = 4  # of distance, with jumps: at the system, a month away, two, and further
HAZARD_DETOUR = 4  # the months that are worth spending to avoid 12 damage


class Route:
    """The arrays are indexed by WALKING or JUMPING."""

    months: Annotated[Array, np.int16, (2,)]  # a hazard sector on the way counts its detour too
    first_step: Annotated[Array, np.int16, (2,)]
    band: Int8


@entry
def chart_routes(index: int, games: Games, routes: Array) -> None:
    for system in range(games.systems.shape[1]):
        for pace in range(2):
            chart(games.sectors[index], routes[index], system, games.systems[index, system].sector, pace)
        for from_sector in routes[index]:
            from_sector[system].band = min(from_sector[system].months[JUMPING], BANDS - 1)


@kernel
def chart(sectors: Table[Sector], routes: Array, system: int, goal: int, pace: int) -> None:
    """Spread outwards from a system, a month at a time. `routes` is indexed by sector, then system."""
    for sector in range(len(sectors)):
        route: Route = routes[sector, system]
        route.months[pace], route.first_step[pace] = 0 if sector == goal else NO_WAY, sector
    months = furthest = 0
    while months <= furthest:
        for step in range(len(sectors)):
            if routes[step, system].months[pace] == months:
                cost = months + 1 + (HAZARD_DETOUR if sectors[step].terrain == Terrain.HAZARD else 0)
                furthest = max(furthest, cost)
                _offer_step(sectors, routes, system, pace, step, cost)
        months += 1


@small_kernel
def _offer_step(sectors: Table[Sector], routes: Array, system: int, pace: int, step: int, cost: int) -> None:
    """Let each sector that can reach `step` in a month go that way, if it is better."""
    target = sectors[step]
    for place in range(target.reach_count if pace == JUMPING else target.adjacent_count):
        origin = target.reach[place]
        route: Route = routes[origin, system]
        if cost > route.months[pace]:
            continue
        if place >= target.adjacent_count and sectors[origin].terrain == Terrain.HAZARD:
            continue
        here, rival = sectors[origin], sectors[route.first_step[pace]]
        if cost < route.months[pace] or _aside(sectors, here, target) < _aside(sectors, here, rival):
            route.months[pace], route.first_step[pace] = cost, step


@small_kernel
def _aside(sectors: Table[Sector], origin: Sector, step: Sector) -> tuple[int, int]:
    """Orders equal ways: the more central, then the more clockwise, which favours no side of the board."""
    last = sectors[len(sectors) - 1]
    across, down = 2 * step.column - last.column, 2 * step.row - last.row
    return across * across + down * down, across * (step.row - origin.row) - down * (
        step.column - origin.column
    )

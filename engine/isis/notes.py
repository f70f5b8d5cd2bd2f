"""Why orders were cut or skipped. An empire's notes depend only on its own pieces and on what is public.

So none tells of a hostile Dispell, or of what befell a fleet that was lost.
"""

from collections.abc import Iterator
from typing import Any

from ..inputs import Json
from ..records import Array
from .constants import ENERGEL, FLEET_COST, Terrain
from .orders import FleetOrders, Orders
from .position import Position
from .state import REPAIRS, SPELLS, TRANSFERS, Games, Hitch

_REASONS = {
    Hitch.FOREIGN_SYSTEM: "the system was not yours",
    Hitch.ILL_AIMED: "its target was the Edge, was not yours, or was named twice",
    Hitch.NO_POTENTIAL: "the system had too little Psycho-Potential left",
    Hitch.GONE: "a piece that it names was gone, or was not yours",
    Hitch.APART: "the two were not in one sector",
    Hitch.SAME_PIECE: "it names one piece twice",
    Hitch.TOO_LITTLE: "the giver had no more",
    Hitch.NO_ROOM: "the receiving fleet had no more room",
    Hitch.NO_ENERGEL: "there was too little Energel",
    Hitch.FULL: "the fleet was at full HP",
    Hitch.NO_RAHTIUM: "there was no Rahtium",
    Hitch.NO_BELLEVIDIUM: "there was no Bellevidium for the jump",
    Hitch.UNPOWERED: "the fleet had no power",
    Hitch.EDGE: "no fleet enters the Edge",
    Hitch.OUT_OF_REACH: "the sector was out of reach",
    Hitch.IN_HAZARD: "the fleet was in hazardous space",
    Hitch.FLEET_LIMIT: "you had as many fleets as the scenario allows",
}
_Hitches = Iterator[tuple[list[Any], int, int]]  # the keys that lead to an order, how much was done, and why


def notes_on(before: Position, seat: int, orders: Orders, games: Games, counts: Array) -> list[Json]:
    """After the month of a single game, which began with so many orders in each list."""
    listed = [records[0, :count] for records, count in zip(games.orders, counts, strict=True)]
    listed = [records[records["seat"] == seat] for records in listed]
    hitches = (
        *_listed(orders, listed),
        *_fleets(before, seat, orders, games),
        *_systems(before, seat, orders, games),
    )
    return [
        {"order": place, "done": done, "cause": Hitch(hitch).name.lower(), "reason": _REASONS[Hitch(hitch)]}
        for place, done, hitch in hitches
        if hitch
    ]


def _listed(orders: Orders, listed: list[Array]) -> _Hitches:
    for index, order in enumerate(listed[SPELLS]):
        yield ["spells", index], 0, order["hitch"]
    for index, order in enumerate(listed[TRANSFERS]):
        yield ["transfers", index], int(order["amount"]), order["hitch"]
    repairs = ((name, index) for name, given in orders.systems.items() for index in range(len(given.repair)))
    for (name, index), order in zip(repairs, listed[REPAIRS], strict=True):
        yield ["systems", name, "repair", index], int(order["amount"]), order["hitch"]


def _fleets(before: Position, seat: int, orders: Orders, games: Games) -> _Hitches:
    held = {fleet.number for fleet in before.fleets if fleet.empire == before.empires[seat].name}
    for number in sorted(set(orders.fleets) - held):
        yield from (
            (["fleets", str(number), key], 0, Hitch.GONE)
            for key in sorted(orders.fleets[number].model_fields_set)
        )
    fleets = games.fleets[0, : games.state["fleet_count"][0]]
    for fleet in fleets[(fleets["seat"] == seat) & ~fleets["newcomer"]]:
        given, sector = (
            orders.fleets.get(int(fleet["number"]), FleetOrders()),
            games.sectors[0, fleet["sector"]],
        )
        hitches = {
            "scuttle": given.scuttle and Hitch.NO_ENERGEL,
            "power": given.power and not fleet["powered"] and Hitch.NO_ENERGEL,
            "move": given.move and _move_hitch(before, given.move, fleet, sector),
            "scan": given.scan and not fleet["has_scanned"] and _hindrance(fleet, sector, Hitch.NO_RAHTIUM),
        }
        yield from ((["fleets", str(fleet["number"]), key], 0, hitch or 0) for key, hitch in hitches.items())


def _move_hitch(before: Position, target: str, fleet: Any, sector: Any) -> Hitch:
    if before.index_of(target) == fleet["sector"]:
        return Hitch.NONE
    if before.terrain_at(target) == Terrain.EDGE:
        return Hitch.EDGE
    if before.index_of(target) not in sector["reach"][: sector["reach_count"]]:
        return Hitch.OUT_OF_REACH
    return _hindrance(fleet, sector, Hitch.NO_BELLEVIDIUM)


def _hindrance(fleet: Any, sector: Any, otherwise: Hitch) -> Hitch:
    """Of a jump or a scan that was not made."""
    if not fleet["powered"]:
        return Hitch.UNPOWERED
    return Hitch.IN_HAZARD if sector["terrain"] == Terrain.HAZARD else otherwise


def _systems(before: Position, seat: int, orders: Orders, games: Games) -> _Hitches:
    for name, given in orders.systems.items():
        index = before.system_names.index(name)
        system, held = games.systems[0, index], before.systems[index].owner == before.empires[seat].name
        if given.scan and not (held and system["has_scanned"]):
            yield ["systems", name, "scan"], 0, Hitch.NO_RAHTIUM if held else Hitch.FOREIGN_SYSTEM
        if given.build and (not held or system["taken"]):
            yield ["systems", name, "build"], 0, Hitch.FOREIGN_SYSTEM
        elif system["builds"] < given.build:
            short = system["stock"][ENERGEL] - system["income"][ENERGEL] < FLEET_COST
            yield (
                ["systems", name, "build"],
                int(system["builds"]),
                Hitch.NO_ENERGEL if short else Hitch.FLEET_LIMIT,
            )

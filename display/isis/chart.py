"""Questions about a position that every way of showing it asks. The position may be a seat's fogged one."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache

from ...engine.inputs import Json
from ...engine.isis.board import SYMBOLS, column_and_row, sector_name
from ...engine.isis.constants import Terrain
from ..style import counted


class Chart:
    def __init__(self, position: Json, report: Json | None = None) -> None:
        self.position, self.report = position, report or {}
        self.is_hex = position["grid"] == "hex"
        self.width, self.height = len(position["board"][0]), len(position["board"])
        self.terrain = _terrain(tuple(position["board"]))
        self.seats: dict[str, int] = {empire["name"]: seat for seat, empire in enumerate(position["empires"])}
        self.systems: dict[str, Json] = {system["sector"]: system for system in position["systems"]}
        # The empires whose fleets the position leaves out.
        self.hidden = {empire["name"] for empire in position["empires"] if empire["next_fleet"] is None}
        self.deep_scans: dict[str, dict[str, int]] = self.report.get("deep_scans", {})
        self.local_scans: Json = self.report.get("local_scans", {})
        self.pulses: list[str] = self.report.get("pulses") or []

    def adjacent(self, sector: str) -> set[str]:
        near = _around(sector, self.is_hex)
        return {other for other in near if self.terrain.get(other, Terrain.EDGE) != Terrain.EDGE}

    def swept(self) -> set[str]:
        """The sectors that the report's deep scans covered."""
        covered: set[str] = set()
        for origin in self.deep_scans:
            near = self._open(self.adjacent(origin))
            covered |= near.union(*(self._open(self.adjacent(sector)) for sector in near)) - {origin}
        return covered

    def by_well(self) -> set[str]:
        well = self.position["well"]
        return {well, *self.adjacent(well)} if well else set()

    def forces(self) -> dict[str, dict[str, list[Json]]]:
        """Fleets by sector and empire. Of a fleet that was only sighted, only its `hp` is known."""
        forces: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
        for fleet in self.position["fleets"]:
            forces[fleet["sector"]][fleet["empire"]].append(fleet)
        for sector, sighted in self.local_scans.items():
            for empire, hp in sighted:
                if empire in self.hidden:
                    forces[sector][empire].append({"hp": hp})
        return dict(forces)

    def echoes(self) -> dict[str, int]:
        return {sector: hp for found in self.deep_scans.values() for sector, hp in found.items()}

    def place(self, sector: str) -> str:
        return f"{self.systems[sector]['name']} ({sector})" if sector in self.systems else sector

    def systems_held(self, empire: str) -> int:
        return sum(system["owner"] == empire for system in self.systems.values())

    def strength(self, empire: str) -> int | None:
        """The HP of all its fleets, if known."""
        hp = sum(fleet["hp"] for fleet in self.position["fleets"] if fleet["empire"] == empire)
        return None if empire in self.hidden else hp

    def standing(self, empire: Json) -> str:
        if empire["out"]:
            return f"out in month {empire['out']}"
        name = empire["name"]
        fleets = sum(fleet["empire"] == name for fleet in self.position["fleets"])
        navy = "" if name in self.hidden else f", {counted(fleets, 'fleet')}"
        return f"score {empire['score']}, {counted(self.systems_held(name), 'system')}{navy}"

    def heading(self) -> str:
        month, limit = self.position["month"], self.position["month_limit"]
        return f"Month {month} of {limit}" if month <= limit else f"After month {limit}"

    def _open(self, sectors: set[str]) -> set[str]:
        return {sector for sector in sectors if self.terrain[sector] == Terrain.OPEN}


@lru_cache(maxsize=8)  # every frame of a game asks for the same board
def _terrain(board: tuple[str, ...]) -> Mapping[str, Terrain]:
    return {
        sector_name(column, row): Terrain(SYMBOLS.index(symbol))
        for row, symbols in enumerate(board)
        for column, symbol in enumerate(symbols)
    }


@cache
def _around(sector: str, is_hex: bool) -> frozenset[str]:
    """On a board without edges."""
    column, row = column_and_row(sector)
    missing = (-1 if column % 2 else 1) if is_hex else None
    steps = ((right, down) for right in (-1, 0, 1) for down in (-1, 0, 1))
    near = {sector_name(column + right, row + down) for right, down in steps if not right or down != missing}
    return frozenset(near - {sector})


def amounts(values: list[int]) -> str:
    """A cargo, a stock or an income."""
    return " ".join(f"{value}{letter}" for value, letter in zip(values, "ERBP", strict=False))


def describe_system(system: Json) -> str:
    stock = f", stock {amounts(system['stock'])}" if system["stock"] else ""
    return f"{system['name']}: {system['owner'] or 'no owner'}, income {amounts(system['income'])}{stock}"


def describe_fleet(empire: str, fleet: Json) -> str:
    if "number" not in fleet:
        return f"{empire} fleet sighted: {fleet['hp']} HP"
    state = f"{fleet['hp']} HP, {amounts(fleet['cargo'])}, Mettle {fleet['mettle']}"
    return f"{empire} fleet {fleet['number']}: {state}"

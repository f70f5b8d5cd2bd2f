"""A position in the adjudication format, and the checks that make it safe to hand to the kernels."""

import re
from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..inputs import (
    MAX_INCOME,
    MAX_OPENING_AMOUNT,
    MAX_TURNS,
    Count,
    Flag,
    InputError,
    Keyword,
    Name,
    Names,
    OpenModel,
    between,
    blame,
    entry_place,
)
from .board import SYMBOLS, sector_index, sector_name
from .constants import (
    DEFAULT_PLAN,
    MAX_CARGO,
    MAX_EMPIRES,
    MAX_FLEETS,
    MAX_HP,
    MAX_METTLE,
    MAX_SIDE,
    MAX_SYSTEMS,
    NOWHERE,
    ROUNDS,
    UNITS_PER_ROUND,
    WILDS,
    WILDS_PER_COMBAT,
    Terrain,
)

# No stock, score or fleet number grows faster, so whatever play makes of a valid position loads again.
MAX_MONTHLY_GROWTH = 5_000
_SECTORS = {sector_name(column, row) for column in range(MAX_SIDE) for row in range(MAX_SIDE)}


def _sector(text: Any) -> str:
    if isinstance(text, str) and text in _SECTORS:
        return text
    name = "".join(str(text).upper().split())
    if name not in _SECTORS:
        raise ValueError("a sector is a column letter and a row number, from A1 to Z26")
    return name


def _board(drawing: Any) -> Any:
    """Rows as a list or as one text; spaces and empty rows are only for the eye."""
    rows = drawing.splitlines() if isinstance(drawing, str) else drawing
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
        raise ValueError("must be rows of text")
    rows = [row for row in ("".join(row.split()) for row in rows) if row]
    if not rows or len(rows) > MAX_SIDE or len(rows[0]) > MAX_SIDE:
        raise ValueError(f"must have 1 to {MAX_SIDE} rows of 1 to {MAX_SIDE} sectors")
    for number, row in enumerate(rows):
        if stray := re.search(f"[^{SYMBOLS}]", row[:MAX_SIDE]):
            place = sector_name(stray.start(), number)
            raise ValueError(f"sector {place} is {stray.group()!r}; use . (open), ~ (hazard) or # (Edge)")
        if len(row) != len(rows[0]):
            raise ValueError(f"row {number + 1} has {len(row)} sectors, but row 1 has {len(rows[0])}")
    return rows


def _cargo(cargo: list[int]) -> list[int]:
    if sum(cargo) > MAX_CARGO:
        raise ValueError(f"holds {sum(cargo)} units; a fleet carries at most {MAX_CARGO}")
    return cargo


def _plan(plan: list[list[int]]) -> list[list[int]]:
    for number, row in enumerate(plan, 1):
        if sum(row) > UNITS_PER_ROUND:
            raise ValueError(f"round {number} fields {sum(row)} units; the most is {UNITS_PER_ROUND}")
    if (wilds := sum(row[WILDS] for row in plan)) > WILDS_PER_COMBAT:
        raise ValueError(f"uses {wilds} Mettle in all; the most is {WILDS_PER_COMBAT}")
    return plan


def _length(length: int) -> Any:
    return Field(min_length=length, max_length=length)


SectorName = Annotated[str, BeforeValidator(_sector)]
Board = Annotated[list[str], BeforeValidator(_board)]
Grid = Annotated[Literal["square", "hex"], Keyword]
Income = Annotated[list[Annotated[int, between(0, MAX_INCOME)]], _length(4)]
Stock = Annotated[list[Count], _length(4)]
Cargo = Annotated[list[Count], _length(3), AfterValidator(_cargo)]
Plan = Annotated[list[Annotated[list[Count], _length(4)]], _length(ROUNDS), AfterValidator(_plan)]
Hp = Annotated[int, between(1, MAX_HP)]
Mettle = Annotated[int, between(0, MAX_METTLE)]
MaxFleets = Annotated[int, between(1, MAX_FLEETS)]
MonthLimit = Annotated[int, between(1, MAX_TURNS)]
VictorySystems = Annotated[int, between(1, MAX_TURNS)]


def default_plan() -> list[list[int]]:
    return [list(row) for row in DEFAULT_PLAN]


class EmpireEntry(OpenModel):
    name: Name
    next_fleet: Annotated[int, between(1)]
    score: Count
    out: Annotated[int, between(1, MAX_TURNS)] | None


class SystemEntry(OpenModel):
    name: Name
    sector: SectorName
    owner: Name | None
    income: Income
    stock: Stock


class FleetEntry(OpenModel):
    empire: Name
    number: Annotated[int, between(1)]
    sector: SectorName
    hp: Hp
    cargo: Cargo
    mettle: Mettle
    plan: Plan


class Position(OpenModel):
    game: Annotated[Literal["isis"], Keyword]
    grid: Grid
    month: Annotated[int, between(1, MAX_TURNS + 1)]
    well: SectorName | None
    board: Board
    max_fleets: MaxFleets
    month_limit: MonthLimit
    victory_systems: VictorySystems
    losers_stand: Flag
    empires: Annotated[list[EmpireEntry], Field(min_length=2, max_length=MAX_EMPIRES)]
    systems: Annotated[list[SystemEntry], Field(min_length=1, max_length=MAX_SYSTEMS)]
    fleets: Annotated[list[FleetEntry], Field(max_length=MAX_EMPIRES * MAX_FLEETS)]

    @cached_property
    def empire_names(self) -> Names:
        return Names("empire", (empire.name for empire in self.empires))

    @cached_property
    def system_names(self) -> Names:
        return Names("system", (system.name for system in self.systems))

    @property
    def width(self) -> int:
        return len(self.board[0])

    def index_of(self, sector: str) -> int:
        return sector_index(sector, self.width, len(self.board))

    def name_of(self, sector: int) -> str:
        row, column = divmod(sector, self.width)
        return sector_name(column, row)

    def terrain_at(self, sector: str) -> Terrain:
        if (index := self.index_of(sector)) == NOWHERE:
            return Terrain.EDGE
        return Terrain(SYMBOLS.index(self.board[index // self.width][index % self.width]))

    def refuse_edge(self, sector: str) -> None:
        if self.terrain_at(sector) == Terrain.EDGE:
            raise InputError(f"sector: {_not_open(self, sector)}")


def check_position(position: Position) -> Position:
    """Check what no single field shows, and that the game is still on. Names get their first spelling."""
    with blame("empires"):
        position.empire_names  # noqa: B018 (refuses repeats)
    with blame("systems"):
        position.system_names  # noqa: B018
    if position.well and position.terrain_at(position.well) == Terrain.EDGE:
        raise InputError(f"well: {_not_open(position, position.well)}")
    for index, empire in enumerate(position.empires):
        with blame(f"empires: {entry_place(index, empire.name)}"):
            _check_amount(position, "score", empire.score)
            _check_amount(position, "next_fleet", empire.next_fleet)
            if empire.out and empire.out >= position.month:
                raise InputError(f"out: month {empire.out} has not been played yet")
    for index, system in enumerate(position.systems):
        with blame(f"systems: {entry_place(index, system.name)}"):
            _check_system(position, system)
    for index, fleet in enumerate(position.fleets):
        with blame(f"fleets: {entry_place(index)}"):
            _check_fleet(position, fleet)
    _check_fleet_counts(position)
    _check_still_on(position)
    return position


def _not_open(position: Position, sector: str) -> str:
    if position.index_of(sector) == NOWHERE:
        last = sector_name(position.width - 1, len(position.board) - 1)
        return f"{sector} is off the board, which ends at {last}"
    return f"{sector} is {'hazard' if position.terrain_at(sector) == Terrain.HAZARD else 'Edge'}"


def _check_amount(position: Position, key: str, amount: int) -> None:
    if amount > (limit := MAX_OPENING_AMOUNT + MAX_MONTHLY_GROWTH * (position.month - 1)):
        raise InputError(f"{key}: is over the limit of {limit:,} for month {position.month}")


def _check_system(position: Position, system: SystemEntry) -> None:
    _check_amount(position, "stock", max(system.stock))
    if position.terrain_at(system.sector) != Terrain.OPEN:
        raise InputError(f"sector: {_not_open(position, system.sector)}; a system needs an open sector")
    if (first := next(other for other in position.systems if other.sector == system.sector)) is not system:
        raise InputError(f"sector: {system.sector} already holds {first.name!r}")
    if system.owner is not None:
        with blame("owner"):
            owner = position.empires[position.empire_names.index(system.owner)]
            if owner.out:
                raise InputError(f"{owner.name!r} is out, so it cannot hold a system")
        system.owner = owner.name


def _check_fleet(position: Position, fleet: FleetEntry) -> None:
    with blame("empire"):
        empire = position.empires[position.empire_names.index(fleet.empire)]
    fleet.empire = empire.name
    position.refuse_edge(fleet.sector)
    if fleet.number >= empire.next_fleet:
        raise InputError(f"number: must be below its empire's next_fleet, {empire.next_fleet}")


def _check_fleet_counts(position: Position) -> None:
    for (empire, number), count in Counter((fleet.empire, fleet.number) for fleet in position.fleets).items():
        if count > 1:
            raise InputError(f"fleets: {empire!r} has {count} fleets numbered {number}")
    for empire, count in Counter(fleet.empire for fleet in position.fleets).items():
        if count > position.max_fleets:
            raise InputError(f"fleets: {empire!r} has {count} fleets; max_fleets is {position.max_fleets}")


def _check_still_on(position: Position) -> None:
    if 2 * position.victory_systems <= len(position.systems):
        raise InputError(f"victory_systems: must be more than half of the {len(position.systems)} systems")
    if position.month > position.month_limit:
        raise InputError(f"month: the game is over, as month {position.month_limit} has been played")
    if sum(empire.out is None for empire in position.empires) < 2:
        raise InputError("empires: the game is over, as fewer than two are left")
    for owner, count in Counter(system.owner for system in position.systems).items():
        if owner and count >= position.victory_systems:
            raise InputError(f"victory_systems: the game is over, as {owner!r} holds {count} systems")

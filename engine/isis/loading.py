"""From a checked position to records."""

from collections.abc import Sequence

import numpy as np

from ..kernel import Scratch
from ..records import Array, zeros
from .board import SYMBOLS, Sector, survey_boards
from .constants import ENERGEL, NOBODY, NOWHERE
from .position import Position
from .state import ROLL_LENGTH, Battle, Effects, Empire, Finding, Fleet, Games, Order, State, System

FIRST_GAME = np.arange(1)


def allocate(position: Position, games: int, boards: int, orders: Sequence[int]) -> Games:
    """Empty arrays for games of this position's size, with room for so many orders in each list."""
    seats, sectors = len(position.empires), position.width * len(position.board)
    fleets = seats * position.max_fleets
    numbers = (np.zeros(shape, np.int16) for shape in (sectors, (seats, ROLL_LENGTH), fleets + 1))
    return Games(
        state=zeros(State, games),
        empires=zeros(Empire, games, seats),
        systems=zeros(System, games, len(position.systems)),
        fleets=zeros(Fleet, games, fleets + 1),  # sorting needs a spare
        sectors=zeros(Sector, boards, sectors),
        orders=order_lists(games, orders),
        scratch=Scratch((zeros(Effects, sectors), *numbers)),
        findings=zeros(Finding, games, seats, 4 * sectors + fleets + 1),
        battles=zeros(Battle, games, seats, position.max_fleets),
    )


def order_lists(games: int, lengths: Sequence[int]) -> tuple[Array, Array, Array]:
    spells, transfers, repairs = (zeros(Order, games, length + 1) for length in lengths)  # and a spare
    return spells, transfers, repairs


def load_position(position: Position, orders: Sequence[int] = (0, 0, 0)) -> Games:
    """A batch of one game."""
    games = allocate(position, games=1, boards=1, orders=orders)
    for setting in ("month", "month_limit", "victory_systems", "max_fleets", "losers_stand"):
        games.state[setting] = getattr(position, setting)
    games.state["fleet_count"] = len(position.fleets)
    _load_systems(position, games.systems[0])
    _load_fleets(position, games.fleets[0, : len(position.fleets)])
    _load_empires(position, games.empires[0])
    games.sectors["terrain"] = [SYMBOLS.index(symbol) for row in position.board for symbol in row]
    games.sectors["system"] = NOWHERE
    games.sectors["system"][0, games.systems["sector"][0]] = np.arange(len(position.systems))
    well = position.index_of(position.well) if position.well else NOWHERE
    survey_boards(FIRST_GAME, games.sectors, position.width, position.grid == "hex", well)
    return games


def _load_systems(position: Position, systems: Array) -> None:
    for system, entry in zip(systems, position.systems, strict=True):
        system["sector"] = position.index_of(entry.sector)
        system["owner"] = position.empire_names.index(entry.owner) if entry.owner else NOBODY
        system["income"], system["stock"] = entry.income, entry.stock


def _load_fleets(position: Position, fleets: Array) -> None:
    entries = sorted(
        position.fleets, key=lambda entry: (position.empire_names.index(entry.empire), entry.number)
    )
    for fleet, entry in zip(fleets, entries, strict=True):
        fleet["seat"] = seat = position.empire_names.index(entry.empire)
        fleet["sector"] = fleet["destination"] = position.index_of(entry.sector)
        for field in ("number", "hp", "cargo", "mettle", "plan"):
            fleet[field] = getattr(entry, field)
        # A position does not say who paid for power last month. This decides only the opening scans.
        fleet["powered"] = entry.cargo[ENERGEL] > 0 and not position.empires[seat].out


def _load_empires(position: Position, empires: Array) -> None:
    for empire, entry in zip(empires, position.empires, strict=True):
        empire["next_fleet"], empire["score"], empire["out"] = entry.next_fleet, entry.score, entry.out or 0
        empire["systems_held"] = sum(system.owner == entry.name for system in position.systems)
        empire["fleet_count"] = sum(fleet.empire == entry.name for fleet in position.fleets)
        if entry.out:
            empire["rank"] = 1 + sum(not other.out or other.out > entry.out for other in position.empires)
    empires["first_fleet"] = np.cumsum(empires["fleet_count"]) - empires["fleet_count"]

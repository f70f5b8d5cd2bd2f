"""What a seat knows: its own pieces, what is public, and its memory of its reports.

Observations, masks, menus and scripts get a `View` and never a `Game`. `brief` is the only way in.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ..bulk import copy_into, fill_bytes, prefetch, prefetch_start
from ..kernel import Scratch, shared_row, small_kernel
from ..records import Array, Bool, Int8, Int16, Int32, Table, zeros
from .board import Sector
from .constants import NOBODY, RESOURCES, ROUNDS
from .routes import BANDS, Route
from .state import Fleet, Game, Games

NEVER = -1_000


class Memory:
    seat: Int8
    month: Int16
    months_left: Int16  # the coming one included
    victory_systems: Int16
    max_fleets: Int16
    losers_stand: Bool
    borders_moved: Bool  # last month
    contact_count: Int16
    combats: Int32
    habits: Annotated[Array, np.int32, (ROUNDS, RESOURCES)]  # the units that enemies have fielded


class Standing:
    """What is public about an empire."""

    score: Int32
    systems_held: Int8
    out: Bool


class Intel:
    """What a seat knows of a system. `hostile_hp` and `own_hp` are by band of distance."""

    stock: Annotated[Array, np.int32, (4,)]  # 0 unless the seat's own
    income: Annotated[Array, np.int16, (4,)]
    sector: Int16
    owner: Int8
    held_since: Int16
    hostile_hp: Annotated[Array, np.int16, (BANDS,)]
    own_hp: Annotated[Array, np.int16, (BANDS,)]
    # Months of travel from the nearest other...
    own_fleet_months: Int16
    own_system_months: Int16
    hostile_system_months: Int16


class Contact:
    """Hostile HP last known to be in a sector."""

    sector: Int16
    column: Int8
    row: Int8
    hp: Int16
    likely_hp: Int16  # the older the news, the less likely that the fleets are still near
    month: Int16  # the one for whose orders it was news
    unexplained: Int16


class View(NamedTuple):
    memory: Memory
    standings: Table[Standing]
    systems: Table[Intel]
    fleets: Table[Fleet]  # its own, by number
    contacts: Table[Contact]
    looked: Array  # for each sector, the month for whose orders it was last scanned
    sectors: Table[Sector]
    routes: Array  # of Route, by sector, then system


class Knowledge(NamedTuple):
    """Every seat's knowledge in every game. Games on one map share a row of `routes`."""

    memory: Array
    standings: Array
    systems: Array
    contacts: Array
    looked: Array
    routes: Array
    scratch: Scratch  # the news of one report, by sector


def blank_knowledge(games: Games) -> Knowledge:
    (count, seats), (boards, sectors) = games.empires.shape, games.sectors.shape
    systems = games.systems.shape[1]
    return Knowledge(
        memory=zeros(Memory, count, seats),
        standings=zeros(Standing, count, seats),
        systems=zeros(Intel, count, seats, systems),
        contacts=zeros(Contact, count, seats, 2 * sectors),  # old news and fresh, side by side
        looked=np.zeros((count, seats, sectors), np.int16),
        routes=zeros(Route, boards, sectors, systems),
        scratch=Scratch((np.zeros(sectors, np.int16),)),
    )


@small_kernel
def forget_all(knowledge: Knowledge, index: int) -> None:
    fill_bytes(knowledge.memory[index], 0)
    fill_bytes(knowledge.systems[index], 0)
    for looked in knowledge.looked[index]:
        for sector in range(len(looked)):
            looked[sector] = NEVER


@small_kernel
def prefetch_knowledge(knowledge: Knowledge, index: int, seat: int) -> None:
    prefetch_start(knowledge.memory[index][seat:])
    prefetch_start(knowledge.standings[index])
    prefetch(knowledge.systems[index, seat])
    prefetch_start(knowledge.contacts[index, seat])
    prefetch(knowledge.looked[index, seat])


@small_kernel
def view_at(games: Games, knowledge: Knowledge, index: int, seat: int) -> View:
    empire, board = games.empires[index, seat], shared_row(games.sectors, index)
    return View(
        knowledge.memory[index, seat],
        knowledge.standings[index],
        knowledge.systems[index, seat],
        games.fleets[index][empire.first_fleet : empire.first_fleet + empire.fleet_count],
        knowledge.contacts[index, seat],
        knowledge.looked[index, seat],
        games.sectors[board],
        knowledge.routes[board],
    )


@small_kernel
def known_contacts(view: View) -> Table[Contact]:
    return view.contacts[: view.memory.contact_count]


@small_kernel
def is_own(view: View, system: Intel) -> bool:
    return system.owner == view.memory.seat


@small_kernel
def is_hostile(view: View, system: Intel) -> bool:
    return (system.owner != view.memory.seat) & (system.owner != NOBODY)


@small_kernel
def brief(game: Game, seat: int, view: View) -> None:
    """Copy what is public, and the stocks of the seat's own systems."""
    memory, state = view.memory, game.state
    opening = memory.month == 0
    memory.seat, memory.month, memory.months_left = seat, state.month, state.month_limit - state.month + 1
    memory.victory_systems, memory.max_fleets = state.victory_systems, state.max_fleets
    memory.losers_stand = state.losers_stand
    standing, empire = view.standings[seat], game.empires[seat]
    standing.score, standing.systems_held, standing.out = empire.score, empire.systems_held, empire.out > 0
    moved = opening
    for index in range(len(game.systems)):
        system, intel = game.systems[index], view.systems[index]
        if opening:
            intel.held_since, intel.owner, intel.sector = NEVER, system.owner, system.sector
            copy_into(intel.income, system.income)
        taken = intel.owner != system.owner
        intel.held_since += taken * (state.month - intel.held_since)
        intel.owner, moved = system.owner, moved | taken
        for column in range(4):
            intel.stock[column] = system.stock[column] * (system.owner == seat)
    memory.borders_moved = moved

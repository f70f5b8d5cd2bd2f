"""The records of a game, and the arrays that hold a batch of games."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np

from ..bulk import prefetch, prefetch_start
from ..kernel import Scratch, shared_row, small_kernel
from ..records import Array, Bits8, Bool, Int8, Int16, Int32, Table
from .board import Sector
from .constants import RESOURCES, ROUNDS


class State:
    month: Int16
    month_limit: Int16
    victory_systems: Int16
    max_fleets: Int16
    losers_stand: Bool
    over: Bool
    fleet_count: Int16
    spells_cast: Int16  # this month: a bit for each Spell
    order_counts: Annotated[Array, np.int32, (3,)]  # of each list


class Empire:
    next_fleet: Int32
    score: Int32
    out: Int16  # the month in which it went out, or 0
    rank: Int8  # 0 until it is out or the game is over
    systems_held: Int8
    first_fleet: Int16
    fleet_count: Int16
    finding_count: Int16
    battle_count: Int16


class System:
    stock: Annotated[Array, np.int32, (4,)]
    income: Annotated[Array, np.int16, (4,)]
    sector: Int16
    owner: Int8
    # Orders, and what holds for this month only.
    scan: Bool
    build: Int8
    taken: Bool
    # Since the position was loaded; only the notes of a single month read them.
    has_scanned: Bool
    builds: Int8


class Fleet:
    number: Int32
    sector: Int16
    seat: Int8
    hp: Int8
    mettle: Int8
    cargo: Annotated[Array, np.int8, (RESOURCES,)]
    plan: Annotated[Array, np.int8, (ROUNDS, 4)]
    powered: Bool
    # Orders.
    scuttle: Bool
    go_dark: Bool
    scan: Bool
    withhold_supply: Bool
    destination: Int16
    # What holds for this month only.
    shields: Int16
    hp_change: Int16
    mettle_change: Int16
    fights: Bool
    beaten: Bool
    newcomer: Bool
    has_scanned: Bool  # since the position was loaded


ROLL_LENGTH = 64  # a power of two
SPELLS, TRANSFERS, REPAIRS = range(3)  # the lists of orders, each with all empires' entries


class Hitch(IntEnum):
    """Why an order was cut down or skipped."""

    NONE = 0
    FOREIGN_SYSTEM = 1
    ILL_AIMED = 2
    NO_POTENTIAL = 3
    GONE = 4
    APART = 5
    SAME_PIECE = 6
    TOO_LITTLE = 7
    NO_ROOM = 8
    NO_ENERGEL = 9
    FULL = 10
    NO_RAHTIUM = 11
    NO_BELLEVIDIUM = 12
    UNPOWERED = 13
    EDGE = 14
    OUT_OF_REACH = 15
    IN_HAZARD = 16
    FLEET_LIMIT = 17


class Order:
    """One entry of an empire's lists. A piece is a fleet's number, or `-1 - index` for a system."""

    giver: Int32
    receiver: Int32  # also the fleet of a repair, or of a spell on a fleet
    sector: Int16
    seat: Int8
    system: Int8  # pays for a spell or makes a repair
    spell: Int8
    resource: Int8
    amount: Int8  # of a spell, its casts; its step cuts it to what was paid for or done
    hitch: Int8  # set only if it was cut


class Effects:
    """What the month has done to one sector. Each `_by` field has a bit for each seat."""

    hp: Int16  # as deep scans see it, friendly fleets included
    dispell: Int8  # spells before this place in the Spell Book fail here
    clouded: Bool
    powered_by: Bits8
    stood_by: Bits8
    scanned_by: Bits8
    swept_by: Bits8
    watched_by: Bits8


class FindingKind(IntEnum):
    DEEP_SCAN = 0  # made from this sector
    ECHO = 1  # hostile HP that a deep scan found
    PULSE = 2
    LOCAL_SCAN = 3  # of this sector
    FLEET = 4  # a hostile one that a local scan found


class Finding:
    """One line of a seat's report."""

    sector: Int16
    hp: Int16
    kind: Int8
    owner: Int8


class Battle:
    """One combat, as one side is told of it."""

    fleet: Int32
    sector: Int16
    enemy: Int8
    rounds: Int8
    result: Int8  # 1 won, 0 drawn or both destroyed, -1 lost
    fielded: Annotated[Array, np.int8, (ROUNDS, RESOURCES)]
    faced: Annotated[Array, np.int8, (ROUNDS, RESOURCES)]
    dealt: Annotated[Array, np.int8, (ROUNDS,)]
    taken: Annotated[Array, np.int8, (ROUNDS,)]


class Game(NamedTuple):
    """One game. Its live fleets come first in `fleets`, sorted by seat, then number."""

    state: State
    empires: Table[Empire]
    systems: Table[System]
    fleets: Table[Fleet]
    sectors: Table[Sector]
    orders: tuple[Table[Order], Table[Order], Table[Order]]
    effects: Table[Effects]
    pulses: Array  # this month's, by sector
    roll: Array  # [seats, ROLL_LENGTH]: by the last bits of its number, the slot where a fleet probably is
    melee: Array  # room to sort the slots of the fleets in one sector
    findings: Array  # of Finding, by seat
    battles: Array  # of Battle, by seat


class Games(NamedTuple):
    """The same arrays with a first axis over games. Games on one map share a row of `sectors`."""

    state: Array
    empires: Array
    systems: Array
    fleets: Array
    sectors: Array
    orders: tuple[Array, Array, Array]
    scratch: Scratch  # from `effects` to `melee`
    findings: Array
    battles: Array


@small_kernel
def orders_at(games: Games, index: int) -> tuple[Table[Order], Table[Order], Table[Order]]:
    return games.orders[SPELLS][index], games.orders[TRANSFERS][index], games.orders[REPAIRS][index]


@small_kernel
def prefetch_game(games: Games, index: int) -> None:
    """Games lie too far apart for the processor to guess which memory comes next."""
    prefetch(games.fleets[index][: games.state[index].fleet_count + 2])  # and room to build
    prefetch(games.systems[index])
    prefetch_start(games.state[index + 1 :])  # the counts that the next call will read
    prefetch_start(games.empires[index + 1 :])
    for listed in orders_at(games, index):
        prefetch_start(listed)
    for seat in range(games.empires.shape[1]):
        prefetch_start(games.findings[index, seat])
        prefetch_start(games.battles[index, seat])


@small_kernel
def game_at(games: Games, index: int) -> Game:
    effects, pulses, roll, melee = games.scratch.arrays
    return Game(
        games.state[index],
        games.empires[index],
        games.systems[index],
        games.fleets[index],
        games.sectors[shared_row(games.sectors, index)],
        orders_at(games, index),
        effects,  # pyright: ignore[reportArgumentType]
        pulses,
        roll,
        melee,
        games.findings[index],
        games.battles[index],
    )

"""The records of a game, and the arrays that hold a batch of games."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np

from ..kernel import shared_row, small_kernel
from ..records import Array, Bool, Int8, Int16, Int32, Int64, Table
from ..rng import Key
from .constants import MAX_FACTIONS


class Stage(IntEnum):
    DEPLOY = 0
    ATTACK = 1
    MOVE = 2


class State:
    dice_key: Annotated[Key, np.uint64]
    rolls: Int64  # made so far
    points: Int32  # still to deploy
    order_count: Int32
    more_answers: Int16  # in this turn: lists of complete orders that asked for `more`
    round: Int16
    round_limit: Int16
    provinces_per_point: Int16
    seat: Int8
    stage: Int8
    factions_out: Int8
    fog: Bool
    over: Bool


class Faction:
    capital: Int16
    turns_left: Int8  # 0 while it holds its capital
    out: Int8  # 1 for the first to go out; 0 if it is not out
    rank: Int8  # 0 until it is out or the game is over
    # Kept up to date as provinces change hands.
    provinces: Int16
    bonuses: Int32
    income: Int32


class Province:
    divisions: Int32
    owner: Int8
    capital_of: Int8  # a faction that is not out
    foreign_borders: Int16  # with provinces of another owner
    realm: Int16  # while moves are made: the same for provinces that are joined


class Holding:
    """How many provinces of one region each faction holds."""

    provinces: Annotated[Array, np.int16, (MAX_FACTIONS,)]


class Site:
    """What never changes about a province."""

    region: Int16
    first_link: Int16
    link_count: Int16
    distance: Annotated[Array, np.int16, (MAX_FACTIONS,)]  # to each faction's capital


class Link:
    """A border, from one of its sides."""

    province: Int16
    border: Int16


class Region:
    """Its provinces are consecutive."""

    first: Int16
    size: Int16
    bonus: Int16


class OrderKind(IntEnum):
    DEPLOY = 0
    LEFTOVER = 1
    ATTACK = 2
    MOVE = 3


class Hitch(IntEnum):
    """Why an order was cut down or skipped."""

    NONE = 0
    GAME_OVER = 1
    FOREIGN_SOURCE = 2
    FOREIGN_TARGET = 3
    TOO_FEW_POINTS = 4
    TOO_FEW_DIVISIONS = 5
    OWN_TARGET = 6
    NOT_BORDERING = 7
    NOT_NEARER = 8
    AFTER_MOVES = 9
    SAME_PROVINCE = 10
    NOT_JOINED = 11


class Order:
    """An order, and what came of it."""

    kind: Int8
    source: Int16
    target: Int16
    asked: Int32
    hitch: Int8
    divisions: Int32  # that were deployed, attacked or moved
    # Of a battle.
    defender: Int8
    defenders: Int32
    attackers_left: Int32
    defenders_left: Int32
    first_roll: Int64
    rolls: Int32


class Game(NamedTuple):
    state: State
    factions: Table[Faction]
    provinces: Table[Province]
    holdings: Table[Holding]
    orders: Table[Order]  # those of the last step
    trail: Array  # room for a search of the map
    sites: Table[Site]
    links: Table[Link]
    borders: Array  # [borders, 2]
    regions: Table[Region]
    dice: Array  # [rolls, 2], if supplied


class Games(NamedTuple):
    """The same arrays with a first axis over games. Games on one map share one row of its four tables."""

    state: Array
    factions: Array
    provinces: Array
    holdings: Array
    orders: Array
    trail: Array
    sites: Array
    links: Array
    borders: Array
    regions: Array
    dice: Array


@small_kernel
def game_at(games: Games, index: int) -> Game:
    row = shared_row(games.sites, index)
    return Game(
        games.state[index],
        games.factions[index],
        games.provinces[index],
        games.holdings[index],
        games.orders[index],
        games.trail[index],
        games.sites[row],
        games.links[row],
        games.borders[row],
        games.regions[row],
        games.dice,
    )

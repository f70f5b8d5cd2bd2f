"""Who plays whom on which maps.

A *table* is a choice of agents. A *rotation* is one map played by a table once in each turn of its seats.
All that decides a game follows from the seed, the names at the table and the count of its rotations, so it
is the same whoever else takes part and whenever they joined.
"""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from ...engine.inputs import InputError
from ...engine.records import Array
from ...engine.rng import mix
from .config import MAX_GAMES, TournamentConfig

Table = tuple[str, ...]  # a name for each seat, sorted

MAX_TABLES = 100_000
# A map's number is a table's key, then its count. Spreadsheets keep all 15 digits of it.
_KEYS, _COUNTS = 1 << 28, 1 << MAX_GAMES.bit_length()


class Rotation(NamedTuple):
    table: Table
    number: int  # of the map, as `Batch.reset` takes it


def stable_key(*parts: object) -> int:
    """The same on every machine and run, unlike `hash`."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8]) % _KEYS


def tables_of(config: TournamentConfig, seats: int) -> list[Table]:
    names, challengers = sorted(entry.name for entry in config.agents), set(config.gauntlet)
    tables: Iterable[Sequence[str]]
    if config.tables == "pairs":
        tables = ([one, *[other] * (seats - 1)] for one, other in permutations(names, 2))
    else:
        copies, spare = divmod(seats, len(names))
        if (count := math.comb(len(names), spare)) > MAX_TABLES:
            raise InputError(
                f"{len(names)} agents make {count:,} mixed tables of {seats}; the limit is {MAX_TABLES:,}. "
                "Name fewer agents, or set tables to pairs"
            )
        tables = ([*names * copies, *extra] for extra in combinations(names, spare))
    return sorted({tuple(sorted(table)) for table in tables if not challengers or challengers & set(table)})


def missing_rotations(
    config: TournamentConfig, seats: int, played: Mapping[Table, set[int]]
) -> list[Rotation]:
    """What is still to play in one scenario. The tables take turns, so that all of them advance together.

    That goes on until the games asked for are dealt, everyone has played, and no table is behind another.
    """
    tables = tables_of(config, seats)
    keys = {table: stable_key(config.seed, table) for table in tables}
    tables.sort(key=keys.__getitem__)
    first_turns = {name: turn for turn, table in reversed(list(enumerate(tables))) for name in table}
    played_turns = (
        max(played[table]) % _COUNTS * len(tables) + turn
        for turn, table in enumerate(tables)
        if table in played
    )
    wanted = -(-config.games // (seats * len(config.scenarios)))
    turns = max(wanted - 1, *first_turns.values(), *played_turns) + 1
    if turns * seats > MAX_GAMES + seats:
        raise InputError(
            f"to play all its tables alike takes {turns * seats:,} games; the limit is {MAX_GAMES:,}"
        )

    def dealt() -> Iterator[Rotation]:
        for turn in range(turns):
            count, index = divmod(turn, len(tables))
            yield Rotation(tables[index], keys[tables[index]] * _COUNTS + count)

    return [rotation for rotation in dealt() if rotation.number not in played.get(rotation.table, ())]


def seatings(numbers: Array, seats: int) -> Array:
    """[rotations, games, seats]: the member of the table in each seat.

    Each map has its own order around the table, or an agent would always have the same neighbours.
    """
    orders = np.argsort(mix(numbers.astype(np.uint64)[:, None], np.arange(seats)), axis=1)
    return orders[:, (np.arange(seats)[:, None] + np.arange(seats)) % seats]

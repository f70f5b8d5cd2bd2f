"""A tournament's games, as arrays."""

from typing import NamedTuple

from ...engine.records import Array


class ScenarioGames(NamedTuple):
    name: str
    seat_names: tuple[str, ...]
    maps: Array  # [games]: the game's number, which with the seed decides its map and dice
    places: Array  # [games, seats]: an index into the agents
    ranks: Array  # [games, seats]
    faults: Array  # [games, seats]
    turns: Array  # [games]


class Results(NamedTuple):
    """In an order that does not depend on when the games were played."""

    seed: int
    agents: list[str]  # sorted
    scenarios: list[ScenarioGames]
    first_faults: dict[str, str]  # by agent

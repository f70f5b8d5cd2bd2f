"""From a checked position to records."""

from collections.abc import Sequence

import numpy as np

from ..records import zeros
from .constants import NOBODY
from .position import Position
from .state import Faction, Games, Holding, Link, Order, Province, Region, Site, Stage, State
from .turn import set_up

FIRST_GAME = np.arange(1)


def allocate(position: Position, games: int, maps: int, orders: int) -> Games:
    """Empty arrays for games of this position's size, with room for so many orders at a step."""
    provinces, borders, regions = len(position.provinces), len(position.border_ends), len(position.regions)
    return Games(
        state=zeros(State, games),
        factions=zeros(Faction, games, len(position.factions)),
        provinces=zeros(Province, games, provinces),
        holdings=zeros(Holding, games, regions),
        orders=zeros(Order, games, orders),
        trail=np.zeros((games, provinces), np.int16),
        sites=zeros(Site, maps, provinces),
        links=zeros(Link, maps, 2 * borders),
        borders=np.zeros((maps, borders, 2), np.int16),
        regions=zeros(Region, maps, regions),
        dice=np.zeros((0, 2), np.int8),
    )


def load_position(position: Position, orders: int = 0) -> Games:
    """A batch of one game."""
    games = allocate(position, games=1, maps=1, orders=orders)
    for setting in ("round", "round_limit", "provinces_per_point", "fog"):
        games.state[setting] = getattr(position, setting)
    games.state["seat"] = position.faction_names.index(position.turn)
    games.state["factions_out"] = sum(faction.out is not None for faction in position.factions)
    regions = [(len(region.provinces), region.bonus) for region in position.regions]
    write_map(games, 0, regions, position.border_ends)
    for faction, entry in zip(games.factions[0], position.factions, strict=True):
        faction["capital"] = position.province_names.index(entry.capital)
        faction["turns_left"], faction["out"] = entry.turns_left or 0, entry.out or 0
        faction["rank"] = len(position.factions) + 1 - entry.out if entry.out else 0
    entries, seats = position.provinces.values(), position.faction_names.names
    games.provinces["owner"] = [seats.index(entry.owner) if entry.owner else NOBODY for entry in entries]
    games.provinces["divisions"] = [entry.divisions for entry in entries]
    if position.under_way:
        games.state["stage"] = Stage[position.under_way.stage.upper()]
    set_up(FIRST_GAME, games)
    if position.under_way:
        games.state["points"] = position.under_way.points
    return games


def write_map(
    games: Games, row: int, regions: Sequence[tuple[int, int]], borders: Sequence[tuple[int, int]]
) -> None:
    """A region is its size and its bonus."""
    sizes, bonuses = np.array(regions).T
    written = games.regions[row]
    written["first"], written["size"], written["bonus"] = np.cumsum(sizes) - sizes, sizes, bonuses
    games.borders[row] = borders

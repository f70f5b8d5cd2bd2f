"""Scenarios of every kind that a game master might set, for training a policy that plays them all."""

import networkx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..chance import happens, pick, spread_out, whole
from ..inputs import Json
from ..records import Array
from .constants import MAX_FACTIONS
from .generator import SMALLEST_HOME, SMALLEST_PLANET
from .geography import Geography, draw_planets, draw_world
from .scenario import PLACE_NAMES

SEATS = range(2, MAX_FACTIONS + 1)

_FACTIONS = ("Sarkanos", "Vankriegor", "Cohaji", "Voxen", "Arikotnia", "Earth Alliance")
_MOST_PROVINCES = 130
_CAPITALS_APART = 4  # borders, at least
_SPACING = 100  # between provinces, in the drawing


def draw_scenario(random: np.random.Generator, seats: int) -> Json:
    """The content of a scenario file."""
    least, most = pick(random, {(7, 11): 3, (12, 22): 9, (23, 40): 4, (41, 65): 4})
    share = min(whole(random, least, most), _MOST_PROVINCES // seats)  # provinces for each seat
    settings = {
        "game": "jaehadar",
        "round_limit": whole(random, *pick(random, {(5, 11): 0.6, (12, 39): 2, (40, 60): 7, (61, 80): 1})),
        "provinces_per_point": pick(random, {1: 0.4, 2: 1, 3: 7, 4: 1.5, 5: 0.5}),
        "neutral_divisions": pick(random, {0: 1, 1: 9, 2: 6, 3: 2, 4: 1}),
        "fog": happens(random, 0.3),
    }
    if happens(random, 1 / 3):
        return settings | {"factions": list(_FACTIONS[:seats]), "generator": _generator(random, share)}
    return settings | _irregular_map(random, seats, share)


def _generator(random: np.random.Generator, share: int) -> Json:
    planets = max(round(share / random.uniform(4.5, 9)), 2)
    on_planets = share - max(planets - 1, 2)  # the hub has the rest
    return {
        "planets": planets,
        "provinces": max(on_planets, SMALLEST_HOME + SMALLEST_PLANET * (planets - 1)),
        "handicap": pick(random, {0: 4, 1: 4, 2: 2}),
    }


def _irregular_map(random: np.random.Generator, seats: int, share: int) -> Json:
    provinces = seats * share
    draw = draw_world if happens(random, 0.55) else draw_planets
    while True:
        geography = draw(random, provinces)
        hops = shortest_path(networkx.to_numpy_array(geography.borders, range(provinces)), unweighted=True)
        capitals = spread_out(random, hops, seats)
        if hops[np.ix_(capitals, capitals)][np.triu_indices(seats, 1)].min() >= _CAPITALS_APART:
            break
    names = PLACE_NAMES[:provinces]
    homeland = min(pick(random, {1: 2, 2: 1, 3: 2, 4: 5, 5: 1}), share // 2)
    holdings = _homelands(random, hops, capitals, homeland)
    fill = _deal_out if happens(random, 0.12) else _strongholds
    divisions = fill(random, hops, holdings)
    return {
        "factions": _factions(random, [[names[province] for province in held] for held in holdings], share),
        "regions": _regions(random, geography),
        "borders": {
            name: [names[other] for other in sorted(geography.borders[province]) if other > province]
            for province, name in enumerate(names)
        },
        "divisions": {names[province]: count for province, count in divisions.items()},
        "coordinates": {
            name: [round(place.real), round(place.imag)]
            for name, place in zip(names, (geography.places * _SPACING).tolist(), strict=True)
        },
    }


def _homelands(random: np.random.Generator, hops: Array, capitals: list[int], size: int) -> list[list[int]]:
    """Each faction's provinces, the capital first. They take turns to add one near it."""
    holdings, free = [[capital] for capital in capitals], np.ones(len(hops), bool)
    free[capitals] = False
    for held in holdings * (size - 1):
        remoteness = hops[held[0]] - 0.3 * hops[capitals].mean(axis=0) + 0.5 * random.random(len(hops))
        held.append(int(np.where(free, remoteness, np.inf).argmin()))
        free[held[-1]] = False
    return holdings


def _unowned(hops: Array, holdings: list[list[int]]) -> list[int]:
    return sorted(set(range(len(hops))).difference(*holdings))


def _deal_out(random: np.random.Generator, hops: Array, holdings: list[list[int]]) -> dict[int, int]:
    """Add the rest of the map to the holdings, as Risk does, and return the divisions there."""
    # Capitals' neighbours are dealt to their own side, or the first turn could take one.
    free, most, divisions = random.permutation(_unowned(hops, holdings)).tolist(), whole(random, 1, 4), {}
    while free:
        count = whole(random, 1, most)
        for held in holdings[::-1][: len(free)]:
            held.append(min(free, key=lambda province: hops[held[0], province] > 1))
            free.remove(held[-1])
            divisions[held[-1]] = count
    return divisions


def _strongholds(random: np.random.Generator, hops: Array, holdings: list[list[int]]) -> dict[int, int]:
    """Sometimes a few strong neutrals, none of them next to a faction."""
    remote = np.flatnonzero(hops[np.concatenate(holdings)].min(axis=0) > 1)
    count = whole(random, 1, len(hops) // 8) if happens(random, 0.3) else 0
    return {province: whole(random, 4, 15) for province in random.permutation(remote)[:count].tolist()}


def _factions(random: np.random.Generator, holdings: list[list[str]], share: int) -> list[Json]:
    spare = whole(random, *pick(random, {(0, 3): 2, (4, 4): 4, (5, 10): 3, (11, 20): 1}))
    spare = min(spare, share // 2)  # on a small map, a large army would march straight to a capital
    for_last_seat = pick(random, {0: 4, 1: 2, 2: 3, 4: 1})  # to offset moving first
    return [
        {
            "name": _FACTIONS[seat],
            "capital": held[0],
            "provinces": held[1:],
            "divisions": len(held) + spare + round(for_last_seat * seat / (len(holdings) - 1)),
        }
        for seat, held in enumerate(holdings)
    ]


def _regions(random: np.random.Generator, geography: Geography) -> list[Json]:
    # Risk pays about half a point for a province, and the standard map nearly one.
    rate, whim = random.triangular(0.2, 0.75, 1.4), pick(random, {0.0: 3, 0.2: 4, 0.5: 3})
    rate *= pick(random, {1: 9, 2.5: 1})
    names, regions = reversed(PLACE_NAMES), []
    for planet in geography.planets:
        # A whole world is drawn best with no disc, as each region's name then stands beside it.
        on_planet = {"planet": next(names)} if len(geography.planets) > 1 else {}
        regions += [
            {
                "name": next(names),
                **on_planet,
                "bonus": max(round(rate * len(region) * np.exp(whim * random.uniform(-1.5, 1.5))), 1),
                "provinces": [PLACE_NAMES[province] for province in region],
            }
            for region in planet
        ]
    return regions

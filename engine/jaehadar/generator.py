"""Random maps: a ring of planets around a hub. Every faction's slice of it is the same."""

import cmath
import math
from itertools import accumulate
from random import Random
from typing import NamedTuple

from .constants import STARTING_PROVINCES

SMALLEST_HOME, SMALLEST_PLANET = STARTING_PROVINCES + 1, 3
_SPACING = 70  # between provinces, in the drawing


class Recipe(NamedTuple):
    """The counts are for each faction. All maps of a recipe have as many provinces, regions and borders."""

    factions: int
    planets: int
    provinces: int  # on those planets
    handicap: int  # for moving first: more divisions in each neutral province of the home planet

    @property
    def hub_provinces(self) -> int:
        return max(self.planets - 1, 2)


class Chart(NamedTuple):
    """Provinces are numbered in the map's order: slice by slice, planet by planet, and the hub last."""

    regions: list[tuple[int, int]]  # size and bonus
    borders: list[tuple[int, int]]  # in order, as a scenario's opening has them
    places: list[complex]
    homes: list[list[int]]  # each faction's provinces, the capital first
    handicaps: dict[int, int]  # by province; they fall evenly from the first seat's to none for the last


def draw_chart(recipe: Recipe, key: int) -> Chart:
    random = Random(key)
    sizes = [SMALLEST_HOME] + [SMALLEST_PLANET] * (recipe.planets - 1)
    for _ in range(recipe.provinces - sum(sizes)):
        sizes[random.randrange(recipe.planets)] += 1
    firsts = [0, *accumulate(sizes)]
    planets = [range(first, first + size) for first, size in zip(firsts, sizes, strict=False)]
    places = _place_provinces(recipe, sizes, random)
    borders = [border for planet in planets for border in _divide_planet(planet, random)]
    borders += _lay_lanes(recipe, planets, places, random)
    capital = random.randrange(sizes[0])
    home = [(capital + step) % sizes[0] for step in (0, 1, -1, 2)]
    seats, hub = range(recipe.factions), recipe.factions * recipe.hub_provinces
    ends = (
        (_turned(recipe, one, seat), _turned(recipe, other, seat)) for seat in seats for one, other in borders
    )
    return Chart(
        regions=[(size, size - 1) for size in [*sizes * recipe.factions, hub]],
        borders=sorted((one, other) if one < other else (other, one) for one, other in ends),
        places=places,
        homes=[[_turned(recipe, province, seat) for province in home] for seat in seats],
        handicaps={
            _turned(recipe, province, seat): round(recipe.handicap * (1 - seat / seats[-1]))
            for seat in seats
            for province in planets[0]
            if province not in home
        },
    )


def _turned(recipe: Recipe, province: int, slices: int) -> int:
    """The same province, so many slices on."""
    ring = recipe.factions * recipe.provinces
    if province < ring:
        return (province + slices * recipe.provinces) % ring
    return ring + (province - ring + slices * recipe.hub_provinces) % (recipe.factions * recipe.hub_provinces)


def _circle(count: int, spacing: float, phase: float = 0.0) -> list[complex]:
    radius = spacing / 2 / math.sin(math.pi / count)
    return [cmath.rect(radius, math.tau * (step + phase) / count) for step in range(count)]


def _place_provinces(recipe: Recipe, sizes: list[int], random: Random) -> list[complex]:
    surfaces = [_circle(size, _SPACING, random.random()) for size in sizes]
    hub = _circle(recipe.factions * recipe.hub_provinces, _SPACING, 0.5)
    widest = max(abs(surface[0]) for surface in surfaces)
    orbit = _circle(recipe.factions * recipe.planets, 2 * (widest + _SPACING))
    stretch = max((abs(hub[0]) + widest + 2 * _SPACING) / abs(orbit[0]), 1)
    first = [
        centre * stretch + place
        for centre, surface in zip(orbit, surfaces, strict=False)
        for place in surface
    ]
    turns = [cmath.rect(1, math.tau * seat / recipe.factions) for seat in range(recipe.factions)]
    return [place * turn for turn in turns for place in first] + hub


def _divide_planet(planet: range, random: Random) -> list[tuple[int, int]]:
    """A ring of provinces, cut into triangles by a random zigzag."""
    borders = [(planet[step - 1], planet[step]) for step in range(len(planet))]
    left, right = 1, -1
    for _ in range(len(planet) - SMALLEST_PLANET):
        borders.append((planet[left], planet[right]))
        left, right = (left + 1, right) if random.random() < 0.5 else (left, right - 1)
    return borders


def _lay_lanes(
    recipe: Recipe, planets: list[range], places: list[complex], random: Random
) -> list[tuple[int, int]]:
    """One slice's lanes: on round the ring, one of them doubled, and from all but the home to the hub."""

    def facing(planet: range, place: complex) -> list[int]:
        return sorted(planet, key=lambda province: abs(places[province] - place))[:2]

    lanes, doubled = [], random.randrange(len(planets))
    onward = [*planets[1:], range(recipe.provinces, recipe.provinces + len(planets[0]))]
    for number, (planet, following) in enumerate(zip(planets, onward, strict=True)):
        middle = sum(places[province] for province in (*planet, *following)) / (len(planet) + len(following))
        sides = (
            sorted(facing(side, middle), key=lambda end: abs(places[end])) for side in (planet, following)
        )
        pair = list(zip(*sides, strict=True))
        lanes += pair if number == doubled else [random.choice(pair)]
    hub = recipe.factions * recipe.provinces
    lanes += [(random.choice(facing(planet, 0)), hub + number) for number, planet in enumerate(planets[1:])]
    hub_size = recipe.factions * recipe.hub_provinces
    return lanes + [(hub + step, hub + (step + 1) % hub_size) for step in range(recipe.hub_provinces)]

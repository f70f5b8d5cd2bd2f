"""Irregular maps like those that people draw: one world of many regions, or planets joined by lanes."""

import math
from typing import NamedTuple

import networkx
import numpy as np
from scipy.spatial import Delaunay

from ..chance import happens, pick, whole
from ..records import Array

SMALLEST_REGION, LARGEST_REGION = 3, 12
_CANDIDATES = 10  # drawn for each point, of which the loneliest is taken
_BLUNTEST = 1.35  # a side's square over the sum of the other two's, at an angle of about 110 degrees


class Geography(NamedTuple):
    """Provinces are numbered from 0."""

    borders: networkx.Graph
    places: Array  # complex; neighbours are about 1 apart
    planets: list[list[list[int]]]  # each one's regions, and their provinces


class _Style(NamedTuple):
    region_size: float  # the usual one
    inner: float  # the chance that a border within a region is kept, if the map can do without it
    outer: float  # the same between regions


def draw_world(random: np.random.Generator, provinces: int) -> Geography:
    style = _Style(_region_size(random, provinces), random.uniform(0.45, 1), random.uniform(0.15, 0.75))
    world = _surface(random, _scatter(random, provinces, random.uniform(1, 2)), style)
    # Long lanes, like the one across the edge of a Risk board.
    for _ in range(pick(random, {0: 3, 1: 3, 2: 2, 3: 1})):
        start = whole(random, 0, provinces - 1)
        distant = np.argsort(abs(world.places - world.places[start]))[-provinces // 3 :]
        world.borders.add_edge(start, int(random.choice(distant)))
    return world


def draw_planets(random: np.random.Generator, provinces: int) -> Geography:
    style = _Style(_region_size(random, provinces), random.uniform(0.55, 1), random.uniform(0.4, 1))
    surfaces = [
        _surface(random, _scatter(random, size, 1), style) for size in _planet_sizes(random, provinces, style)
    ]
    centres = _orbits(random, np.array([abs(surface.places).max() for surface in surfaces]))
    firsts = np.cumsum([0, *(len(surface.places) for surface in surfaces)]).tolist()
    borders, planets = networkx.Graph(), []
    for surface, first in zip(surfaces, firsts, strict=False):
        borders.add_edges_from((first + one, first + other) for one, other in surface.borders.edges)
        planets.append([[first + province for province in region] for region in surface.planets[0]])
    places = np.concatenate(
        [surface.places + centre for surface, centre in zip(surfaces, centres, strict=True)]
    )

    def port(planet: int, towards: int) -> int:
        nearest = np.argsort(abs(places[firsts[planet] : firsts[planet + 1]] - centres[towards]))
        return firsts[planet] + int(nearest[pick(random, {0: 5, 1: 3, 2: 1})])

    links = _thinned(random, _neighbours(centres), [0] * len(centres), random.uniform(0.5, 1), 0)
    doubled = random.uniform(0, 0.6)
    for one, other in links.edges:
        for _ in range(1 + happens(random, doubled)):
            borders.add_edge(port(one, other), port(other, one))
    if happens(random, 0.4):
        one, other = random.choice(len(centres), 2, replace=False).tolist()
        borders.add_edge(port(one, other), port(other, one))
    return Geography(borders, places, planets)


def _region_size(random: np.random.Generator, provinces: int) -> float:
    return min(random.uniform(4.5, 8.5), provinces / 3.5)


def _draw_size(random: np.random.Generator, usual: float) -> int:
    return min(max(round(usual * random.lognormal(0, 0.3)), SMALLEST_REGION), LARGEST_REGION)


def _planet_sizes(random: np.random.Generator, provinces: int, style: _Style) -> list[int]:
    sizes, left = [], provinces
    while left >= SMALLEST_REGION:
        regions = pick(random, {1: 6, 2: 3, 3: 1})
        size = sum(_draw_size(random, style.region_size) for _ in range(regions))
        sizes.append(min(size, left, provinces // 3))
        left -= sizes[-1]
    sizes[-1] += left
    return sizes


def _orbits(random: np.random.Generator, radii: Array) -> Array:
    """Centres for planets, each in turn as near the middle as there is room."""
    centres, order = np.zeros(len(radii), complex), random.permutation(len(radii))
    for count, planet in enumerate(order[1:], 1):
        placed = order[:count]
        clearances = radii[placed] + radii[planet] + 1.8
        sites = (centres[placed] + clearances * np.exp(1j * math.tau * random.random((24, count)))).ravel()
        sites = sites[(abs(sites[:, None] - centres[placed]) > clearances - 0.01).all(axis=1)]
        # Beyond them all there is always room.
        sites = np.append(sites, (np.real(centres[placed]) + clearances).max())
        centres[planet] = sites[abs(sites).argmin()]
    return centres


def _scatter(random: np.random.Generator, count: int, elongation: float) -> Array:
    """Points in an ellipse about 0, irregular but never crowded."""
    shape = (count, _CANDIDATES)
    disc = np.sqrt(random.random(shape) * count / math.pi) * np.exp(1j * math.tau * random.random(shape))
    candidates = np.real(disc) * elongation**0.5 + 1j * np.imag(disc) / elongation**0.5
    points = candidates[:, 0].copy()
    for index in range(1, count):
        room = abs(candidates[index, :, None] - points[:index]).min(axis=1)
        points[index] = candidates[index, room.argmax()]
    return points


def _neighbours(points: Array) -> networkx.Graph:
    """The Delaunay graph, less the long sides of slivers. It is connected, and no two borders cross."""
    triangles = Delaunay(np.column_stack([np.real(points), np.imag(points)])).simplices
    sides = np.sort(np.concatenate([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]))
    ones, others = np.unique(sides, axis=0).T
    squares = abs(points[:, None] - points) ** 2
    kept = squares[ones, others] < _BLUNTEST * (squares[ones] + squares[others]).min(axis=1)
    return networkx.Graph(list(zip(ones[kept].tolist(), others[kept].tolist(), strict=True)))


def _surface(random: np.random.Generator, places: Array, style: _Style) -> Geography:
    neighbours, usual = _neighbours(places), style.region_size
    while max(map(len, regions := _regions(random, neighbours, places, usual))) > LARGEST_REGION:
        usual *= 0.9
    region_of = [0] * len(places)
    for number, region in enumerate(regions):
        for province in region:
            region_of[province] = number
    return Geography(_thinned(random, neighbours, region_of, style.inner, style.outer), places, [regions])


def _regions(
    random: np.random.Generator, neighbours: networkx.Graph, places: Array, usual: float
) -> list[list[int]]:
    """Peel regions off from the outside in. A scrap that is too small joins its smallest neighbour."""
    free, regions, points = set(range(len(places))), list[list[int]](), places.tolist()
    while free:
        seed = max(free, key=lambda province: abs(points[province]))
        region, size = [seed], _draw_size(random, usual)
        free.remove(seed)
        while len(region) < size and (rim := networkx.node_boundary(neighbours, region, free)):
            region.append(min(rim, key=lambda province: abs(points[province] - points[seed])))
            free.remove(region[-1])
        if len(region) >= SMALLEST_REGION:
            regions.append(region)
        else:
            rim = networkx.node_boundary(neighbours, region)
            min((other for other in regions if rim.intersection(other)), key=len).extend(region)
    return regions


def _thinned(
    random: np.random.Generator, graph: networkx.Graph, region_of: list[int], inner: float, outer: float
) -> networkx.Graph:
    """Drop borders, which makes chokepoints and dead ends. Each region, and the whole, stays in one piece."""
    borders = random.permutation(list(graph.edges)).tolist()
    pieces, kept = networkx.utils.UnionFind(), networkx.Graph()
    for one, other in sorted(borders, key=lambda ends: region_of[ends[0]] != region_of[ends[1]]):
        chance = inner if region_of[one] == region_of[other] else outer
        if pieces[one] != pieces[other] or happens(random, chance):
            pieces.union(one, other)
            kept.add_edge(one, other)
    return kept

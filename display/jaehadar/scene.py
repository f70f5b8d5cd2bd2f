"""The Jae'Hadar map as shapes, for the picture and the viewer alike."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from statistics import fmean

from ...engine.inputs import Json
from ..frame import KeyEntry
from ..shapes import Circle, Glow, Line, Polygon, Shape, Text, arrow, badge, burst, shifted, starfield
from ..style import ALARM, BACKGROUND, INK, MUTED, NEUTRAL, PANEL, SEAT_COLOURS, Point, faded, font, shorten
from .chart import Chart, describe_clock, divisions_label
from .layout import SPACING

_MARGIN = 1.25 * SPACING
_COAST = 0.52 * SPACING  # from a planet's outermost province to its edge
_SHORE = 0.35 * SPACING  # from a province to the edge of its region
_PIECE = 15
_LANE = "#8fb4ff"
_WORLDS = ("#3d5a99", "#80573d", "#2f7070", "#6b4a8a", "#66703a", "#87434f")
_DASH = 8


def size(chart: Chart) -> Point:
    right, bottom = (max(axis) for axis in zip(*chart.places.values(), strict=True))
    return right + 2 * _MARGIN, bottom + 2 * _MARGIN


def centre(chart: Chart, province: str) -> Point:
    return shifted(chart.places[province], _MARGIN, _MARGIN + 8)


def backdrop(chart: Chart) -> Iterator[Shape]:
    """What never changes in a game."""
    yield from starfield(size(chart))
    for planet, (middle, radius) in enumerate(_discs(chart)):
        yield Glow(middle, 1.6 * radius, _colour(planet))
        yield Circle(middle, radius, PANEL)
        yield Circle(middle, radius, faded(_colour(planet), 0.3), _colour(planet), 2)
    inland = defaultdict[str, list[tuple[str, str]]](list)
    for one, other in chart.position["borders"]:
        if chart.region_of[one] is chart.region_of[other]:
            inland[chart.region_of[one]["name"]].append((one, other))
    for planet, regions in enumerate(chart.planets.values()):
        for number, region in enumerate(regions):
            yield from _land(chart, region, inland[region["name"]], _colour(planet, number))
    for one, other in chart.position["borders"]:
        ends = centre(chart, one), centre(chart, other)
        yield from _lane(*ends) if chart.is_lane(one, other) else [Line(ends, faded(INK, 0.45), 1.5)]


def _discs(chart: Chart) -> list[tuple[Point, float]]:
    """Each planet's middle and radius; none at all if the map is so drawn that two would overlap."""
    discs = []
    for regions in chart.planets.values():
        points = [centre(chart, name) for region in regions for name in region["provinces"]]
        x, y = map(fmean, zip(*points, strict=True))
        discs.append(((x, y), max(math.dist((x, y), point) for point in points) + _COAST))
    overlap = any(math.dist(one[0], other[0]) < one[1] + other[1] for one, other in combinations(discs, 2))
    return [] if overlap else discs


def _colour(planet: int, region: int = 0) -> str:
    return _WORLDS[(planet + region) % len(_WORLDS)]


def _land(chart: Chart, region: Json, borders: list[tuple[str, str]], colour: str) -> Iterator[Shape]:
    import networkx  # slow to import, and only a drawing needs it

    inland = networkx.Graph(iter(borders))
    for ring in networkx.cycle_basis(inland):
        yield Polygon(tuple(centre(chart, name) for name in ring), colour)
    for one, other in inland.edges:
        yield Line((centre(chart, one), centre(chart, other)), colour, 2 * _SHORE)
    for name in region["provinces"]:
        yield Circle(centre(chart, name), _SHORE, colour)


def _lane(start: Point, end: Point) -> Iterator[Shape]:
    steps = 2 * max(int(math.dist(start, end) / _DASH / 2), 1) + 1
    across, down = (end[0] - start[0]) / steps, (end[1] - start[1]) / steps
    points = [shifted(start, across * step, down * step) for step in range(steps + 1)]
    return (Line(dash, _LANE, 2) for dash in list(pairwise(points))[::2])


def pieces(chart: Chart) -> Iterator[Shape]:
    yield from _region_names(chart)
    for name, province in chart.provinces.items():
        at, label = centre(chart, name), divisions_label(province)
        tip = (
            f"{name} ({chart.region_of[name]['name']}): {province['owner'] or 'no owner'}, divisions {label}"
        )
        if name in chart.capitals:
            yield from _capital(chart, at, chart.capitals[name])
        if province["owner"]:
            yield from badge(chart.seats[province["owner"]], at, _PIECE, label, tip)
        else:
            yield Circle(at, 0.75 * _PIECE, PANEL, NEUTRAL, 1.5, tip)
            yield Text(at, label, min(13, 36 / len(label)), MUTED)
        below = 2.35 * _PIECE if name in chart.capitals else 1.8 * _PIECE
        yield Text(shifted(at, 0, below), shorten(name, 14), 13, INK, halo=True)


def _region_names(chart: Chart) -> Iterator[Shape]:
    """In the colour of whoever holds the region whole, and with a swatch where a planet has several."""
    discs = _discs(chart)
    for planet, regions in enumerate(chart.planets.values()):
        for number, region in enumerate(regions):
            if discs:
                middle, radius = discs[planet]
                at = shifted(middle, 0, 6 - radius - 20 * (len(regions) - number))
            else:
                top = min(region["provinces"], key=lambda name: chart.places[name][1])
                at = shifted(centre(chart, top), 0, -_COAST)
            holder, words = chart.holder(region), f"{shorten(region['name'], 30)} +{region['bonus']}"
            yield Text(at, words, 17, SEAT_COLOURS[chart.seats[holder]] if holder else MUTED, halo=True)
            if len(regions) > 1:
                yield Circle(
                    shifted(at, -font(17).getlength(words) / 2 - 14, 0), 6, _colour(planet, number), MUTED
                )


def _capital(chart: Chart, at: Point, faction: Json) -> Iterator[Shape]:
    """A ring in its own faction's colour, whoever holds it, and the clock if that is running."""
    colour = SEAT_COLOURS[chart.seats[faction["name"]]]
    yield Circle(at, 1.7 * _PIECE, faded(BACKGROUND, 0.7), colour, 3, f"The capital of {faction['name']}")
    if faction["turns_left"]:
        clock = shifted(at, 1.6 * _PIECE, -1.6 * _PIECE)
        yield Circle(clock, 11, ALARM, BACKGROUND, 1.5, f"{faction['name']} has {describe_clock(faction)}")
        yield Text(clock, str(faction["turns_left"]), 14, BACKGROUND, bold=True)


def orders(chart: Chart, seat: int, log: list[Json]) -> Iterator[Shape]:
    """What one turn did, to be drawn under the pieces."""
    for order in log:
        if order["divisions"]:
            end = centre(chart, order["to"])
            if order["order"] == "attack":
                yield from _attack(centre(chart, order["from"]), end, SEAT_COLOURS[seat], order["won"])
            elif order["order"] == "move":
                yield from _move(centre(chart, order["from"]), end, _PIECE + 4)
            else:
                yield Glow(end, 3 * _PIECE, SEAT_COLOURS[seat])


def _attack(start: Point, end: Point, colour: str, won: bool) -> list[Shape]:
    return [
        *burst(end, 1.7 * _PIECE, colour if won else ALARM),
        *arrow(start, end, colour, 1.7 * _PIECE, 0.1, 4),
    ]


def _move(start: Point, end: Point, gap: float) -> list[Shape]:
    return arrow(start, end, faded(INK, 0.8), gap, -0.15, 2)


def key() -> list[KeyEntry]:
    here, left, right, colour = (0, 0), (-17, 0), (17, 0), SEAT_COLOURS[0]
    return [
        KeyEntry(badge(0, here, 12, "5"), "divisions"),
        KeyEntry([Circle(here, 10, PANEL, NEUTRAL, 1.5), Text(here, "1", 12, MUTED)], "neutral"),
        KeyEntry([Circle(here, 14, None, colour, 3)], "capital"),
        KeyEntry([Circle(here, 11, ALARM), Text(here, "3", 14, BACKGROUND, bold=True)], "turns to retake"),
        KeyEntry([*_lane(left, right)], "space lane"),
        KeyEntry(_move(left, right, 0), "move"),
        KeyEntry(burst(here, 13, colour), "taken"),
        KeyEntry(burst(here, 13, ALARM), "attack repelled"),
    ]

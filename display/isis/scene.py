"""The Isis map as shapes, for the picture and the viewer alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from string import ascii_uppercase

from ...engine.inputs import Json
from ...engine.isis.board import column_and_row, sector_name
from ...engine.isis.constants import Terrain
from ..shapes import Circle, Glow, Polygon, Shape, Text, arrow, badge, burst, shifted, starfield
from ..style import (
    ALARM,
    BACKGROUND,
    MUTED,
    NEUTRAL,
    SEAT_COLOURS,
    Point,
    faded,
    marker,
    regular_polygon,
    shorten,
)
from . import marks
from .account import spell_name
from .chart import Chart, describe_fleet, describe_system
from .events import Events
from .marks import HAZARD, JUMP_BEND, MAGIC, SCAN, STARLIGHT

CELL = 72  # from a sector's centre to that of the one below it
_MARGIN = 32
_HEX_RADIUS = CELL / math.sqrt(3)
_OPEN = "#5b74c4"


def size(chart: Chart) -> Point:
    right, bottom = centre(chart, sector_name(chart.width - 1, chart.height - 1))
    lowest = chart.is_hex and chart.width % 2  # the last column is not one of those that sit lower
    return right + _HEX_RADIUS + _MARGIN / 2, bottom + CELL / 2 * (1 + lowest) + _MARGIN / 2


def centre(chart: Chart, sector: str) -> Point:
    return _centre(sector, chart.is_hex)


def outline(chart: Chart, sector: str) -> tuple[Point, ...]:
    return _outline(sector, chart.is_hex)


def _centre(sector: str, is_hex: bool) -> Point:
    column, row = column_and_row(sector)
    if is_hex:
        return _MARGIN + _HEX_RADIUS * (1 + 1.5 * column), _MARGIN + CELL * (0.5 + row + column % 2 / 2)
    return _MARGIN + CELL * (0.5 + column), _MARGIN + CELL * (0.5 + row)


@cache
def _outline(sector: str, is_hex: bool) -> tuple[Point, ...]:
    corners, turn = (6, 0) if is_hex else (4, 45)
    radius = (CELL / 2 - 1.5) / math.cos(math.pi / corners)
    return regular_polygon(_centre(sector, is_hex), radius, corners, turn)


@cache  # each view of each month veils most of the board
def _veil(sector: str, is_hex: bool, colour: str, opacity: float) -> Polygon:
    return Polygon(_outline(sector, is_hex), faded(colour, opacity))


def backdrop(chart: Chart) -> Iterator[Shape]:
    """What never changes in a game."""
    yield from starfield(size(chart))
    for letter in ascii_uppercase[: chart.width]:
        yield Text((centre(chart, f"{letter}1")[0], _MARGIN / 2), letter, 14, MUTED)
    for row in range(1, chart.height + 1):
        yield Text((_MARGIN / 2, centre(chart, f"A{row}")[1]), str(row), 14, MUTED)
    for sector, terrain in chart.terrain.items():
        if terrain == Terrain.OPEN:
            yield Polygon(outline(chart, sector), faded(_OPEN, 0.13), faded(_OPEN, 0.16), tip=sector)
        elif terrain == Terrain.HAZARD:
            yield from _hazard(chart, sector)
    if chart.position["well"]:
        yield from _well(chart, chart.position["well"])


def ground(chart: Chart) -> Iterator[Shape]:
    """What lies under the month's arrows: how far a seat can see, territory and pulses."""
    swept = chart.swept()
    for sector, terrain in chart.terrain.items():
        if sector in swept:
            yield _veil(sector, chart.is_hex, SCAN, 0.09)
        elif chart.hidden and sector not in chart.local_scans and terrain != Terrain.EDGE:
            yield _veil(sector, chart.is_hex, BACKGROUND, 0.5)
    for sector, system in chart.systems.items():
        if system["owner"]:
            colour = SEAT_COLOURS[chart.seats[system["owner"]]]
            yield Glow(centre(chart, sector), 1.5 * CELL, faded(colour, 0.4))
            yield Polygon(outline(chart, sector), faded(colour, 0.12), faded(colour, 0.8), 1.5)
    for sector in chart.pulses:
        yield from marks.pulse(centre(chart, sector))


def month(events: Events) -> Iterator[Shape]:
    """What happened, to go between the ground and the pieces."""
    chart = events.after
    for sector in dict.fromkeys(combat.log["sector"] for combat in events.combats):
        yield from burst(centre(chart, sector), 0.58 * CELL, ALARM)
    drawn = Counter[tuple[str, str]]()  # so that empires on one route do not hide each other
    for move in events.moves:
        route = move.origin, move.target
        bend = JUMP_BEND * (move.jump + drawn[route] / 2)
        drawn[route] += 1
        colour = SEAT_COLOURS[chart.seats[move.empire]]
        gap = 0.45 * CELL if move.target in chart.systems else 0.27 * CELL
        yield from arrow(centre(chart, move.origin), centre(chart, move.target), colour, gap, bend)


def omens(events: Events) -> Iterator[Shape]:
    """Small marks at the sides of a sector, to go over the pieces: spells cast and fleets lost."""
    spells: dict[str, list[str]] = defaultdict(list)
    for cast in events.casts:
        for sector in () if cast.cancelled else cast.sectors:
            spells[sector].append(f"{cast.empire}: {spell_name(cast.spell)}")
    for sector, names in spells.items():
        yield from marks.sparkle(
            shifted(centre(events.after, sector), -25, -8), "\n".join(dict.fromkeys(names))
        )
    wrecks = ((loss.sector, key[0]) for key, loss in events.losses.items() if loss.fate != "captured")
    beside = Counter[str]()
    for sector, empire in dict.fromkeys(wrecks):
        at = shifted(centre(events.after, sector), 26, 11 * beside[sector] - 9)
        yield from marks.wreck(at, SEAT_COLOURS[events.after.seats[empire]])
        beside[sector] += 1


def pieces(chart: Chart) -> Iterator[Shape]:
    for sector, system in chart.systems.items():
        yield from _system(chart, sector, system)
    for sector, forces in chart.forces().items():
        yield from _forces(chart, sector, forces)
    for sector, hp in chart.echoes().items():
        # A local scan is made later in the month, and says more.
        if sector not in chart.local_scans:
            at = shifted(centre(chart, sector), 0, 19 * (sector in chart.systems))
            yield from marks.echo(at, hp, f"{sector}: {hp} hostile HP on a deep scan")


def _hazard(chart: Chart, sector: str) -> Iterator[Shape]:
    middle = centre(chart, sector)
    yield Polygon(outline(chart, sector), faded(HAZARD, 0.17), faded(HAZARD, 0.25), tip=f"{sector}: hazard")
    yield Glow(middle, 0.8 * CELL, faded(HAZARD, 0.25))
    yield from marks.waves(middle)


def _well(chart: Chart, well: str) -> Iterator[Shape]:
    middle = centre(chart, well)
    for sector in sorted(chart.by_well()):
        yield Polygon(
            outline(chart, sector), faded(MAGIC, 0.06), tip=f"{sector}: the Daemon Well cancels spells"
        )
    yield Glow(middle, 1.8 * CELL, faded(MAGIC, 0.5))
    yield from marks.whirl(middle)


def _system(chart: Chart, sector: str, system: Json) -> Iterator[Shape]:
    middle, tip = centre(chart, sector), f"{sector} {describe_system(system)}"
    star = shifted(middle, 0, -5)
    radius = 4 + min(sum(system["income"]), 32) / 10
    yield Glow(star, 4.5 * radius, faded(STARLIGHT, 0.75))
    if system["owner"]:
        seat = chart.seats[system["owner"]]
        yield Polygon(marker(seat, star, 12), stroke=SEAT_COLOURS[seat], width=2.2, tip=tip)
    else:
        yield Circle(star, 12, stroke=NEUTRAL, tip=tip)
    yield Circle(star, radius, STARLIGHT, tip=tip)
    yield Text(shifted(middle, 0, -27), shorten(system["name"], 14), 12, halo=True)


def _forces(chart: Chart, sector: str, forces: dict[str, list[Json]]) -> Iterator[Shape]:
    """A badge for each empire, with its HP in all and, in its corner, the number of fleets."""
    under_star = sector in chart.systems
    columns = len(forces) if len(forces) <= 2 + under_star else 3 + under_star
    rows = math.ceil(len(forces) / columns)
    spacing = min(66 / columns, 34 if under_star else 42)
    for index, (empire, fleets) in enumerate(forces.items()):
        row, column = divmod(index, columns)
        right, down = (column - (columns - 1) / 2) * spacing, (row - (rows - 1) / 2) * spacing
        at, radius = shifted(centre(chart, sector), right, down + 17 * under_star), 0.39 * spacing
        tip = "\n".join([sector, *(describe_fleet(empire, fleet) for fleet in fleets)])
        seat = chart.seats[empire]
        yield from badge(seat, at, radius, str(sum(fleet["hp"] for fleet in fleets)), tip)
        if len(fleets) > 1:
            corner = shifted(at, radius, -0.8 * radius)
            yield Circle(corner, 0.3 * radius + 2.5, BACKGROUND, SEAT_COLOURS[seat], 1, tip)
            yield Text(corner, str(len(fleets)), 0.4 * radius + 4)

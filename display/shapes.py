"""A map as a list of shapes. `painter.py` makes a picture of them and the viewer makes SVG of them.

Colours are `#rrggbb` or `#rrggbbaa`. A `tip` is what the viewer says when the pointer is on the shape.
"""

import math
import random
from dataclasses import dataclass
from typing import Literal

from .style import BACKGROUND, INK, SEAT_COLOURS, Point, faded, marker, polar


@dataclass(frozen=True)
class Polygon:
    points: tuple[Point, ...]
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    tip: str = ""


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    tip: str = ""


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    stroke: str
    width: float = 1


@dataclass(frozen=True)
class Glow:
    """A colour that fades to nothing at its radius."""

    centre: Point
    radius: float
    fill: str


@dataclass(frozen=True)
class Text:
    at: Point
    text: str
    size: float
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    halo: bool = False  # a dark outline, to stay legible over other shapes
    bold: bool = False


Shape = Polygon | Circle | Line | Glow | Text


def shifted(point: Point, right: float, down: float) -> Point:
    return point[0] + right, point[1] + down


def badge(seat: int, centre: Point, radius: float, label: str = "", tip: str = "") -> list[Shape]:
    """A seat's shape in its colour, with a number on it."""
    corners = marker(seat, centre, radius)
    shape = Polygon(corners, SEAT_COLOURS[seat], BACKGROUND, 1.5, tip)
    size = radius * min(1.05, 2.4 / max(len(label), 1)) * (0.82 if len(corners) == 3 else 1)
    return [shape, Text(centre, label, size, BACKGROUND, bold=True)] if label else [shape]


def arrow(
    start: Point, end: Point, colour: str, gap: float, bend: float = 0, width: float = 2.5
) -> list[Shape]:
    """It stops `gap` short of the end. `bend` bows it sideways, as a share of its length."""
    across, down = end[0] - start[0], end[1] - start[1]
    length = max(math.hypot(across, down), 1)
    last = max(1 - (gap + 3 * width) / length, 0.35)
    shares = [last * step / 12 for step in (range(1, 13) if bend else (1, 12))]
    bows = (4 * bend * share * (1 - share) for share in shares)
    points = tuple(
        shifted(start, across * share + down * bow, down * share - across * bow)
        for share, bow in zip(shares, bows, strict=True)
    )
    (x, y), tip = points[-2:]
    heading = math.degrees(math.atan2(tip[1] - y, tip[0] - x))
    head = (
        polar(tip, 3 * width, heading),
        *(polar(tip, 2.1 * width, heading + turn) for turn in (110, -110)),
    )
    return [Line(points, colour, width), Polygon(head, colour)]


def burst(centre: Point, radius: float, colour: str) -> list[Shape]:
    """The mark of a fight."""
    spikes = tuple(polar(centre, radius * (0.7 if step % 2 else 1), 15 * step) for step in range(24))
    return [Glow(centre, 1.6 * radius, faded(colour, 0.7)), Polygon(spikes, faded(colour, 0.12), colour, 1.5)]


def starfield(size: Point) -> list[Shape]:
    """The same for every map of one size."""
    luck = random.Random(0).random
    return [
        Circle((luck() * size[0], luck() * size[1]), 0.5 + luck() ** 3, faded(INK, 0.1 + 0.4 * luck()))
        for _ in range(min(int(size[0] * size[1] / 3500), 500))
    ]

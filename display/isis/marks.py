"""The symbols on an Isis map, and their key."""

import math
from collections.abc import Iterator

from ..frame import KeyEntry
from ..shapes import Circle, Glow, Line, Polygon, Shape, Text, arrow, badge, burst, shifted
from ..style import ALARM, BACKGROUND, INK, Point, faded, polar, regular_polygon

MAGIC = "#b895ff"
SCAN = "#6fe3d2"
HAZARD = "#c2456b"
STARLIGHT = "#fff3d1"
JUMP_BEND = 0.17


def key() -> list[KeyEntry]:
    here, left, right = (0, 0), (-15, 0), (15, 0)
    return [
        KeyEntry(badge(0, here, 12, "25"), "Fleets' HP"),
        KeyEntry([Glow(here, 20, STARLIGHT), Circle(here, 5, STARLIGHT)], "Star system"),
        KeyEntry(list(waves(here, 0.7)), "Hazard"),
        KeyEntry(list(whirl(here, 0.33)), "Daemon Well"),
        KeyEntry(arrow(left, right, INK, 0, width=2), "Move"),
        KeyEntry(arrow(left, right, INK, 0, 1.5 * JUMP_BEND, 2), "Jump"),
        KeyEntry(burst(here, 13, ALARM), "Combat"),
        KeyEntry(list(wreck(here, INK)), "Fleet lost"),
        KeyEntry(list(pulse(here, 0.38)), "Scan pulse"),
        KeyEntry(list(echo(here, 25, "")), "Deep-scan echo"),
        KeyEntry([Polygon(regular_polygon(here, 17, 4, 45), faded(SCAN, 0.2))], "Scanned space"),
        KeyEntry(list(sparkle(here, "")), "Spell"),
    ]


def pulse(at: Point, scale: float = 1) -> Iterator[Shape]:
    for radius, opacity in ((27, 0.6), (34, 0.35), (41, 0.16)):
        yield Circle(at, scale * radius, stroke=faded(SCAN, opacity), width=1.2)


def echo(at: Point, hp: int, tip: str) -> Iterator[Shape]:
    yield Circle(at, 14, faded(BACKGROUND, 0.85), ALARM, 2, tip)
    yield Text(at, f"{hp}?", 12, INK, bold=True)


def sparkle(at: Point, tip: str) -> Iterator[Shape]:
    yield Glow(at, 17, MAGIC)
    yield Polygon(
        tuple(polar(at, 2.6 if step % 2 else 9, 45 * step) for step in range(8)), "#eadfff", tip=tip
    )


def wreck(at: Point, colour: str) -> Iterator[Shape]:
    for stroke, width in ((BACKGROUND, 5), (colour, 2.5)):
        yield from (Line((polar(at, 7, turn), polar(at, -7, turn)), stroke, width) for turn in (45, 135))


def waves(at: Point, scale: float = 1) -> Iterator[Shape]:
    for down in (-11, 0, 11):
        wave = ((across, down + 2.4 * math.sin(across / 3.8)) for across in range(-18, 19, 2))
        yield Line(tuple(shifted(at, scale * x, scale * y) for x, y in wave), faded(HAZARD, 0.55), 1.3)


def whirl(at: Point, scale: float = 1) -> Iterator[Shape]:
    for arm in range(0, 360, 72):
        spiral = tuple(polar(at, scale * (5 + 2.2 * step), arm + 13 * step) for step in range(20))
        yield Line(spiral, faded(MAGIC, 0.45), 1.3)

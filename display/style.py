"""The look that every game shares: colours, each seat's second cue, and the font."""

import math
from collections.abc import Sequence
from functools import cache
from string import ascii_uppercase

from PIL import ImageFont

Point = tuple[float, float]

BACKGROUND = "#0a0e1c"
PANEL = "#131a2e"
RULE = "#27304d"
INK = "#e9edf7"
MUTED = "#939dba"
NEUTRAL = "#76809b"  # what nobody owns
ALARM = "#ff6b5e"

# Okabe and Ito's palette, the most distinct first. On a dark ground, white stands in for their black.
SEAT_COLOURS = ("#56b4e9", "#e69f00", "#00b386", "#cc79a7", "#f0e442", "#e2601a", "#4a7bf0", "#f4f4f4")

# Corners, the first corner's angle in degrees, and a scale that makes the shapes look equally large.
_MARKERS = (
    (24, 0, 1.0),
    (4, 0, 1.25),
    (4, 45, 1.25),
    (3, -90, 1.45),
    (6, 0, 1.1),
    (3, 90, 1.45),
    (5, -90, 1.14),
    (5, 90, 1.14),
)


def faded(colour: str, opacity: float) -> str:
    return f"{colour}{round(255 * opacity):02x}"


def polar(centre: Point, radius: float, degrees: float) -> Point:
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def regular_polygon(centre: Point, radius: float, corners: int, turn: float = 0) -> tuple[Point, ...]:
    return tuple(polar(centre, radius, turn + 360 * corner / corners) for corner in range(corners))


def marker(seat: int, centre: Point, radius: float) -> tuple[Point, ...]:
    """The corners of a seat's own shape, so that colour is never the only cue."""
    corners, turn, scale = _MARKERS[seat]
    return regular_polygon(centre, radius * scale, corners, turn)


def seat_letters(names: Sequence[str]) -> list[str]:
    """A different capital for each seat, from its name where possible: the cue in plain text."""
    letters: list[str] = []
    for name in names:
        candidates = (letter for letter in name.upper() + ascii_uppercase if letter in ascii_uppercase)
        letters.append(next(letter for letter in candidates if letter not in letters))
    return letters


@cache
def font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The font inside Pillow, so that a picture is the same on every machine."""
    return ImageFont.load_default(size)


def shorten(name: str, length: int) -> str:
    return name if len(name) <= length else name[: length - 2].rstrip() + ".."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"

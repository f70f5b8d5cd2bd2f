"""Paints shapes into a picture."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from math import floor
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from .shapes import Circle, Glow, Line, Polygon, Shape, Text, shifted
from .style import BACKGROUND, Point, font

_LONGEST_SIDE = 1600
_SUPERSAMPLING = 2  # Pillow does not smooth the edges of shapes
_BLEED = 2  # pixels by which letters may pass their box
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


class Group(NamedTuple):
    """Shapes with an origin and a scale of their own."""

    shapes: Iterable[Shape]
    origin: Point = (0, 0)
    scale: float = 1


def paint(size: Point, backdrop: Group, shapes: Iterable[Shape | Group]) -> Image.Image:
    """One unit is one pixel, unless that makes the picture too large. Sides are even, as video needs."""
    image, scale = _canvas(size, backdrop._replace(shapes=tuple(backdrop.shapes)))
    painter = _Painter(image.copy(), scale)
    for shape in shapes:
        painter.add(shape)
    return painter.image.reduce(_SUPERSAMPLING)


@lru_cache(maxsize=1)  # the next picture is usually of the same game; a canvas takes up to 40 MB
def _canvas(size: Point, backdrop: Group) -> tuple[Image.Image, float]:
    shrink = min(_LONGEST_SIDE / max(size), 1)
    width, height = (2 * round(side * shrink / 2) * _SUPERSAMPLING for side in size)
    image, scale = Image.new("RGB", (width, height), BACKGROUND), shrink * _SUPERSAMPLING
    _Painter(image, scale).add(backdrop)
    return image, scale


class _Painter:
    def __init__(self, image: Image.Image, scale: float, origin: Point = (0, 0)) -> None:
        self.image, self._pen = image, ImageDraw.Draw(image, "RGBA")
        self._scale, self._origin = scale, origin

    def add(self, shape: Shape | Group) -> None:
        match shape:
            case Group(shapes, origin, scale):
                painter = _Painter(self.image, self._scale * scale, *self._scaled(origin))
                for member in shapes:
                    painter.add(member)
            case Polygon(points, fill, stroke, width):
                if fill:
                    self._pen.polygon(self._scaled(*points), fill)
                if stroke:
                    self.add(Line((*points, points[0]), stroke, width))
            case Line(points, stroke, width):
                self._pen.line(self._scaled(*points), stroke, self._pixels(width), "curve")
            case Circle((x, y), radius, fill, stroke, width):
                radius += width / 2 if stroke else 0
                box = self._scaled((x - radius, y - radius), (x + radius, y + radius))
                self._pen.ellipse(box, fill, stroke, self._pixels(width) if stroke else 0)
            case Glow((x, y), radius, fill):
                *colour, opacity = ImageColor.getcolor(fill, "RGBA")  # pyright: ignore[reportGeneralTypeIssues]
                [(left, top)] = self._scaled((x - radius, y - radius))
                corner = round(left), round(top)
                self.image.paste(tuple(colour), corner, _falloff(self._pixels(2 * radius), opacity))
            case Text():
                self._write(shape)

    def _write(self, text: Text) -> None:
        [(x, y)], size = self._scaled(text.at), self._pixels(text.size)
        halo = [(BACKGROUND, size // 6)] if text.halo else []
        for colour, stroke in (*halo, (text.fill, max(size // 32, 1) * text.bold)):
            stencil, left, top = _lettering(text.text, size, stroke, _ANCHORS[text.anchor], (x % 1, y % 1))
            self._pen.bitmap((floor(x) + left, floor(y) + top), stencil, colour)

    def _scaled(self, *points: Point) -> list[Point]:
        return [shifted(self._origin, x * self._scale, y * self._scale) for x, y in points]

    def _pixels(self, length: float) -> int:
        return max(round(length * self._scale), 1)


@lru_cache(maxsize=4096)  # most of a map's words are the same in every picture, and are slow to draw
def _lettering(text: str, size: int, stroke: int, anchor: str, start: Point) -> tuple[Image.Image, int, int]:
    """A stencil, and its corner from the pixel of the anchor. `start` is the anchor's place in that pixel."""
    # The font has no accented letters, and a bare letter reads better than an empty box.
    letters = unicodedata.normalize("NFKD", text)
    words = "".join(letter for letter in letters if not unicodedata.combining(letter))
    style: dict[str, Any] = {"anchor": anchor, "stroke_width": stroke}
    left, top, right, bottom = map(int, font(size).getbbox(words, **style))
    left, top = min(left, 0) - _BLEED, min(top, 0) - _BLEED
    stencil = Image.new("L", (right + _BLEED - left, max(bottom, 0) + _BLEED - top))
    ImageDraw.Draw(stencil).text(shifted(start, -left, -top), words, 255, font(size), **style)
    return stencil, left, top


@lru_cache(maxsize=64)
def _falloff(diameter: int, opacity: int) -> Image.Image:
    axis = np.linspace(-1, 1, diameter, dtype=np.float32)
    nearness = np.clip(1 - np.hypot(axis[:, None], axis), 0, 1)
    return Image.fromarray((opacity * nearness**2).astype(np.uint8))

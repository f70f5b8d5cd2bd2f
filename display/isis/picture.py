"""A position as a picture."""

from collections.abc import Iterator

from PIL import Image

from ...engine.inputs import Json
from ..painter import paint
from ..shapes import Polygon, Shape, Text, badge
from ..style import INK, MUTED, PANEL, Point, shorten
from . import scene
from .chart import Chart

_PANEL_WIDTH = 290
_PANEL_HEAD = 110
_ENTRY_HEIGHT = 54


def draw(position: Json, report: Json | None = None) -> Image.Image:
    """The position may be a seat's fogged one; its `report` adds what the seat's scans found."""
    chart = Chart(position, report)
    left, height = scene.size(chart)
    zoom = max(height / 850, 1)  # so that the panel stays legible when a large map is shrunk
    size = left + zoom * _PANEL_WIDTH, max(height, _PANEL_HEAD + _ENTRY_HEIGHT * len(chart.seats))
    layers = scene.backdrop(chart), scene.ground(chart), scene.pieces(chart), _panel(chart, left, size, zoom)
    return paint(size, (shape for layer in layers for shape in layer))


def _panel(chart: Chart, left: float, size: Point, zoom: float) -> Iterator[Shape]:
    def at(right: float, down: float) -> Point:
        return left + zoom * right, zoom * down

    yield Polygon(((left, 0), (size[0] + 2, 0), (size[0] + 2, size[1] + 2), (left, size[1] + 2)), PANEL)
    yield Text(at(24, 36), "ISIS SPACE", 13 * zoom, MUTED, "start")
    yield Text(at(24, 64), chart.heading(), 25 * zoom, INK, "start")
    for seat, empire in enumerate(chart.position["empires"]):
        down = _PANEL_HEAD + _ENTRY_HEIGHT * seat
        yield from badge(seat, at(37, down + 18), 11 * zoom)
        yield Text(
            at(64, down + 8), shorten(empire["name"], 20), 17 * zoom, MUTED if empire["out"] else INK, "start"
        )
        yield Text(at(64, down + 29), chart.standing(empire), 13 * zoom, MUTED, "start")

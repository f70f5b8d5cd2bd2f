"""A frame as a picture: the map, with the standings and the key beside it."""

from collections.abc import Iterator

from PIL import Image

from .frame import Frame, Stage
from .painter import Group, paint
from .shapes import Polygon, Shape, Text, badge
from .style import INK, MUTED, PANEL, shorten

_WIDTH = 300
_HEAD = 108
_SEAT_HEIGHT = 54
_KEY_HEIGHT = 38


def poster(stage: Stage, frame: Frame) -> Image.Image:
    """Its size depends on the stage alone."""
    left, height = stage.size
    zoom = max(height / 850, 1)  # so that the panel stays legible when a large map is shrunk
    key_height = _KEY_HEIGHT * ((len(stage.key) + 1) // 2)
    bottom = max(height / zoom, _HEAD + _SEAT_HEIGHT * len(stage.seats) + key_height + 30)
    groups = [
        Group([*stage.shapes, *frame.shapes], (0, (zoom * bottom - height) / 2)),
        Group(_panel(stage, frame, bottom), (left, 0), zoom),
    ]
    for index, (symbol, meaning) in enumerate(stage.key):
        row, column = divmod(index, 2)
        at = left + zoom * (37 + 130 * column), zoom * (bottom - key_height + _KEY_HEIGHT * row)
        groups.append(Group([*symbol, Text((25, 0), meaning, 14, MUTED, "start")], at, 0.85 * zoom))
    return paint((left + zoom * _WIDTH, zoom * bottom), groups)


def _panel(stage: Stage, frame: Frame, bottom: float) -> Iterator[Shape]:
    yield Polygon(((0, 0), (2 * _WIDTH, 0), (2 * _WIDTH, 2 * bottom), (0, 2 * bottom)), PANEL)
    yield Text((24, 36), stage.title.upper(), 13, MUTED, "start")
    yield Text((24, 64), shorten(frame.heading, 26), min(25, 520 / len(frame.heading[:26])), INK, "start")
    for seat, (name, standing) in enumerate(zip(stage.seats, frame.standings, strict=True)):
        top = _HEAD + _SEAT_HEIGHT * seat
        yield from badge(seat, (37, top + 18), 11)
        yield Text((64, top + 8), shorten(name, 27), 16, MUTED if standing.out else INK, "start")
        yield Text((64, top + 29), standing.summary, min(13, 480 / len(standing.summary)), MUTED, "start")

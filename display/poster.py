"""A frame as a picture: the map, with the standings and the key beside it."""

from collections.abc import Iterator

from PIL import Image

from .frame import Frame, Stage
from .painter import Group, paint
from .shapes import Polygon, Shape, Text, badge
from .style import INK, MUTED, PANEL, Point, font, shorten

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
    corner = 0, (zoom * bottom - height) / 2
    groups = [Group(frame.shapes, corner), Group(_panel(stage, frame, bottom), (left, 0), zoom)]
    for index, (symbol, meaning) in enumerate(stage.key):
        row, column = divmod(index, 2)
        at = left + zoom * (37 + 130 * column), zoom * (bottom - key_height + _KEY_HEIGHT * row)
        groups.append(Group([*symbol, Text((25, 0), meaning, 14, MUTED, "start")], at, 0.85 * zoom))
    return paint((left + zoom * _WIDTH, zoom * bottom), Group(stage.shapes, corner), groups)


def _panel(stage: Stage, frame: Frame, bottom: float) -> Iterator[Shape]:
    yield Polygon(((0, 0), (2 * _WIDTH, 0), (2 * _WIDTH, 2 * bottom), (0, 2 * bottom)), PANEL)
    yield Text((24, 36), stage.title.upper(), 13, MUTED, "start")
    yield _fitted((24, 64), frame.heading, 25, INK)
    for seat, (name, standing) in enumerate(zip(stage.seats, frame.standings, strict=True)):
        top = _HEAD + _SEAT_HEIGHT * seat
        yield from badge(seat, (37, top + 18), 11)
        yield _fitted((64, top + 8), name, 16, MUTED if standing.out else INK)
        yield _fitted((64, top + 29), standing.summary, 13, MUTED)


def _fitted(at: Point, words: str, size: float, colour: str) -> Text:
    """Smaller if it would run off the panel."""
    words = shorten(words, 45)
    room = (_WIDTH - at[0] - 16) / max(font(size).getlength(words), 1)
    return Text(at, words, size * min(room, 1), colour, "start")

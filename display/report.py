"""A tournament's standings as one HTML page, with no script and no other file. `page/` has its template."""

import base64
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ..engine.inputs import Json
from . import style
from .templates import templates_in

_THUMBNAIL = (720, 720)
_MOST_STEPS = 5


class _Axis(NamedTuple):
    """Places are percentages, so that a plot stretches with the page while its text stays legible."""

    ticks: list[float]

    def at(self, value: float) -> str:
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


def render(standings: Json, pictures: Mapping[str, Image.Image]) -> str:
    """`pictures` has one for each sample replay, by its file."""
    points = [point for agent in standings["agents"] for point in (agent["rating"], *agent["interval"])]
    pages = templates_in(Path(__file__).parent / "page")
    return pages.get_template("report.html").render(
        standings,
        style=style,
        rating_axis=_axis([*points, -1, 1]),
        share_axis=_share_axis,
        heat=_heat,
        thumbnails={file: _thumbnail(picture) for file, picture in pictures.items()},
    )


def _axis(values: list[float]) -> _Axis:
    """Round ticks around the values."""
    low, high = min(values), max(values)
    least = (high - low) / _MOST_STEPS
    unit = 10 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return _Axis([step * tick for tick in range(math.floor(low / step), math.ceil(high / step) + 1)])


def _share_axis(shares: Iterable[Json]) -> _Axis:
    return _axis([0, 0.5, *(share["interval"][1] for share in shares)])


def _heat(share: float) -> str:
    ahead, behind = style.SEAT_COLOURS[:2]
    return style.faded(ahead if share > 0.5 else behind, 0.62 * abs(2 * share - 1) ** 0.7)


def _thumbnail(picture: Image.Image) -> str:
    (small := picture.convert("RGB")).thumbnail(_THUMBNAIL)
    small.save(data := io.BytesIO(), "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(data.getvalue()).decode()

"""A recorded game as one HTML file that needs no network. `page/` has its template, script and style."""

import base64
import gzip
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..engine.inputs import Json
from . import style
from .frame import frames_of
from .shapes import Shape, badge
from .templates import templates_in

_PAGE = Path(__file__).parent / "page"
_ATTACHMENT = re.compile(rb'<script id="replay" type="application/octet-stream">([A-Za-z0-9+/=]*)</script>')


def render(replay: Json, attachment: bytes) -> str:
    """The page for a replay's content. It carries `attachment`, which `attachment_of` gives back."""
    game, turns = frames_of(replay["game"]), replay["turns"]
    positions = [*(turn["position"] for turn in turns), replay["position"]]
    stage, table = game.stage(positions[0]), _ShapeTable()
    views = [
        [game.frame(turn, after, seat) for turn, after in zip([None, *turns], positions, strict=True)]
        for seat in [None, *(stage.seats if stage.has_fog else [])]
    ]
    show = {
        "size": stage.size,
        "backdrop": table.numbers(stage.shapes),
        "symbols": [table.numbers(entry.symbol) for entry in stage.key],
        "badges": [table.numbers(badge(seat, (0, 0), 11)) for seat in range(len(stage.seats))],
        "colours": style.SEAT_COLOURS,
        "views": [
            [frame._asdict() | {"shapes": table.numbers(frame.shapes)} for frame in view] for view in views
        ],
        "shapes": table.as_json(),
    }
    pages = templates_in(_PAGE)
    return pages.get_template("viewer.html").render(
        replay=replay,
        stage=stage,
        style=style,
        graphs=list(views[0][0].measures),
        show=base64.b64encode(gzip.compress(json.dumps(show).encode(), 6, mtime=0)).decode(),
        attachment=base64.b64encode(attachment).decode(),
    )


def attachment_of(page: bytes) -> bytes | None:
    found = _ATTACHMENT.search(page)
    return base64.b64decode(found[1]) if found else None


class _ShapeTable:
    """Most shapes are in many frames, so the page holds each once and frames give their numbers."""

    def __init__(self) -> None:
        self._numbers: dict[Shape, int] = {}

    def numbers(self, shapes: Iterable[Shape]) -> list[int]:
        return [self._numbers.setdefault(shape, len(self._numbers)) for shape in shapes]

    def as_json(self) -> list[Json]:
        return [
            {key: _rounded(value) for key, value in vars(shape).items()} | {"kind": type(shape).__name__}
            for shape in self._numbers
        ]


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 1)
    return list(map(_rounded, value)) if isinstance(value, tuple) else value

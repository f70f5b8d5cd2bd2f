"""Writes a tournament's results as JSON, CSV and a report."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from PIL import Image

from ...display import report
from ...engine.inputs import Json
from ...engine.outputs import write_atomically
from .results import Results
from .standings import Standings

FORMAT = "starseat-standings"
FORMAT_VERSION = 1
REPORT_FILE = "report.html"
FILES = (REPORT_FILE, "standings.json", "standings.csv", "head_to_head.csv", "games.csv")

_Row = Sequence[object]


def as_json(standings: Standings) -> Json:
    return {"format": FORMAT, "version": FORMAT_VERSION} | asdict(standings)


def write_files(
    folder: Path, standings: Standings, results: Results, pictures: Mapping[str, Image.Image]
) -> None:
    content = as_json(standings)
    files = (
        report.render(content, pictures).encode(),
        json.dumps(content, indent=2).encode() + b"\n",
        _csv(_standing_rows(standings)),
        _csv(_head_to_head_rows(standings)),
        _csv(_game_rows(results)),
    )
    for name, data in zip(FILES, files, strict=True):
        write_atomically(folder / name, data)


def _standing_rows(standings: Standings) -> Iterator[_Row]:
    ratings, wins = ("rating", "rating_low", "rating_high"), ("win_share", "win_share_low", "win_share_high")
    yield "rank", "agent", *ratings, *wins, "games", "faults"
    for rank, agent in enumerate(standings.agents, 1):
        points = (round(figure, 1) for figure in (agent.rating, *agent.interval))
        shares = (round(figure, 4) for figure in (agent.wins.share, *agent.wins.interval))
        yield rank, _as_text(agent.name), *points, *shares, agent.games, agent.faults


def _head_to_head_rows(standings: Standings) -> Iterator[_Row]:
    yield "agent", "rival", "share", "share_low", "share_high", "meetings"
    for agent, scores in standings.head_to_head.items():
        for rival, score in scores.items():
            shares = (round(figure, 4) for figure in (score.share, *score.interval))
            yield _as_text(agent), _as_text(rival), *shares, score.count


def _game_rows(results: Results) -> Iterator[_Row]:
    names, most = (
        list(map(_as_text, results.agents)),
        max(len(games.seat_names) for games in results.scenarios),
    )
    columns = (f"{column}_{seat}" for seat in range(most) for column in ("agent", "rank", "faults"))
    yield "scenario", "map", "turns", *columns
    for games in results.scenarios:
        scenario, padding = _as_text(games.name), [None] * 3 * (most - len(games.seat_names))
        for number, turns, *seats in zip(
            games.maps.tolist(), games.turns.tolist(), games.places, games.ranks, games.faults, strict=True
        ):
            by_seat = zip(*(row.tolist() for row in seats), strict=True)
            cells = (cell for agent, rank, faults in by_seat for cell in (names[agent], rank, faults))
            yield scenario, number, turns, *cells, *padding


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def _csv(rows: Iterable[_Row]) -> bytes:
    # Without the byte order mark, Excel does not read a file as UTF-8.
    with io.TextIOWrapper(data := io.BytesIO(), "utf-8-sig", newline="") as text:
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        text.flush()
        return data.getvalue()

"""Whole tournaments among a game's scripts."""

import json

from starseat.agents import script_names
from starseat.engine import load_scenario

from .processes import run_starseat
from .scenarios import LARGEST
from .table import PEAK, Row, Table, Trial


def measure(trial: Trial, games: int, replays: int) -> Row:
    field, out = script_names(load_scenario(trial.scenario).game), trial.folder / "results"
    games = max(games // 10, 1) if trial.settings.quick else games
    cost = run_starseat(
        "tournament", trial.scenario, *field, "--games", games, "--replays", replays, "--out", out
    )
    played = json.loads((out / "standings.json").read_text())["games"]
    return {"Games": played, "Seconds": cost.seconds, "Games/s": played / cost.seconds, PEAK: cost.megabytes}


TABLES = [
    Table(
        "Tournaments",
        "`starseat tournament` among four scripts on every core, from start-up to the report. The memory is "
        "that of all its processes.",
        measure,
        ("isis/duel", "jaehadar/duel"),
        [{"games": 10_000, "replays": 4}],
    ),
    Table("Tournaments at the limits", "The same.", measure, LARGEST, [{"games": 24, "replays": 0}]),
]

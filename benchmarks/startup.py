"""Commands with so little to do that their time is that of starting."""

import json

from .adjudication import case_of
from .play import recorded
from .processes import run_starseat
from .scenarios import USUAL
from .table import PEAK, Row, Table, Trial


def measure(trial: Trial) -> Row:
    case, replay = trial.folder / "case.json", trial.folder / "game.replay"
    case.write_text(json.dumps(case_of(trial.scenario)))
    recorded(trial.scenario, 2).save(replay)
    commands = {
        "--help": [],
        "replay": [replay],
        "adjudicate": [case],
        "match": [trial.scenario, "scripted", "random", "--games", 2],
    }
    costs = {
        f"`{name}`": min(run_starseat(name, *words) for _ in range(min(trial.repeats, 2)))
        for name, words in commands.items()
    }
    row: Row = {name: cost.seconds for name, cost in costs.items()}
    return row | {PEAK: max(cost.megabytes for cost in costs.values())}


TABLES = [
    Table(
        "Start-up",
        "Seconds for a whole command, once the game is compiled; `match` plays two games. The memory is the "
        "largest command's.",
        measure,
        USUAL,
    )
]

"""Positions and turns in the adjudication format."""

import json

from starseat.engine import adjudicate, load_scenario
from starseat.engine.inputs import Json
from starseat.envs import make_batch

from .play import recorded
from .scenarios import LARGEST, SMALL, USUAL, by_game
from .table import Row, Table, Trial
from .timing import milliseconds


def case_of(scenario: str) -> Json:
    turn = recorded(scenario, 6).history.turns[-1]
    return {key: turn[key] for key in ("position", "orders", "dice") if key in turn}


def measure(trial: Trial) -> Row:
    case = case_of(trial.scenario)
    batch = make_batch(case["position"], 1)
    batch.reset()
    actions = {
        "`adjudicate`": lambda: adjudicate(case),
        "Loading the scenario": lambda: load_scenario(trial.scenario),
        "Checking a position": lambda: load_scenario(case["position"]),
        "`batch.position`": lambda: batch.position(0),
        "`batch.message`": lambda: batch.message(0, 0),
    }
    size: Row = {"Case, kB": len(json.dumps(case)) / 1000}
    return size | {name: milliseconds(trial, action) for name, action in actions.items()}


TABLES = [
    Table(
        "Adjudication",
        "Milliseconds, for the sixth turn of a scripted game.",
        measure,
        by_game(SMALL, USUAL, LARGEST),
    )
]

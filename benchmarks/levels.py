"""The difficulty levels against each other, and how long the search thinks."""

import time

from starseat.agents import make_agent

from .play import batch_of, moments_of
from .scenarios import LARGEST, USUAL, by_game
from .strength import learned, share_of
from .table import Row, Table, Trial

_POSITIONS = 8


def wins(trial: Trial, level: str) -> Row:
    agent = learned(trial, level)
    return {"`learned`": share_of(trial, agent, learned(trial, seed=1))} | (
        {"`scripted`": share_of(trial, agent, make_agent("scripted"))} if level == "easy" else {}
    )


def thinking(trial: Trial) -> Row:
    moments, row = moments_of(trial.scenario, _POSITIONS), dict[str, float]()
    for level in ("normal", "hard"):
        agent, turns = learned(trial, level), list[float]()
        for moment in (moments[0], *moments):  # the first loads the weights and kernels
            batch = batch_of(trial.scenario, [moment])
            for player in (make_agent("scripted"), agent):  # the script finishes the turn under way
                turn, started = (batch.seen.seat[0, 0], batch.turns()[0]), time.perf_counter()
                while turn == (batch.seen.seat[0, 0], batch.turns()[0]) and not batch.seen.over[0]:
                    batch.step(player.act(batch))
            turns.append(1000 * (time.perf_counter() - started) / batch.actors)
        row[f"`{level}`"] = max(turns[1:])
    return {**row}


TABLES = [
    Table(
        "Levels",
        "Each level's wins in 1,200 games.",
        wins,
        ("isis/duel", "jaehadar/duel"),
        [{"level": "easy"}, {"level": "hard"}],
    ),
    Table(
        "Thinking",
        f"Milliseconds for one seat's whole turn on one core, the slowest of {_POSITIONS}. "
        "Isis seats decide together.",
        thinking,
        by_game(USUAL, ("isis/grand", "jaehadar/duel"), LARGEST),
    ),
]

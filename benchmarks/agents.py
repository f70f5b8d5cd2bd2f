"""Each kind of agent."""

import shlex
import time
from pathlib import Path
from statistics import median

import torch

from starseat.agents import Agent, make_agent
from starseat.envs import Batch, make_batch

from .play import batch_of, games_for, moments_of
from .scenarios import LARGEST, USUAL, by_game
from .table import Row, Table, Trial
from .timing import Work, rate

_HERE = Path(__file__).parent
_PROGRAMS = {
    "py:": f"py:{_HERE / 'bot.py'}:Sleeper",
    "cmd:": f"cmd:{shlex.join(['sh', str(_HERE.parent / 'examples' / 'sleeper.sh')])}",
}


def measure(trial: Trial) -> Row:
    torch.set_num_threads(1)
    moments = moments_of(trial.scenario, games_for(trial.scenario) // 4)
    row: Row = {"Games": sum(map(len, moments))}
    for kind in ("idle", "random", "scripted", "learned"):
        batch = batch_of(trial.scenario, moments)
        name = trial.settings.learned.get(batch.scenario.game, kind) if kind == "learned" else kind
        row[f"`{kind}`"] = _turns_a_second(trial, batch, name)
    for kind, name in _PROGRAMS.items():
        batch = make_batch(trial.scenario, 1)
        batch.reset()
        row[f"`{kind}`"] = _turns_a_second(trial, batch, name)
    return row


def _turns_a_second(trial: Trial, batch: Batch, name: str) -> float:
    with make_agent(name) as agent:
        work = _playing(batch, agent)
        for _ in range(batch.seats // batch.actors):  # until each seat's program has started
            work()
        turns = median(rate(work) for _ in range(trial.repeats))
    if agent.faults:
        raise RuntimeError(f"{name} {agent.faults[0].cause}")
    return turns


def _playing(batch: Batch, agent: Agent) -> Work:
    def work() -> tuple[int, float]:
        before, started = batch.seen.seat.copy(), time.perf_counter()
        seen = batch.step(agent.act(batch))
        seconds = time.perf_counter() - started
        passed_on = (seen.seat != before)[:, 0] | seen.over
        return batch.games if batch.simultaneous else int(passed_on.sum()), seconds

    return work


TABLES = [
    Table(
        "Agents",
        "Turns a second with one agent in every seat, on one core, thinking and stepping both. A turn is a "
        "month of Isis or a faction's whole turn. The outside bots play one game, and answer `{}` at once.",
        measure,
        by_game(USUAL, LARGEST),
    )
]

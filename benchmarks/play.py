"""Games under way, played by `scripted`, for the sections to time things on."""

import time
from collections.abc import Callable
from itertools import count
from random import Random
from typing import Any

import numpy as np

from starseat.agents import make_agent
from starseat.arena import Replay
from starseat.envs import Batch, Snapshot, make_batch

from .timing import Work

USUAL_GAMES = 1024
_VAST = 6_000  # choices in a mask
_MOMENTS = 16


def games_for(scenario: str) -> int:
    """Fewer of a scenario near the limits, where the usual batch would take gigabytes."""
    return USUAL_GAMES if sum(make_batch(scenario, 1).heads) < _VAST else USUAL_GAMES // 8


def moments_of(scenario: str, games: int) -> list[Snapshot]:
    """So many games in all, from every phase of play. Playing a whole batch that far would take too long."""
    moments, luck = min(_MOMENTS, games), Random(0)
    pilot, script = make_batch(scenario, games // moments), make_agent("scripted")
    pilot.reset()
    kept, ended = [pilot.clone()] * moments, 0
    for step in count():
        if ended >= pilot.games:
            break
        if (slot := step if step < moments else luck.randrange(step + 1)) < moments:  # reservoir sampling
            kept[slot] = pilot.clone()
        ended += int(pilot.step(script.act(pilot)).over.sum())
    return kept


def batch_of(scenario: str, moments: list[Snapshot], threads: int = 1) -> Batch:
    batch = make_batch(scenario, sum(map(len, moments)), seed=1, threads=threads)
    batch.reset()
    for first, moment in enumerate(moments):
        batch.restore(moment, np.arange(first, batch.games, len(moments)), seed=first)
    return batch


def given_actions(batch: Batch, step: Callable[[Any], object]) -> Work:
    """Times `step` alone. It takes the script's `actions[game, actor, head]`."""
    script = make_agent("scripted")

    def work() -> tuple[int, float]:
        actions = script.act(batch)
        started = time.perf_counter()
        step(actions)
        return batch.games, time.perf_counter() - started

    return work


def stepping(batch: Batch) -> Work:
    return given_actions(batch, batch.step)


def recorded(scenario: str, turns: int) -> Replay:
    """A game's first turns, or all if it ends sooner."""
    batch, script = make_batch(scenario, 1, autoreset=False), make_agent("scripted")
    batch.reset()
    history = batch.watch(0)
    while len(history.turns) < turns and not history.ranks:
        batch.step(script.act(batch))
    return Replay(batch.scenario.game, batch.scenario.name, [script.name] * batch.seats, history)

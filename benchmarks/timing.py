"""Timing on a machine whose speed drifts: rivals take turns, and the median counts."""

import time
from collections.abc import Callable, Mapping
from statistics import median

from .table import Beside, Trial

Work = Callable[[], tuple[int, float]]  # does some steps; returns how many, and the seconds that count
SECONDS = 0.12


def rate(work: Work, seconds: float = SECONDS) -> float:
    """Steps a second. What does not count, such as a script's thinking, may take a few times as long."""
    steps, spent, deadline = 0, 0.0, time.perf_counter() + 3 * seconds
    while not steps or (spent < seconds and time.perf_counter() < deadline):
        done, took = work()
        steps, spent = steps + done, spent + took
    return steps / spent


def timed(action: Callable[[], object], steps: int = 1) -> Work:
    """Work of which all counts."""

    def work() -> tuple[int, float]:
        started = time.perf_counter()
        action()
        return steps, time.perf_counter() - started

    return work


def in_turns(trial: Trial, works: Mapping[str, Work]) -> dict[str, list[float]]:
    """Each one's rates, after a call that loads whatever it needs."""
    for work in works.values():
        work()
    rounds = [{name: rate(work) for name, work in works.items()} for _ in range(trial.repeats)]
    return {name: [rates[name] for rates in rounds] for name in works}


def beside(rates: list[float], others: list[float]) -> Beside:
    return Beside(median(rates), median(one / other for one, other in zip(rates, others, strict=True)))


def milliseconds(trial: Trial, action: Callable[[], object]) -> float:
    """Of a call after the first. A slow one is timed only once."""
    work = timed(action)
    repeats = trial.repeats if work()[1] < SECONDS else 1
    return 1000 / median(rate(work, SECONDS / 4) for _ in range(repeats))

"""The batch's `step`, on one core and on two."""

import multiprocessing
from statistics import median

from starseat.envs import Batch

from .peers import yardstick
from .play import batch_of, games_for, moments_of, stepping
from .scenarios import LARGEST, SMALL, UNTUNED, USUAL, by_game
from .table import Row, Table, Trial
from .timing import SECONDS, beside, in_turns, rate

_OTHERS = ("isis/four", "isis/grand", "isis/random", "jaehadar/duel", "jaehadar/random")


def one_core(trial: Trial) -> Row:
    batch = batch_of(trial.scenario, moments_of(trial.scenario, games_for(trial.scenario)))
    ours, theirs = in_turns(trial, {"ours": stepping(batch), "theirs": yardstick()}).values()
    return {
        "Games": batch.games,
        "Features a step": batch.actors * batch.layout.size,
        "Steps/s": beside(ours, theirs),
        "Yardstick": median(theirs),
    }


def two_cores(trial: Trial) -> Row:
    moments = moments_of(trial.scenario, games_for(trial.scenario))
    works = [stepping(batch_of(trial.scenario, moments, threads)) for threads in (1, 2)]
    halves = [batch_of(trial.scenario, moments[first::2]) for first in (0, 1)]
    rounds = [(*map(rate, works), _rate_in_processes(halves)) for _ in range(trial.repeats)]
    one, two, processes = map(list, zip(*rounds, strict=True))
    return {
        "One thread": median(one),
        "Two threads": beside(two, one),
        "Two processes": beside(processes, one),
        "Threads to processes": beside(two, processes).ratio,
    }


def _rate_in_processes(batches: list[Batch]) -> float:
    forking = multiprocessing.get_context("fork")
    ready, rates = forking.Barrier(len(batches)), forking.Queue()

    def run(batch: Batch) -> None:
        work = stepping(batch)
        rate(work, SECONDS / 4)  # a fork's first writes copy pages
        ready.wait()
        rates.put(rate(work))

    processes = [forking.Process(target=run, args=[batch], daemon=True) for batch in batches]
    for process in processes:
        process.start()
    total = sum(rates.get(timeout=60) for _ in processes)
    for process in processes:
        process.join()
    return total


TABLES = [
    Table(
        "The batch",
        "`step` with observations and masks on one core, while `scripted` plays every seat; its thinking is "
        "not counted. A step is a month of Isis or a decision of Jae'Hadar. In brackets is the ratio to the "
        "yardstick, OpenSpiel's `capture_the_flag`.",
        one_core,
        by_game(SMALL, USUAL, _OTHERS, UNTUNED, LARGEST),
    ),
    Table(
        "Two cores",
        "Steps a second of the same games: on two threads, and shared between two processes. In brackets is "
        "the ratio to one thread.",
        two_cores,
        by_game(USUAL, ("isis/grand", "jaehadar/duel")),
    ),
]

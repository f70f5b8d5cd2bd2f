"""Plays units of games on several cores."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from typing import Any

from ..playing import Outcomes
from .field import Field, Unit

ATTEMPTS = 4  # at one unit, before its games are taken to be what ends its workers

# Neither torch's threads nor Rich's survive a fork.
_CONTEXT = multiprocessing.get_context("spawn")
_field: Field  # a worker's own


def play_in_workers(field: bytes, units: Sequence[Unit], workers: int) -> Generator[tuple[Unit, Outcomes]]:
    """Yields units as they finish. The field comes pickled, so no later change to a file reaches it."""
    lifeline, our_end = _CONTEXT.Pipe(duplex=False)
    waiting, running = deque(units), dict[Future[Outcomes], tuple[_Worker, Unit, int]]()

    def give(worker: _Worker, unit: Unit, attempt: int = 1) -> None:
        running[worker.submit(unit)] = worker, unit, attempt

    with ExitStack() as stack:
        crew = [stack.enter_context(closing(_Worker(field, lifeline))) for _ in units[:workers]]
        stack.callback(our_end.close)  # first, so that nobody waits for games under way
        for worker in crew:
            give(worker, waiting.popleft())
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                worker, unit, attempt = running.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    if waiting:
                        give(worker, waiting.popleft())
                    yield unit, future.result()
                elif attempt < ATTEMPTS:
                    give(worker, unit, attempt + 1)
                else:
                    raise fatal_unit_error(unit)


def fatal_unit_error(unit: Unit) -> ChildProcessError:
    names = ", ".join(sorted({name for rotation in unit.rotations for name in rotation.table}))
    return ChildProcessError(
        0,
        f"ended unexpectedly {ATTEMPTS} times on the same games of {unit.scenario} ({names}). It may be "
        "short of memory, or an agent may be killing it. The games so far are stored",
        "a worker",
    )


class _Worker:
    """A pool of one, as a death breaks a whole pool and would not tell which unit was being played."""

    def __init__(self, field: bytes, lifeline: Any) -> None:
        self._field, self._lifeline = field, lifeline
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, unit: Unit) -> Future[Outcomes]:
        """Starts a process if there is none, or it has died."""
        if self._pool:
            with suppress(BrokenExecutor):
                return self._pool.submit(_play, unit)
        self.close()
        self._pool = ProcessPoolExecutor(1, _CONTEXT, _start, (self._lifeline,))
        # Not an argument of `_start`: writing a large one blocks for ever if the process dies first.
        return self._pool.submit(_play, unit, self._field)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()


def _start(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, lambda *details: None)  # not SIG_IGN, which programs would inherit
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()


def _end_with(lifeline: Any) -> None:
    """The pipe closes when the tournament stops or is killed, and no worker may play on alone."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _play(unit: Unit, field: bytes | None = None) -> Outcomes:
    global _field
    if field:
        _field = pickle.loads(field)
    return _field.play(unit)

"""Plays units of games on several cores."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Any

from ..playing import Outcomes
from .field import Field, Unit

_field: Field  # a worker's own


def play_in_workers(field: bytes, units: Sequence[Unit], workers: int) -> Generator[tuple[Unit, Outcomes]]:
    """Yields units as they finish. The field comes pickled, so no later change to a file reaches it."""
    context = multiprocessing.get_context("spawn")  # neither torch's threads nor Rich's survive a fork
    lifeline, our_end = context.Pipe(duplex=False)
    waiting, running = iter(units), dict[Future[Outcomes], Unit]()
    with ProcessPoolExecutor(workers, context, _start, (field, lifeline)) as pool:
        try:
            while True:
                running |= {
                    pool.submit(_play, unit): unit for unit in islice(waiting, 2 * workers - len(running))
                }
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenExecutor:
            raise ChildProcessError(
                0, "ended unexpectedly; the games so far are stored", "a worker"
            ) from None
        finally:
            our_end.close()


def _start(field: bytes, lifeline: Any) -> None:
    global _field
    signal.signal(signal.SIGINT, lambda *details: None)  # not SIG_IGN, which programs would inherit
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()
    _field = pickle.loads(field)


def _end_with(lifeline: Any) -> None:
    """The pipe closes when the tournament stops or is killed, and no worker may play on alone."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _play(unit: Unit) -> Outcomes:
    return _field.play(unit)

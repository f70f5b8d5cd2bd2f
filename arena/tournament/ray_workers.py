"""Plays units of games as Ray tasks. Ray places them, and runs again those whose worker or node dies."""

import pickle
import socket
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from importlib import import_module
from typing import Any

from ...engine.inputs import InputError
from ..playing import Outcomes
from . import parcel
from .field import Unit
from .workers import ATTEMPTS, fatal_unit_error

_LOOK_SECONDS = 5  # between looks for nodes that have joined


def play_on_ray(ray: Any, packed: parcel.Parcel, units: Sequence[Unit]) -> Generator[tuple[Unit, Outcomes]]:
    """Yields units as they finish. Each has one result however often it ran, so none counts twice."""
    task = ray.remote(num_cpus=1, max_retries=ATTEMPTS - 1)(_task())
    build, shared = parcel.build(), ray.put(pickle.dumps(packed))
    waiting, running, had_cpus = deque(units), dict[Any, Unit](), True
    try:
        while waiting or running:
            cpus = int(ray.cluster_resources().get("CPU", 0))
            if had_cpus and not cpus:
                print("The Ray cluster has no CPUs. Waiting for a node to join.", file=sys.stderr)
            had_cpus = cpus > 0
            # More than can run, so that no core idles and an autoscaler sees the demand.
            while waiting and len(running) < 2 * max(cpus, 1):
                unit = waiting.popleft()
                running[task.remote(build, shared, pickle.dumps(unit))] = unit
            for result in ray.wait(list(running), timeout=_LOOK_SECONDS)[0]:
                unit = running.pop(result)
                yield unit, _outcomes(ray, result, unit)
    finally:
        for result in running:
            ray.cancel(result, force=True)


def _task() -> Callable[[str, bytes, bytes], Outcomes | str]:
    """Ray sends a nested function by value, so this one runs even where Starseat is missing."""
    module = parcel.__name__

    def play(build: str, packed: bytes, unit: bytes) -> Outcomes | str:
        try:
            answer = import_module(module).play(build, packed, unit)
        except ImportError as error:
            answer = f"{error}; install {build} on every node"
        return f"the Ray worker on {socket.gethostname()}: {answer}" if isinstance(answer, str) else answer

    return play


def _outcomes(ray: Any, result: Any, unit: Unit) -> Outcomes:
    errors = ray.exceptions
    try:
        answer = ray.get(result)
    except (errors.WorkerCrashedError, errors.NodeDiedError, errors.OutOfMemoryError):
        raise fatal_unit_error(unit) from None
    except errors.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise ChildProcessError(0, f"{cause} (the games so far are stored)", "Ray") from error
    if isinstance(answer, str):
        raise InputError(answer)
    return answer

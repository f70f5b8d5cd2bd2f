"""Whole commands, and the memory of processes as Linux's /proc tells it."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_STARSEAT = (sys.executable, "-c", "from starseat.cli.main import main; main()")
_SECONDS_BETWEEN_LOOKS = 0.02


class Cost(NamedTuple):
    seconds: float
    megabytes: int


def peak_megabytes(process: int | str) -> float:
    """Of a process and all that live below it. Pages that they share count once for each."""
    with suppress(OSError, IndexError):
        folder = Path(f"/proc/{process}")
        own = int((folder / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        children = (child for task in folder.glob("task/*/children") for child in task.read_text().split())
        return own + sum(map(peak_megabytes, children))
    return 0


def run_starseat(*words: object, **environment: str) -> Cost:
    """From Python's start to its exit."""
    peaks, ended, started = [0.0], threading.Event(), time.perf_counter()
    process = subprocess.Popen(
        [*_STARSEAT, *map(str, words)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )

    def watch() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            peaks.append(peak_megabytes(process.pid))

    threading.Thread(target=watch, daemon=True).start()
    _, complaint = process.communicate()
    ended.set()
    if process.returncode:
        raise RuntimeError(f"starseat {words[0]} failed: {complaint}")
    return Cost(time.perf_counter() - started, round(max(peaks)))

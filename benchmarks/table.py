"""A table of figures: how its rows are measured, each in a fresh process, and how it is printed."""

import atexit
import gc
import math
import multiprocessing
import os
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .processes import peak_megabytes
from .scenarios import source_of

PEAK = "Peak MB"


class Settings(NamedTuple):
    quick: bool
    learned: dict[str, str]  # a run's folder, by game


class Trial(NamedTuple):
    """What one row is measured on."""

    scenario: str  # as commands and `load_scenario` take it
    folder: Path  # for its files; removed afterwards
    settings: Settings

    @property
    def repeats(self) -> int:
        return 1 if self.settings.quick else 3


@dataclass
class Beside:
    """A rate, and its ratio to another that was timed in turns with it."""

    rate: float
    ratio: float


Row = dict[str, str | float | Beside]


class Table(NamedTuple):
    """There is a row for each scenario and variant. A variant's keywords are passed on to `measure`.

    A row gets the peak memory of its process, unless it has a PEAK of its own.
    """

    title: str
    note: str
    measure: Callable[..., Row]  # takes a Trial
    scenarios: Sequence[str]
    variants: Sequence[dict[str, Any]] = ({},)


def measure_rows(table: Table, scenarios: Sequence[str], settings: Settings) -> list[Row]:
    rows: list[Row] = []
    for name in scenarios:
        for variant in table.variants:
            labels = {"Scenario": f"`{name}`"} | {key.capitalize(): value for key, value in variant.items()}
            with (
                TemporaryDirectory() as folder,
                ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
            ):
                trial = Trial(source_of(name, Path(folder)), Path(folder), settings)
                try:
                    rows.append(labels | process.submit(_measure, table.measure, trial, variant).result())
                except Exception as error:  # the other rows are still worth having
                    traceback.print_exc()
                    rows.append(labels | {"Failed": type(error).__name__})
    return rows


def _measure(measure: Callable[..., Row], trial: Trial, variant: dict[str, Any]) -> Row:
    atexit.register(gc.freeze)  # or each process would spend 0.3 s collecting Numba's objects
    row = measure(trial, **variant)
    return row | {PEAK: row.get(PEAK) or round(peak_megabytes(os.getpid()))}


def as_markdown(table: Table, rows: list[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = [columns, *([_written(row.get(column, "")) for column in columns] for row in rows)]
    heading, *lines = (f"| {' | '.join(line)} |" for line in cells)
    return "\n".join(
        [f"### {table.title}\n\n{table.note}\n", heading, "|---" * len(columns) + "|", *lines, ""]
    )


def _written(cell: str | float | Beside) -> str:
    """Counts are exact; measured figures have three digits."""
    if isinstance(cell, Beside):
        return f"{_written(cell.rate)} ({cell.ratio:.{2 if cell.ratio >= 0.1 else 3}f})"
    if isinstance(cell, float) and cell:
        places = 2 - math.floor(math.log10(cell))
        return f"{round(cell, places):,.{max(places, 0)}f}"
    return cell if isinstance(cell, str) else f"{cell:,}"

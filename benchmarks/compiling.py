"""The first command after an install."""

from .processes import run_starseat
from .scenarios import USUAL
from .table import PEAK, Row, Table, Trial


def measure(trial: Trial) -> Row:
    cost = run_starseat(
        "match",
        trial.scenario,
        "scripted",
        "random",
        "--games",
        2,
        NUMBA_CACHE_DIR=str(trial.folder / "cache"),
    )
    return {"Seconds": cost.seconds, PEAK: cost.megabytes}


TABLES = [Table("Compiling", "A `match` of two games, with an empty cache of kernels.", measure, USUAL)]

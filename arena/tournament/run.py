"""Runs a tournament: settles its settings, plays what is missing, and writes the results."""

import pickle
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from ...agents.program import MOVE_SECONDS, START_SECONDS
from ...engine.inputs import InputError
from ...engine.machine import cores
from . import exports, samples
from .config import TournamentConfig, blame_file, settle_config
from .field import Field, Unit
from .parcel import Parcel
from .ray_connection import connected
from .ray_workers import play_on_ray
from .schedule import missing_rotations
from .standings import Standings, standings_of
from .store import STORE_FILE, Store, open_store
from .workers import play_in_workers

MAX_WORKERS = 256


def run_tournament(
    folder: str | Path,
    config_file: str | Path | None = None,
    *,
    workers: int | None = 1,
    ray: str | None = None,
    allow_code: bool = False,
    start_seconds: float = START_SECONDS,
    move_seconds: float = MOVE_SECONDS,
    on_progress: Callable[[int, int], None] = lambda played, total: None,
    **settings: Any,
) -> Standings:
    """Start, resume or extend the tournament in a folder. `settings` are the keys of a config file.

    `workers=None` uses every core. Workers import the main module again, so a script that asks for more
    than one needs an `if __name__ == "__main__"` guard. `ray` is the address of a Ray cluster, or `auto`;
    its CPUs then play in place of `workers`.
    """
    folder, file = Path(folder), Path(config_file) if config_file else None
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers: must be 1 to {MAX_WORKERS} (got {workers})")
    with ExitStack() as stack:
        store = stack.enter_context(open_store(folder)) if (folder / STORE_FILE).exists() else None
        config = settle_config(store and store.config(), folder, file, settings, allow_code)
        with blame_file(file):
            field = Field(config, start_seconds=start_seconds, move_seconds=move_seconds)
            fingerprints, untouched_field = field.fingerprints(), pickle.dumps(field)
            units, played = _missing_units(config, field, store)
            field.rehearse()
        cluster = None if ray is None else stack.enter_context(connected(ray))
        store = store or stack.enter_context(open_store(_unused(folder)))
        store.begin(config, fingerprints)

        total = played + sum(len(unit.rotations) * field.seats(unit.scenario) for unit in units)
        on_progress(played, total)
        if cluster:
            parcel = Parcel.pack(untouched_field, field.script_digests())
            finished = stack.enter_context(closing(play_on_ray(cluster, parcel, units)))
        elif (workers := min(workers or cores(), len(units))) > 1:
            finished = stack.enter_context(closing(play_in_workers(untouched_field, units, workers)))
        else:
            finished = ((unit, field.play(unit)) for unit in units)
        for unit, outcomes in finished:
            store.add(unit, outcomes)
            on_progress(played := played + len(outcomes.ranks), total)
        return _publish(folder, config, field, store)


def _missing_units(config: TournamentConfig, field: Field, store: Store | None) -> tuple[list[Unit], int]:
    """With the number of games already played."""
    units, games = list[Unit](), 0
    for scenario in field.scenarios:
        seats, played = field.seats(scenario), store.played(scenario) if store else {}
        units += field.units(scenario, missing_rotations(config, seats, played))
        games += seats * sum(map(len, played.values()))
    return units, games


def _unused(folder: Path) -> Path:
    for name in (STORE_FILE, *exports.FILES, samples.FOLDER):
        if (folder / name).exists():
            raise InputError(
                f"{folder / name} is there already, and would be overwritten; use another folder"
            )
    return folder


def _publish(folder: Path, config: TournamentConfig, field: Field, store: Store) -> Standings:
    results = store.results(config, {name: loaded.seat_names for name, loaded in field.scenarios.items()})
    standings = standings_of(results, str(config.anchor))
    pictures = samples.add_samples(folder, field, results, standings, config.replays)
    exports.write_files(folder, standings, results, pictures)
    return standings

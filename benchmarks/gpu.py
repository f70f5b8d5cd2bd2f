"""The batch and the trainer on a CUDA GPU."""

import time
from statistics import median

import torch

from starseat.agents import make_agent
from starseat.envs import make_batch
from starseat.training import Progress, load_config, train

from .peers import yardstick
from .scenarios import USUAL, by_game
from .table import Beside, Row, Table, Trial
from .timing import rate

_TRAINING_MINUTES = 0.1
_ACTORS = 131_072  # at each step of a rollout


def _now() -> float:
    torch.cuda.synchronize()
    return time.perf_counter()


def _gpu_megabytes() -> Row:
    return {"GPU MB": torch.cuda.max_memory_allocated() // 2**20}


def whole_games(trial: Trial, games: int) -> Row:
    batch, script = make_batch(trial.scenario, games, device="cuda"), make_agent("scripted")
    batch.reset()
    batch.step(script.act(batch))  # loads the kernels
    steps, ended, thinking, stepping = 0, 0, 0.0, 0.0
    while ended < games:
        started, actions, decided = _now(), script.act(batch), _now()
        seen = batch.step(actions)
        thinking, stepping = thinking + decided - started, stepping + _now() - decided
        steps, ended = steps + games, ended + int(seen.over.sum())
    return {
        "Steps/s": Beside(steps / stepping, steps / stepping / rate(yardstick())),
        "With the script": steps / (stepping + thinking),
    } | _gpu_megabytes()


def self_play(trial: Trial) -> Row:
    games, rates = _ACTORS // make_batch(trial.scenario, 1).actors, list[float]()
    config = load_config(
        trial.scenario, device="cuda", games=games, steps=16, minutes=_TRAINING_MINUTES, teacher="none"
    )

    def note(progress: Progress) -> None:
        rates.append(progress.samples_per_second)

    train(config, trial.folder / "run", on_progress=note)
    return {"Games": games, "Samples/s": median(rates[1:] or rates)} | _gpu_megabytes()


TABLES = [
    Table(
        "The batch on a GPU",
        "`step` with observations and masks, over whole games of `scripted`. In brackets is the ratio to the "
        "yardstick on one core of the same machine.",
        whole_games,
        by_game(USUAL),
        [{"games": 16_384}, {"games": 262_144}],
    ),
    Table(
        "Training on a GPU",
        "Self-play with the default networks and opponents.",
        self_play,
        ("isis/duel", "jaehadar/duel"),
    ),
]

"""Self-play training, and the Stable-Baselines3 route. A sample is a decision, collected and trained on."""

from functools import partial
from statistics import median
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from starseat.arena.gym_env import SeatEnv
from starseat.engine import load_scenario
from starseat.training import Progress, load_config, train
from starseat.training.sb3 import SeatVecEnv, make_model

from .play import USUAL_GAMES, games_for
from .scenarios import LARGEST, by_game
from .table import Row, Table, Trial
from .timing import Work, beside, rate, timed

_DUELS = ("isis/duel", "jaehadar/duel")
_MINUTES = 0.07
_ROLLOUT, _GAMES = 1024, 256


def self_play(trial: Trial) -> Row:
    settings: dict[str, Any] = {"minutes": _MINUTES * trial.repeats / 3, "threads": 2, "cloning_share": 0.0}
    if (games := games_for(trial.scenario)) < USUAL_GAMES:
        settings |= {"games": games // 4, "steps": 8}  # a rollout of the usual size would take minutes
    config, rates = load_config(trial.scenario, **settings), list[float]()

    def note(progress: Progress) -> None:
        rates.append(progress.samples_per_second)

    train(config, trial.folder / "run", on_progress=note)
    return {"Games": config.games, "Samples/s": median(rates[1:] or rates)}


def stable_baselines(trial: Trial) -> Row:
    torch.set_num_threads(1)
    scenario = load_scenario(trial.scenario)
    shared: dict[str, Any] = {
        "n_steps": _ROLLOUT // _GAMES,
        "batch_size": 256,
        "n_epochs": 1,
        "device": "cpu",
    }
    copies = DummyVecEnv([partial(SeatEnv, scenario.game, scenario=scenario)] * _GAMES)
    models = (
        make_model(SeatVecEnv(scenario, _GAMES), **shared),
        MaskablePPO("MultiInputPolicy", copies, **shared),
    )
    works = list(map(_learning, models))
    _warm_up, *rounds = ([rate(work) for work in works] for _ in range(1 + min(trial.repeats, 2)))
    ours, stock = map(list, zip(*rounds, strict=True))
    return {"Our route": beside(ours, stock), "Stock": median(stock)}


def _learning(model: MaskablePPO) -> Work:
    return timed(lambda: model.learn(_ROLLOUT, reset_num_timesteps=False), _ROLLOUT)


TABLES = [
    Table(
        "Training",
        "Self-play on two threads with the shipped settings, after cloning. The largest scenarios have fewer "
        "games and shorter rollouts.",
        self_play,
        by_game(_DUELS, LARGEST),
    ),
    Table(
        "Stable-Baselines3",
        f"Samples a second on one core, with one epoch and rollouts of {_ROLLOUT:,}. In brackets is the "
        "ratio to stock MaskablePPO on a `DummyVecEnv`.",
        stable_baselines,
        _DUELS,
    ),
]

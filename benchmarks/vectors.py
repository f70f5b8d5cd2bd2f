"""One seat of many games, through Gymnasium's vector environment and Stable-Baselines3's VecEnv."""

from statistics import median
from typing import Any

import gymnasium
import numpy as np

from starseat.engine import load_scenario
from starseat.training.sb3 import SeatVecEnv

from .faces import GYMNASIUM_IDS
from .play import games_for, given_actions
from .scenarios import LARGEST, USUAL, by_game
from .table import Row, Table, Trial
from .timing import Work, in_turns


def measure(trial: Trial) -> Row:
    scenario, games = load_scenario(trial.scenario), games_for(trial.scenario) // 4
    vector = gymnasium.make_vec(GYMNASIUM_IDS[scenario.game], games, scenario=scenario)
    vector.reset(seed=0)
    vec_env = SeatVecEnv(scenario, games)
    vec_env.seed(0)
    vec_env.reset()
    rates = in_turns(trial, {"Gymnasium": _stepping(vector), "VecEnv": _stepping(vec_env)})
    return {"Games": games} | {name: median(timings) for name, timings in rates.items()}


def _stepping(env: Any) -> Work:
    solo = env.solo
    games, simultaneous = np.arange(solo.batch.games), solo.batch.simultaneous
    return given_actions(solo.batch, lambda actions: env.step(actions[games, solo.seats * simultaneous]))


TABLES = [
    Table(
        "Vector environments",
        "The learner's decisions a second on one core, from the opening on, with the scripted opponents' "
        "thinking and turns.",
        measure,
        by_game(USUAL, ("jaehadar/duel",), LARGEST),
    )
]

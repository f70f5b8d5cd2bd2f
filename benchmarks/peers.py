"""What Starseat is timed beside. A step of each is a joint turn, with every player's observation and mask."""

import random
import time
from importlib import import_module
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from .timing import Work, timed

_GAME = "capture_the_flag"  # written in C++, for two players


def yardstick() -> Work:
    """OpenSpiel at its fastest from Python: observations go into a reused buffer."""
    game = import_module("pyspiel").load_game(_GAME)
    observer = import_module("open_spiel.python.observation").make_observation(game)
    dice = random.Random(0)

    def decide(state: Any, player: int) -> int:
        observer.set_from(state, player)
        state.legal_actions_mask(player)
        return dice.choice(state.legal_actions(player) or [0])

    def work() -> tuple[int, float]:
        started, state, steps = time.perf_counter(), game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(dice.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.apply_actions([decide(state, player) for player in range(2)])
                steps += 1
        return steps, time.perf_counter() - started

    return work


def rl_environment() -> Work:
    """The same game through OpenSpiel's interface for learners."""
    module, dice = import_module("open_spiel.python.rl_environment"), random.Random(0)
    env = module.Environment(_GAME, observation_type=module.ObservationType.OBSERVATION)
    env.seed(0)

    def work() -> tuple[int, float]:
        started, seen, steps = time.perf_counter(), env.reset(), 0
        while not seen.last():
            seen = env.step([dice.choice(legal or [0]) for legal in seen.observations["legal_actions"]])
            steps += 1
        return steps, time.perf_counter() - started

    return work


class _Nothing(ParallelEnv[str, Any, int]):
    def __init__(self, seats: int) -> None:
        self.agents = [f"player_{seat}" for seat in range(seats)]
        self._seen = {"observation": np.zeros(1, np.float32), "action_mask": np.ones(1, np.int8)}

    def step(self, actions: dict[str, int]) -> Any:
        parts = (dict.fromkeys(self.agents, part) for part in (self._seen, 0.0, False, False))
        return *parts, {agent: {} for agent in self.agents}


def empty_parallel_env(seats: int) -> Work:
    """The ceiling of PettingZoo's interface: a step that only builds its five dicts."""
    env, steps = _Nothing(seats), 100
    actions = dict.fromkeys(env.agents, 0)

    def play() -> None:
        for _ in range(steps):
            env.step(actions)

    return timed(play, steps)

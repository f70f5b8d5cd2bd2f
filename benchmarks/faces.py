"""One game through PettingZoo and through Gymnasium."""

import time
from statistics import median
from typing import Any

import gymnasium
import pettingzoo

from starseat.agents import make_agent
from starseat.engine import Scenario, load_scenario

from .peers import empty_parallel_env, rl_environment
from .play import given_actions
from .scenarios import LARGEST, SMALL, UNTUNED, USUAL, by_game
from .table import Row, Table, Trial
from .timing import Work, beside, in_turns

GYMNASIUM_IDS = {"isis": "starseat/Isis-v0", "jaehadar": "starseat/JaeHadar-v0"}


def measure(trial: Trial) -> Row:
    scenario = load_scenario(trial.scenario)
    ours = {
        "Parallel": _pettingzoo(scenario, "parallel"),
        "AEC": _pettingzoo(scenario, "aec"),
        "Gymnasium": _gymnasium(scenario),
    }
    peers = {"`rl_environment`": rl_environment(), "Ceiling": empty_parallel_env(len(scenario.seat_names))}
    rates = in_turns(trial, ours | peers)
    row: Row = {name: beside(rates[name], rates["`rl_environment`"]) for name in ours}
    return row | {name: median(rates[name]) for name in peers}


def _pettingzoo(scenario: Scenario, kind: Any) -> Work:
    env: Any = pettingzoo.make(kind, f"starseat/{scenario.game}-v0", scenario=scenario)
    batch, script, shape = env.unwrapped.batch, make_agent("scripted"), env.action_space("player_0").shape
    step = env.step if kind == "parallel" else lambda actions: _cycle(env, actions)
    env.reset(seed=0)

    def work() -> tuple[int, float]:
        choices = zip(batch.seen.seat[0], batch.seen.acting[0], script.act(batch)[0], strict=True)
        actions = {f"player_{seat}": row.reshape(shape) for seat, acting, row in choices if acting}
        started = time.perf_counter()
        step(actions)
        if not env.agents:
            env.reset()
        return 1, time.perf_counter() - started

    return work


def _cycle(env: Any, actions: dict[str, Any]) -> None:
    """Each agent that is to act looks and acts, and then those that are done leave."""
    for _ in actions:
        env.last()
        env.step(actions[env.agent_selection])
    while env.agents and env.terminations[env.agent_selection]:
        env.last()
        env.step(None)


def _gymnasium(scenario: Scenario) -> Work:
    env: Any = gymnasium.make(GYMNASIUM_IDS[scenario.game], scenario=scenario, opponents="scripted")
    seat_env, shape = env.unwrapped, env.action_space.shape
    env.reset(seed=0)

    def step(actions: Any) -> None:
        actor = seat_env.seat if seat_env.batch.simultaneous else 0
        if env.step(actions[0, actor].reshape(shape))[2]:
            env.reset()

    return given_actions(seat_env.batch, step)


TABLES = [
    Table(
        "One game",
        "Steps a second, given the script's actions; for AEC, cycles. A Gymnasium step includes the scripted "
        "opponents' thinking and turns. In brackets is the ratio to OpenSpiel's `rl_environment` on "
        "`capture_the_flag`. The ceiling is a ParallelEnv that does nothing.",
        measure,
        by_game(SMALL, USUAL, UNTUNED, LARGEST),
    )
]

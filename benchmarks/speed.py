"""Times the environments, agents and start-up on one core, beside OpenSpiel's `capture_the_flag`.

    python benchmarks/speed.py                  every shipped scenario
    python benchmarks/speed.py isis/duel        only these

A machine's speed drifts, so each timing alternates with the yardstick's, and the ratio is the median.
"""

import argparse
import importlib
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import pettingzoo
from rich.console import Console
from rich.table import Table

from starseat.agents import make_agent
from starseat.configs import shipped
from starseat.envs import make_batch

Work = Callable[[], tuple[int, float]]  # does some steps; returns how many, and the seconds that count
REPEATS = 3
STARSEAT = [sys.executable, "-c", "from starseat.cli.main import main; main()"]


def rate(work: Work, seconds: float = 0.5) -> float:
    steps, spent = 0, 0.0
    while spent < seconds:
        done, took = work()
        steps, spent = steps + done, spent + took
    return steps / spent


def yardstick() -> Work:
    """A step is a joint turn of two players, with both observations and masks, in a reused buffer."""
    game = importlib.import_module("pyspiel").load_game("capture_the_flag")
    observer = importlib.import_module("open_spiel.python.observation").make_observation(game)
    dice = random.Random(0)

    def decide(state: Any, player: int) -> int:
        observer.set_from(state, player)
        state.legal_actions_mask(player)
        return dice.choice(state.legal_actions(player) or [0])

    def work() -> tuple[int, float]:
        start, state, steps = time.perf_counter(), game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(dice.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.apply_actions([decide(state, player) for player in range(2)])
                steps += 1
        return steps, time.perf_counter() - start

    return work


def batch_work(scenario: str, whole_turns: bool, games: int = 1024, threads: int = 1) -> Work:
    """`step` alone under scripted play; or, for `whole_turns`, the script's thinking too, per seat's turn."""
    batch, agent = make_batch(scenario, games, threads=threads), make_agent("scripted")
    batch.reset()

    def work() -> tuple[int, float]:
        before, thinking = batch.seen.seat, time.perf_counter()
        actions = agent.act(batch)
        stepping = time.perf_counter()
        seen = batch.step(actions)
        end = time.perf_counter()
        if not whole_turns:
            return games, end - stepping
        return games if batch.simultaneous else int(
            ((seen.seat != before)[:, 0] | seen.over).sum()
        ), end - thinking

    # Games start together; time them once they are spread over all phases of play.
    ended = 0
    while ended < games:
        work()
        ended += int(batch.seen.over.sum())
    return work


def face_work(scenario: str, kind: Any) -> Work:
    """One PettingZoo game, given the script's actions."""
    env: Any = pettingzoo.make(kind, f"starseat/{scenario.split('/')[0]}-v0", scenario=scenario)
    agent, shape = make_agent("scripted"), env.action_space("player_0").shape
    env.reset(seed=0)

    def work() -> tuple[int, float]:
        seats, choices = env.batch.seen.seat[0], agent.act(env.batch)[0]
        actions = {f"player_{seat}": row.reshape(shape) for seat, row in zip(seats, choices, strict=True)}
        start, before = time.perf_counter(), env.batch.seen
        if kind == "parallel":
            env.step(actions)
        while env.agents and (
            env.batch.seen is before or (kind == "aec" and env.terminations[env.agent_selection])
        ):
            env.step(None if env.last()[2] else actions[env.agent_selection])
        if not env.agents:
            env.reset()
        return 1, time.perf_counter() - start

    return work


def seconds_to_run(*words: str, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run([*STARSEAT, *words], env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - start


def megabytes_for_batch(scenario: str) -> float:
    """Peak memory beyond the imports, in a process of its own."""
    return float(subprocess.check_output([sys.executable, __file__, "--memory", scenario]))


def print_memory(scenario: str) -> None:
    for layer, module in (("envs", "batch"), ("agents", "scripts")):
        importlib.import_module(f"starseat.{layer}.{scenario.split('/')[0]}.{module}")
    imports = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    batch_work(scenario, whole_turns=False)
    print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - imports) / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="*", default=list(shipped("scenarios")))
    parser.add_argument("--start-up", action="store_true", help="also time compiling, start-up and memory")
    parser.add_argument("--memory", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.memory:
        return print_memory(arguments.scenarios[0])
    if arguments.start_up:
        print_start_up(arguments.scenarios)
    print_speeds(arguments.scenarios)


def print_speeds(scenarios: list[str]) -> None:
    peer, peer_rates = yardstick(), list[float]()

    def against_peer(work: Work) -> str:
        work()
        own, peers = zip(*((rate(work), rate(peer)) for _ in range(REPEATS)), strict=True)
        peer_rates.extend(peers)
        ratio = statistics.median(ours / theirs for ours, theirs in zip(own, peers, strict=True))
        return f"{statistics.median(own):,.0f} ({ratio:.2f})"

    table = Table("scenario", "batch step", "on 2 threads", "scripted turns", "Parallel step", "AEC cycle")
    for scenario in scenarios:
        works = (
            batch_work(scenario, whole_turns=False),
            batch_work(scenario, whole_turns=False, threads=2),
            batch_work(scenario, whole_turns=True),
            face_work(scenario, "parallel"),
            face_work(scenario, "aec"),
        )
        table.add_row(scenario, *map(against_peer, works))
    table.title = f"A second, and in yardsticks of {statistics.median(peer_rates):,.0f} steps a second"
    Console(width=130).print(table)


def print_start_up(scenarios: list[str]) -> None:
    table = Table("scenario", "first match (s)", "later match (s)", "batch of 1,024 (MB)")
    for scenario in scenarios:
        with tempfile.TemporaryDirectory() as cache:
            command = ("match", scenario, "scripted", "random", "--games", "2")
            first, *later = (seconds_to_run(*command, NUMBA_CACHE_DIR=cache) for _ in range(1 + REPEATS))
        table.add_row(
            scenario,
            f"{first:.0f}",
            f"{statistics.median(later):.2f}",
            f"{megabytes_for_batch(scenario):.0f}",
        )
    Console(width=130).print(table)


if __name__ == "__main__":
    main()

"""Tunes a scripted style by self-play, and prints its numbers for `agents/GAME/styles.py`.

    python benchmarks/tune_style.py isis/duel isis/random isis/four --minutes 15

Every game gives the candidate its own random change to each number, and a second game the opposite change.
The numbers then move, on a log scale, towards the changes that won. The opponents are blurred copies of the
shipped styles and of the candidate's earlier selves, the hardest most often: styles beat each other in
circles, and plain self-play would only chase its own tail. With `--against learned`, that agent takes half of
the games, which mends the holes that it has found.
"""

import argparse
import json
import time
from itertools import count

import numpy as np

from starseat.agents import Agent, make_agent
from starseat.agents.script import Script, styles_of
from starseat.arena import Seating
from starseat.engine import Scenario, load_scenario
from starseat.engine.records import Array
from starseat.envs import make_batch

PAIRS = 512
SPREAD = 0.25
RIVAL_BLUR = 0.2
HANDICAPPED = 0.4
STEPS_BETWEEN_RIVALS = 30


def with_guest(guest: Agent | None) -> Array:
    """The pairs of games in which it takes the rival's place."""
    return np.arange(PAIRS) < (PAIRS // 2 if guest else 0)


def play(
    scenario: Scenario, keys: list[str], candidates: Array, rivals: Array, seed: int, guest: Agent | None
) -> Array:
    """Whether each candidate beat a table of its rival. Both halves of the batch get the same luck."""
    agents = [
        Script("scripted", 0, dict(zip(keys, np.exp(side.T), strict=True))) for side in (candidates, rivals)
    ]
    batch = make_batch(scenario, 2 * PAIRS, seed, autoreset=False)
    batch.reset(numbers=np.tile(np.arange(PAIRS), 2))
    places = (np.arange(batch.seats) != batch.numbers[:, None] % batch.seats).astype(np.int64)
    places[np.tile(with_guest(guest), 2)] *= 2
    return (Seating(batch, [*agents, guest or agents[1]], places).play_out()[places == 0] == 1).astype(
        np.float64
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="+")
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--rate", type=float, default=1.0)
    parser.add_argument("--keep", nargs="*", default=[], help="numbers to leave as they are")
    parser.add_argument("--handicap", nargs="*", default=[], help="numbers that some rivals have at 0")
    parser.add_argument("--against", help="an agent to play half of the games against")
    arguments = parser.parse_args()
    scenarios = [load_scenario(name) for name in arguments.scenarios]
    guest = make_agent(arguments.against) if arguments.against else None
    styles = styles_of(scenarios[0].game)
    keys = [key for key, value in styles["scripted"].items() if value > 0 and key not in arguments.keep]
    rivals = np.log([[max(style[key], 1e-6) for key in keys] for style in styles.values()])
    # Wins against each rival on each scenario, where 1 is an equal share.
    form = np.ones((len(scenarios), len(rivals)))
    logs, random, end = rivals[0], np.random.default_rng(0), time.monotonic() + 60 * arguments.minutes
    for step in count(1):
        if (left := (end - time.monotonic()) / (60 * arguments.minutes)) <= 0:
            break
        scenario, wins = scenarios[step % len(scenarios)], form[step % len(scenarios)]
        hardness = np.exp(-4 * wins)
        drawn = random.choice(len(rivals), PAIRS, p=hardness / hardness.sum())
        blurred = rivals[drawn] + random.uniform(0, RIVAL_BLUR, (PAIRS, 1)) * random.standard_normal(
            (PAIRS, len(keys))
        )
        for key in arguments.handicap:
            blurred[random.random(PAIRS) < HANDICAPPED, keys.index(key)] = -np.inf
        changes = random.standard_normal((PAIRS, len(keys)))
        candidates = logs + SPREAD * np.concatenate([changes, -changes])
        ahead, behind = np.split(play(scenario, keys, candidates, np.tile(blurred, (2, 1)), step, guest), 2)
        logs = logs + arguments.rate * (0.15 + left) * (ahead - behind) @ changes / PAIRS
        met, shares = (part[~with_guest(guest)] for part in (drawn, (ahead + behind) / 2))
        surprise = shares * len(scenario.seat_names) - wins[met]
        wins += np.bincount(met, surprise, len(rivals)) / (np.bincount(met, minlength=len(rivals)) + 100)
        if step % STEPS_BETWEEN_RIVALS == 0:
            rivals, form = np.vstack([rivals, logs]), np.pad(form, ((0, 0), (0, 1)), constant_values=1)
        numbers = {key: float(f"{value:.3g}") for key, value in zip(keys, np.exp(logs), strict=True)}
        print(f"{step} {scenario.name} at worst {wins.min():.2f}", json.dumps(numbers), flush=True)


if __name__ == "__main__":
    main()

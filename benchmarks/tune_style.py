"""Tunes a scripted style by self-play, and prints its numbers for `agents/GAME/styles.py`.

    python benchmarks/tune_style.py isis/duel isis/random isis/four --minutes 15

Every game gives the candidate its own random change to each number, and a second game the opposite change.
The numbers then move, on a log scale, towards the changes that won. The opponents are the shipped styles
and the candidate's earlier selves.
"""

import argparse
import json
import time
from itertools import count

import numpy as np

from starseat.agents.script import Script, styles_of
from starseat.arena import Seating
from starseat.engine import Scenario, load_scenario
from starseat.engine.records import Array
from starseat.envs import make_batch

PAIRS = 512
SPREAD = 0.25
RIVALS_KEPT = 60


def gradient(
    scenario: Scenario, keys: list[str], logs: Array, rivals: Array, seed: int
) -> tuple[Array, float]:
    random = np.random.default_rng(seed)
    changes = random.standard_normal((PAIRS, len(keys)))
    candidates = np.exp(logs + SPREAD * np.concatenate([changes, -changes]))
    opponents = np.exp(np.tile(rivals[random.integers(len(rivals), size=PAIRS)], (2, 1)))
    agents = [Script("scripted", 0, dict(zip(keys, side.T, strict=True))) for side in (candidates, opponents)]
    batch = make_batch(scenario, 2 * PAIRS, seed, autoreset=False)
    batch.reset(numbers=np.tile(np.arange(PAIRS), 2))
    places = (np.arange(batch.seats) != batch.numbers[:, None] % batch.seats).astype(np.int64)
    won = (Seating(batch, agents, places).play_out()[places == 0] == 1).astype(np.float64)
    return (won[:PAIRS] - won[PAIRS:]) @ changes / PAIRS, float(won.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="+")
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--rate", type=float, default=1.5)
    arguments = parser.parse_args()
    scenarios = [load_scenario(name) for name in arguments.scenarios]
    styles = styles_of(scenarios[0].game)
    keys = [key for key, value in styles["scripted"].items() if value > 0]
    shipped = [np.log([max(style[key], 1e-6) for key in keys]) for style in styles.values()]
    history, end = [shipped[0]], time.monotonic() + 60 * arguments.minutes
    for step in count():
        if (left := (end - time.monotonic()) / (60 * arguments.minutes)) <= 0:
            break
        rivals = np.array(shipped + history[-RIVALS_KEPT:][::-4])
        scenario = scenarios[step % len(scenarios)]
        slope, won = gradient(scenario, keys, history[-1], rivals, step)
        history.append(history[-1] + arguments.rate * (0.2 + left) * slope)
        numbers = {key: float(f"{value:.3g}") for key, value in zip(keys, np.exp(history[-1]), strict=True)}
        print(f"{step} {scenario.name} won {won:.2f}", json.dumps(numbers), flush=True)


if __name__ == "__main__":
    main()

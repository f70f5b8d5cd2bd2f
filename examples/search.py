"""Flat Monte Carlo search that does not cheat: each candidate action is tried in sampled states."""

import numpy as np

from starseat.agents import make_agent
from starseat.envs import Batch, make_batch

CANDIDATES, SAMPLES = 8, 4


def search(batch: Batch, actor: int, trials: Batch) -> np.ndarray:
    """The best of a few random actions for an actor of game 0, judged by random play to the end."""
    seat = int(batch.seen.seat[0, actor])
    trials.sample_states(batch.clone(0), seat)
    actions = trials.sample_actions()
    candidates = actions[:CANDIDATES, actor].copy()  # every sample gives the seat the same mask
    actions[:, actor] = candidates.repeat(SAMPLES, axis=0)
    returns = trials.step(actions).reward[:, seat].copy()
    while trials.seen.acting.any():
        returns += trials.step(trials.sample_actions()).reward[:, seat]
    return candidates[returns.reshape(CANDIDATES, SAMPLES).mean(axis=1).argmax()]


def play(scenario: str, seed: int = 0) -> int:
    """Search in seat 0 against random play. Returns its rank."""
    batch, rival = make_batch(scenario, 1, seed, autoreset=False), make_agent("random")
    trials = make_batch(scenario, CANDIDATES * SAMPLES, autoreset=False)
    seen = batch.reset()
    while seen.acting.any():
        actions = rival.act(batch)
        if seen.seat[0, 0] == 0:
            actions[0, 0] = search(batch, 0, trials)
        seen = batch.step(actions)
    return int(seen.ranks[0, 0])


if __name__ == "__main__":
    for name in ("isis/skirmish", "jaehadar/skirmish"):
        print(f"{name}: search has rank {play(name)}")

"""The same games under each reward option."""

import numpy as np

from starseat.envs import Transition, make_batch


def conquest(step: Transition) -> np.ndarray:
    """Gains in public standing, and 1 for coming first."""
    return step.after - step.before + (step.done & (step.ranks == 1))


OPTIONS = {"rank": {}, "win": {"reward": "win"}, "shaped": {"shaping": 0.5}, "own": {"reward": conquest}}

for name, options in OPTIONS.items():
    batch = make_batch("isis/skirmish", games=64, seed=0, autoreset=False, **options)
    seen, rewards = batch.reset(), []
    while seen.acting.any():
        seen = batch.step(batch.sample_actions())
        rewards.append(seen.reward)
    returns = np.sum(rewards, axis=0)
    print(f"{name}: {np.mean(np.array(rewards) != 0):.0%} of steps pay; game 0 returns {returns[0]}")

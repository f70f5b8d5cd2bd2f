"""Gymnasium spaces for a batch's observations and actions."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .batch import Batch
from .layout import FEATURE_BOUND, Layout


class FlatMaskMultiDiscrete(spaces.MultiDiscrete):
    """Samples from a flat mask too. Gymnasium wants a tuple of masks, which Stable-Baselines3 refuses."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None or isinstance(mask, tuple) or probability is not None:
            return super().sample(mask, probability)
        if mask.shape != (self.nvec.sum(),):
            raise ValueError(f"a flat mask must have the shape ({self.nvec.sum()},), not {mask.shape}")
        starts, allowed = np.cumsum(self.nvec) - self.nvec, mask != 0
        allowed[starts] |= ~np.logical_or.reduceat(allowed, starts)
        counts = np.add.reduceat(allowed, starts, dtype=np.int64)
        picks = np.cumsum(counts) - counts + self.np_random.integers(counts)
        return np.flatnonzero(allowed)[picks] - starts


def feature_space(layout: Layout) -> spaces.Box:
    return spaces.Box(-FEATURE_BOUND, FEATURE_BOUND, (layout.size,), np.float32)


def observation_space(batch: Batch) -> spaces.Dict:
    mask = spaces.Box(0, 1, (int(batch.heads.sum()),), np.int8)
    return spaces.Dict({"observation": feature_space(batch.layout), "action_mask": mask})


def action_space(batch: Batch) -> spaces.Space[Any]:
    return spaces.Discrete(batch.heads[0]) if len(batch.heads) == 1 else FlatMaskMultiDiscrete(batch.heads)

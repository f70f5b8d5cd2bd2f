"""Games copied out of a batch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.records import Array


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Holds everything, secrets and dice too. It is for this run only: replays are what is stored."""

    scenario: str
    fingerprint: bytes  # of the scenario's content
    over: Array  # bool [games]
    rows: tuple[Array, ...]  # bytes [games, size], one for each of the batch's arrays

    def __len__(self) -> int:
        return len(self.over)

    def __getitem__(self, games: Any) -> "Snapshot":
        """Some of its games, by any NumPy index."""
        picked = np.arange(len(self))[games].reshape(-1)
        rows = tuple(array[picked] for array in self.rows)
        return Snapshot(self.scenario, self.fingerprint, self.over[picked], rows)

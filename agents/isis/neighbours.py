"""Which systems lie near which. A policy that is told so need not learn each map by heart.

An observation has routes from fleets only, and a network may read nothing else. So this spreads out from all
systems at once over the terrain plane, with each row of the board as the bits of a number.
"""

import torch
from torch import Tensor

from ...engine.isis.constants import Terrain

NEAR_MONTHS = 3
_LOWER_COLUMNS = 0x2AAAAAAA  # on a hex grid, B, D, F... sit half a sector lower


def within_months(terrain: Tensor, columns: Tensor, rows: Tensor, is_hex: bool) -> Tensor:
    """[months - 1, S, K, K]: whether a fleet that jumps gets from one system to another, clear of hazard."""
    (samples, height, width), systems, device = terrain.shape, columns.shape[1], terrain.device
    bits = 1 << torch.arange(width, dtype=torch.int32, device=device)
    # Samples come last, as torch is slow along a short last axis. A blank row lies above and below.
    passable = ((terrain == Terrain.OPEN) * bits).sum(2, dtype=torch.int32).T[:, None].contiguous()
    reached = passable.new_zeros(height + 2, systems, samples)
    places, marks = rows.T.long() + 1, bits[columns.T.long()]
    reached.scatter_(0, places[None], marks[None])
    places, found = places[:, None].expand(-1, systems, -1), []
    for _ in range(NEAR_MONTHS):
        for _ in range(2):
            torch.bitwise_and(_adjacent(reached, is_hex), passable, out=reached[1 : height + 1])
        found.append(reached.gather(0, places) & marks[:, None] != 0)
    others = ~torch.eye(systems, dtype=torch.bool, device=device)
    return torch.stack(found).permute(0, 3, 1, 2) & others


def _adjacent(reached: Tensor, is_hex: bool) -> Tensor:
    above, level, below = reached[:-2], reached[1:-1], reached[2:]
    column = above | level | below
    beside = level | (above & _LOWER_COLUMNS) | (below & ~_LOWER_COLUMNS) if is_hex else column
    return column | beside << 1 | beside >> 1

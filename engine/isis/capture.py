"""Step 8: systems and unpowered fleets change hands."""

import numpy as np

from ..kernel import small_kernel
from .constants import MAX_EMPIRES, NOBODY
from .pieces import commission, live_fleets, muster
from .state import Game

# From a set of seats, as bits, to its only member.
_SOLE_SEAT = np.full(1 << MAX_EMPIRES, NOBODY, np.int8)
_SOLE_SEAT[1 << np.arange(MAX_EMPIRES)] = np.arange(MAX_EMPIRES)


@small_kernel
def capture(game: Game) -> None:
    """Where exactly one empire has fleets standing, it takes the system and the unpowered fleets."""
    for fleet in live_fleets(game):
        stands = fleet.powered & (game.state.losers_stand | (not fleet.beaten))
        game.effects[fleet.sector].stood_by |= stands << fleet.seat
    for system in game.systems:
        captor = _sole_empire_standing(game, system.sector)
        if (captor != NOBODY) & (captor != system.owner):
            system.owner, system.taken = captor, True
    taken = False
    for fleet in live_fleets(game):
        captor = NOBODY if fleet.powered else _sole_empire_standing(game, fleet.sector)
        hostile = captor != NOBODY and captor != fleet.seat
        if hostile and game.empires[captor].fleet_count < game.state.max_fleets:
            game.empires[fleet.seat].fleet_count -= 1
            commission(game, fleet, captor)
            taken = True
    if taken:
        muster(game)


@small_kernel
def _sole_empire_standing(game: Game, sector: int) -> int:
    return _SOLE_SEAT[game.effects[sector].stood_by]

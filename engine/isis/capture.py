"""Step 8: systems and unpowered fleets change hands."""

from ..kernel import kernel, small_kernel
from .constants import NOBODY
from .pieces import commission, live_fleets, muster
from .state import Game


@kernel
def capture(game: Game) -> None:
    """Where exactly one empire has fleets standing, it takes the system and the unpowered fleets."""
    for fleet in live_fleets(game):
        if fleet.powered and (game.state.losers_stand or not fleet.beaten):
            game.effects[fleet.sector].stood_by |= 1 << fleet.seat
    for system in game.systems:
        captor = _sole_empire_standing(game, system.sector)
        if captor != NOBODY and captor != system.owner:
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
    for seat in range(len(game.empires)):
        if game.effects[sector].stood_by == 1 << seat:
            return seat
    return NOBODY

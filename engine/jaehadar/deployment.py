"""Step 2: each point becomes a division."""

from ..kernel import small_kernel
from .state import Game, Hitch, Order


@small_kernel
def deploy(game: Game, order: Order) -> None:
    state, province = game.state, game.provinces[order.target]
    if province.owner != state.seat:
        order.hitch = Hitch.FOREIGN_TARGET
        return
    order.divisions = min(order.asked, state.points)
    if order.divisions < order.asked:
        order.hitch = Hitch.TOO_FEW_POINTS
    state.points -= order.divisions
    province.divisions += order.divisions

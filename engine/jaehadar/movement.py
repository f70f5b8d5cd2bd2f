"""Step 4: moves through a faction's own provinces."""

from ..kernel import kernel, small_kernel
from .board import links_of
from .constants import NOWHERE
from .holdings import spare_divisions
from .state import Game, Hitch, Order, Stage


@kernel
def begin_moves(game: Game) -> None:
    """No attack follows a move, so which provinces are joined is settled for the turn.

    Only the realms with a division to spare are traced.
    """
    game.state.stage = Stage.MOVE
    for province in game.provinces:
        province.realm = NOWHERE
    for index in range(len(game.provinces)):
        province = game.provinces[index]
        if spare_divisions(province) > 0 and province.owner == game.state.seat and province.realm == NOWHERE:
            _trace_realm(game, index)


@small_kernel
def _trace_realm(game: Game, realm: int) -> None:
    game.trail[0], game.provinces[realm].realm, waiting = realm, realm, 1
    while waiting:
        waiting -= 1
        for link in links_of(game, game.trail[waiting]):
            neighbour = game.provinces[link.province]
            if neighbour.owner == game.state.seat and neighbour.realm == NOWHERE:
                neighbour.realm, game.trail[waiting] = realm, link.province
                waiting += 1


@small_kernel
def move(game: Game, order: Order) -> None:
    source, target = game.provinces[order.source], game.provinces[order.target]
    if source.owner != game.state.seat:
        order.hitch = Hitch.FOREIGN_SOURCE
    elif target.owner != game.state.seat:
        order.hitch = Hitch.FOREIGN_TARGET
    elif order.source == order.target:
        order.hitch = Hitch.SAME_PROVINCE
    elif source.realm != target.realm:
        order.hitch = Hitch.NOT_JOINED
    else:
        order.divisions = min(order.asked, spare_divisions(source))
        if order.divisions < order.asked:
            order.hitch = Hitch.TOO_FEW_DIVISIONS
        source.divisions -= order.divisions
        target.divisions += order.divisions

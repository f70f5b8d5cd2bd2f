"""Step 3: attacks, each fought to the end."""

from ..kernel import kernel, small_kernel
from .board import are_bordering
from .capitals import attack_horizon, put_out
from .constants import GARRISON, NOBODY
from .dice import roll
from .holdings import hand_over, spare_divisions
from .state import Game, Hitch, Order, Stage


@kernel
def attack_hitch(game: Game, source: int, target: int) -> Hitch:
    """What, if anything, forbids this attack now."""
    seat = game.state.seat
    if game.state.stage == Stage.MOVE:
        return Hitch.AFTER_MOVES
    if game.provinces[source].owner != seat:
        return Hitch.FOREIGN_SOURCE
    if game.provinces[target].owner == seat:
        return Hitch.OWN_TARGET
    if not are_bordering(game, source, target):
        return Hitch.NOT_BORDERING
    if spare_divisions(game.provinces[source]) == 0:
        return Hitch.TOO_FEW_DIVISIONS
    if game.sites[target].distance[seat] >= attack_horizon(game, seat):
        return Hitch.NOT_NEARER
    return Hitch.NONE


@small_kernel
def attack(game: Game, order: Order) -> None:
    """All divisions but one attack, and those that survive a victory move in."""
    order.hitch = attack_hitch(game, order.source, order.target)
    if order.hitch:
        return
    source, target = game.provinces[order.source], game.provinces[order.target]
    order.divisions, source.divisions = spare_divisions(source), GARRISON
    order.defender, order.defenders = target.owner, target.divisions
    _fight(game, order)
    target.divisions = order.attackers_left + order.defenders_left
    if order.attackers_left:
        hand_over(game, order.target, game.state.seat)
        if order.defender != NOBODY and game.factions[order.defender].provinces == 0:
            put_out(game, order.defender)


@small_kernel
def _fight(game: Game, order: Order) -> None:
    """The lower sum loses the difference, until one side has nothing left."""
    attackers, defenders, order.first_roll = order.divisions, order.defenders, game.state.rolls
    while attackers > 0 and defenders > 0:
        attacker_sum, defender_sum = roll(game)
        attackers -= max(defender_sum - attacker_sum, 0)
        defenders -= max(attacker_sum - defender_sum, 0)
    order.attackers_left, order.defenders_left = max(attackers, 0), max(defenders, 0)
    order.rolls = game.state.rolls - order.first_roll

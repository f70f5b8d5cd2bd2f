"""Steps 9 and 11: repairs, new fleets, and gathering."""

from ..kernel import small_kernel
from .constants import ENERGEL, FLEET_COST, MAX_HP, NOBODY, NOWHERE, RESOURCES
from .pieces import commission, find_fleet, listed_orders, muster
from .state import REPAIRS, Game, Hitch, Order, System


@small_kernel
def produce(game: Game) -> None:
    """Step 9. A system spends only its own Energel, so every repair may come before every build."""
    for order in listed_orders(game, REPAIRS):
        _repair(game, order)
    built = False
    for system in game.systems:
        for _ in range(min(system.build, system.stock[ENERGEL] // FLEET_COST) * (not system.taken)):
            if game.empires[system.owner].fleet_count < game.state.max_fleets:
                _build(game, system)
                built = True
    if built:
        muster(game)


@small_kernel
def _repair(game: Game, order: Order) -> None:
    system, slot = game.systems[order.system], find_fleet(game, order.seat, order.receiver)
    if system.owner != order.seat or system.taken:
        order.amount, order.hitch = 0, Hitch.FOREIGN_SYSTEM
    elif slot == NOWHERE or game.fleets[slot].newcomer:
        order.amount, order.hitch = 0, Hitch.GONE
    elif game.fleets[slot].sector != system.sector:
        order.amount, order.hitch = 0, Hitch.APART
    else:
        fleet = game.fleets[slot]
        hp = min(order.amount, system.stock[ENERGEL], MAX_HP - fleet.hp)
        fleet.hp += hp
        system.stock[ENERGEL] -= hp
        if hp < order.amount:
            order.amount, order.hitch = hp, Hitch.FULL if fleet.hp == MAX_HP else Hitch.NO_ENERGEL


@small_kernel
def _build(game: Game, system: System) -> None:
    system.stock[ENERGEL] -= FLEET_COST
    system.builds += 1
    fleet = game.fleets[game.state.fleet_count]
    game.state.fleet_count += 1
    fleet.sector, fleet.hp = system.sector, MAX_HP
    for resource in range(RESOURCES):
        fleet.cargo[resource] = 0
    commission(game, fleet, system.owner)


@small_kernel
def gather(game: Game) -> None:
    """Step 11: each owned system adds its income to its stock."""
    for system in game.systems:
        for column in range(4):
            system.stock[column] += system.income[column] * (system.owner != NOBODY)

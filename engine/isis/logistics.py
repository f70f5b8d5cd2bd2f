"""Steps 1 to 3: scuttling, transfers and power."""

from ..kernel import kernel, small_kernel
from .constants import BELLEVIDIUM, ENERGEL, MAX_CARGO, NOWHERE, RAHTIUM, Spell
from .pieces import find_fleet, listed_orders, live_fleets, muster, sector_of, system_piece
from .spells import is_cast, spell_orders, works_in
from .state import Fleet, Game, Order, OrderKind


@kernel
def scuttle_fleets(game: Game) -> None:
    """Step 1: a fleet so ordered, with Energel aboard, is removed."""
    scuttled = False
    for fleet in live_fleets(game):
        if fleet.scuttle and fleet.cargo[ENERGEL] > 0:
            fleet.hp, scuttled = 0, True
    if scuttled:
        muster(game)


@kernel
def make_transfers(game: Game) -> None:
    """Step 2: Fardrops over any distance, then transfers within a sector."""
    for order in spell_orders(game):
        if is_cast(order, Spell.FARDROP):
            origin = sector_of(game, order.seat, order.giver)
            target = sector_of(game, order.seat, order.receiver)
            present = origin != NOWHERE and target != NOWHERE
            if present and works_in(game, order, origin) and works_in(game, order, target):
                _hand_over(game, order, 1)
    for order in listed_orders(game):
        if order.kind == OrderKind.TRANSFER and order.giver != order.receiver:
            origin = sector_of(game, order.seat, order.giver)
            if origin != NOWHERE and origin == sector_of(game, order.seat, order.receiver):
                _hand_over(game, order, order.amount)


@kernel
def power_fleets(game: Game) -> None:
    """Step 3: a fleet pays 1 Energel to be powered for the month."""
    for fleet in live_fleets(game):
        fleet.powered = fleet.cargo[ENERGEL] > 0 and not fleet.go_dark and not game.empires[fleet.seat].out
        fleet.cargo[ENERGEL] -= fleet.powered


@small_kernel
def room_aboard(fleet: Fleet) -> int:
    return MAX_CARGO - fleet.cargo[ENERGEL] - fleet.cargo[RAHTIUM] - fleet.cargo[BELLEVIDIUM]


@kernel
def _hand_over(game: Game, order: Order, amount: int) -> None:
    """Move the least of the amount, the giver's stock and a receiving fleet's room."""
    if order.receiver > 0:
        amount = min(amount, room_aboard(game.fleets[find_fleet(game, order.seat, order.receiver)]))
    taken = -_add_to(game, order, order.giver, -amount)
    _add_to(game, order, order.receiver, taken)


@small_kernel
def _add_to(game: Game, order: Order, piece: int, change: int) -> int:
    """Change a piece's holding of the order's resource, to no less than 0. Returns the change made."""
    if piece < 0:
        stock = game.systems[system_piece(piece)].stock
        change = max(change, -stock[order.resource])
        stock[order.resource] += change
    else:
        cargo = game.fleets[find_fleet(game, order.seat, piece)].cargo
        change = max(change, -cargo[order.resource])
        cargo[order.resource] += change
    return change

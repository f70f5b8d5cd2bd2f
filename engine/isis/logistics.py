"""Steps 1 to 3: scuttling, transfers and power."""

from typing import NamedTuple

from ..kernel import kernel, small_kernel
from .constants import BELLEVIDIUM, ENERGEL, MAX_CARGO, NOWHERE, RAHTIUM, Spell
from .pieces import find_fleet, listed_orders, live_fleets, remove_destroyed, system_piece
from .spells import castings, works_in
from .state import TRANSFERS, Game, Hitch, Order


class _Hold(NamedTuple):
    """One end of a transfer."""

    place: int  # a fleet's slot, or a system as a piece
    sector: int  # NOWHERE if the piece is gone or is not the empire's
    holding: int
    room: int


@small_kernel
def scuttle_fleets(game: Game) -> None:
    """Step 1: a fleet so ordered, with Energel aboard, is removed."""
    scuttled = False
    for fleet in live_fleets(game):
        if fleet.scuttle and fleet.cargo[ENERGEL] > 0:
            fleet.hp, scuttled = 0, True
    if scuttled:
        remove_destroyed(game)


@small_kernel
def make_transfers(game: Game) -> None:
    """Step 2: Fardrops over any distance, then transfers within a sector."""
    for order in castings(game, Spell.FARDROP):
        if order.spell == Spell.FARDROP:
            giver, receiver = _locate(game, order, order.giver), _locate(game, order, order.receiver)
            present = giver.sector != NOWHERE and receiver.sector != NOWHERE
            # Noted whether or not a Dispell cancels it, as that may be a secret.
            if order.amount > min(giver.holding, receiver.room) * present:
                order.hitch = _shortfall(order, giver, receiver, True)
            if present and works_in(game, order, giver.sector) and works_in(game, order, receiver.sector):
                _hand_over(game, order, giver, receiver)
    for order in listed_orders(game, TRANSFERS):
        giver, receiver = _locate(game, order, order.giver), _locate(game, order, order.receiver)
        moved = 0
        if (giver.sector == receiver.sector) & (giver.sector != NOWHERE) & (order.giver != order.receiver):
            moved = _hand_over(game, order, giver, receiver)
        if moved < order.amount:
            order.amount, order.hitch = moved, _shortfall(order, giver, receiver, False)


@small_kernel
def power_fleets(game: Game) -> None:
    """Step 3: a fleet pays 1 Energel to be powered for the month."""
    for fleet in live_fleets(game):
        fleet.powered = (fleet.cargo[ENERGEL] > 0) & (not fleet.go_dark) & (game.empires[fleet.seat].out == 0)
        fleet.cargo[ENERGEL] -= fleet.powered


@small_kernel
def _locate(game: Game, order: Order, piece: int) -> _Hold:
    if piece < 0:
        system = game.systems[system_piece(piece)]
        sector = system.sector if system.owner == order.seat else NOWHERE
        return _Hold(piece, sector, system.stock[order.resource], MAX_CARGO)
    slot = find_fleet(game, order.seat, piece)
    if slot == NOWHERE:
        return _Hold(slot, NOWHERE, 0, 0)
    cargo = game.fleets[slot].cargo
    room = MAX_CARGO - cargo[ENERGEL] - cargo[RAHTIUM] - cargo[BELLEVIDIUM]
    return _Hold(slot, game.fleets[slot].sector, cargo[order.resource], room)


@small_kernel
def _hand_over(game: Game, order: Order, giver: _Hold, receiver: _Hold) -> int:
    amount = min(order.amount, giver.holding, receiver.room)
    for hold, change in ((giver, -amount), (receiver, amount)):
        if hold.place < 0:
            game.systems[system_piece(hold.place)].stock[order.resource] += change
        else:
            game.fleets[hold.place].cargo[order.resource] += change
    return amount


@kernel
def _shortfall(order: Order, giver: _Hold, receiver: _Hold, at_any_distance: bool) -> Hitch:
    if giver.sector == NOWHERE or receiver.sector == NOWHERE:
        return Hitch.GONE
    if order.giver == order.receiver:
        return Hitch.SAME_PIECE
    if giver.sector != receiver.sector and not at_any_distance:
        return Hitch.APART
    return Hitch.TOO_LITTLE if giver.holding <= receiver.room else Hitch.NO_ROOM

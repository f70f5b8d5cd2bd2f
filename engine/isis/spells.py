"""Step 0: paying for spells, Dispells, and the spells that act at once. The rest act in their own steps."""

from ..kernel import kernel, small_kernel
from ..records import Table
from .constants import MAX_HP, NOWHERE, POTENTIAL, SPELL_COSTS, Spell, Terrain
from .pieces import find_fleet, listed_orders, live_fleets, muster, precedence, sector_of
from .state import Fleet, Game, Order, OrderKind


@kernel
def cast_spells(game: Game) -> None:
    """Step 0. New plans need no work here: giving the order writes them."""
    game.state.spell_count = 0
    for order in listed_orders(game):
        order.paid = order.kind == OrderKind.SPELL and _pay_for(game, order)
        game.state.spell_count += order.paid
    if game.state.spell_count:
        _lay_dispells(game)
        _change_hp_and_mettle(game)


@small_kernel
def spell_orders(game: Game) -> Table[Order]:
    """The orders among which `is_cast` may find a spell."""
    return game.orders[: game.state.order_count if game.state.spell_count else 0]


@small_kernel
def is_cast(order: Order, spell: Spell) -> bool:
    return order.paid and order.spell == spell


@small_kernel
def works_in(game: Game, order: Order, sector: int) -> bool:
    """Whether no Dispell cancels a spell there."""
    return order.spell >= game.effects[sector].dispell and not game.sectors[sector].by_well


@kernel
def enchanted_fleet(game: Game, order: Order) -> int:
    """The slot of the fleet that a spell names; NOWHERE if it is gone or the spell fails where it is."""
    slot = find_fleet(game, order.seat, order.receiver)
    return slot if slot != NOWHERE and works_in(game, order, game.fleets[slot].sector) else NOWHERE


@kernel
def _pay_for(game: Game, order: Order) -> bool:
    payer, cost = game.systems[order.system], SPELL_COSTS[order.spell]
    if payer.owner != order.seat or payer.stock[POTENTIAL] < cost or not _is_well_aimed(game, order):
        return False
    payer.stock[POTENTIAL] -= cost
    return True


@small_kernel
def _is_well_aimed(game: Game, order: Order) -> bool:
    if order.spell == Spell.FARDROP:
        return (
            order.giver != order.receiver
            and sector_of(game, order.seat, order.giver) != NOWHERE
            and sector_of(game, order.seat, order.receiver) != NOWHERE
        )
    if order.spell == Spell.SHIELD or order.spell == Spell.BLESSING_FROM_HIGH or order.spell == Spell.RESTORE:
        return sector_of(game, order.seat, order.receiver) != NOWHERE
    return order.sector != NOWHERE and game.sectors[order.sector].terrain != Terrain.EDGE


@small_kernel
def _lay_dispells(game: Game) -> None:
    for order in spell_orders(game):
        if is_cast(order, Spell.MINOR_DISPELL) or is_cast(order, Spell.MAJOR_DISPELL):
            effects = game.effects[order.sector]
            effects.dispell = max(effects.dispell, order.spell)


@kernel
def _change_hp_and_mettle(game: Game) -> None:
    for order in spell_orders(game):
        if is_cast(order, Spell.RESTORE) or is_cast(order, Spell.BLESSING_FROM_HIGH):
            slot, change = enchanted_fleet(game, order), 1
        elif is_cast(order, Spell.SPACIAL_IMPLOSION) or is_cast(order, Spell.HAUNTING_CRY):
            slot, change = _cursed_fleet(game, order), -1
        else:
            continue
        if slot == NOWHERE:
            continue
        if order.spell == Spell.RESTORE or order.spell == Spell.SPACIAL_IMPLOSION:
            game.fleets[slot].hp_change += change
        else:
            game.fleets[slot].mettle_change += change
    for fleet in live_fleets(game):
        fleet.hp = min(max(fleet.hp + fleet.hp_change, 0), MAX_HP)
    muster(game)


@small_kernel
def _cursed_fleet(game: Game, order: Order) -> int:
    """The slot of the strongest hostile fleet in a spell's sector, or NOWHERE."""
    strongest = NOWHERE
    if works_in(game, order, order.sector):
        for slot in range(game.state.fleet_count):
            fleet = game.fleets[slot]
            hostile = fleet.sector == order.sector and fleet.seat != order.seat
            if hostile and (strongest == NOWHERE or _is_stronger(game, fleet, game.fleets[strongest])):
                strongest = slot
    return strongest


@small_kernel
def _is_stronger(game: Game, fleet: Fleet, other: Fleet) -> bool:
    if fleet.hp != other.hp:
        return fleet.hp > other.hp
    return (precedence(game, fleet.seat), fleet.number) < (precedence(game, other.seat), other.number)

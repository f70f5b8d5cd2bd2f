"""Step 0: paying for spells, Dispells, and the spells that act at once. The rest act in their own steps."""

from ..kernel import kernel, small_kernel
from ..records import Table
from .constants import MAX_HP, NOWHERE, POTENTIAL, SPELL_COSTS, Spell, Terrain
from .pieces import find_fleet, listed_orders, live_fleets, precedence, remove_destroyed, sector_of
from .state import SPELLS, Fleet, Game, Hitch, Order


@small_kernel
def cast_spells(game: Game) -> None:
    """Step 0. New plans need no work here: giving the order writes them."""
    for order in listed_orders(game, SPELLS):
        _pay_for(game, order)
        game.state.spells_cast |= (order.amount > 0) << order.spell
    for order in castings(game, Spell.MINOR_DISPELL, Spell.MAJOR_DISPELL):
        if order.amount and (order.spell == Spell.MINOR_DISPELL or order.spell == Spell.MAJOR_DISPELL):
            game.effects[order.sector].dispell = max(game.effects[order.sector].dispell, order.spell)
    _change_mettle(game)
    _change_hp(game)


@small_kernel
def castings(game: Game, spell: Spell, other: Spell | None = None) -> Table[Order]:
    """The month's spell orders; none if no such spell was cast, to save the search."""
    wanted = 1 << spell.value if other is None else 1 << spell.value | 1 << other.value
    return game.orders[SPELLS][: game.state.order_counts[SPELLS] * (game.state.spells_cast & wanted > 0)]


@small_kernel
def casts_working(game: Game, order: Order, spell: Spell) -> int:
    """How many times an order casts this spell, with effect, on its sector."""
    return (
        order.amount if order.spell == spell and order.amount and works_in(game, order, order.sector) else 0
    )


@small_kernel
def works_in(game: Game, order: Order, sector: int) -> bool:
    """Whether no Dispell cancels a spell there."""
    return order.spell >= game.effects[sector].dispell and not game.sectors[sector].by_well


@small_kernel
def enchanted_fleet(game: Game, order: Order) -> int:
    """The slot of the fleet that a spell names; NOWHERE if it is gone or the spell fails where it is."""
    slot = find_fleet(game, order.seat, order.receiver)
    return slot if slot != NOWHERE and works_in(game, order, game.fleets[slot].sector) else NOWHERE


@small_kernel
def _pay_for(game: Game, order: Order) -> None:
    payer, cost = game.systems[order.system], SPELL_COSTS[order.spell]
    allowed = payer.owner == order.seat and _is_well_aimed(game, order)
    casts = min(order.amount, payer.stock[POTENTIAL] // cost) * allowed
    if casts < order.amount:
        order.amount, order.hitch = casts, Hitch.NO_POTENTIAL if allowed else Hitch.ILL_AIMED
        if payer.owner != order.seat:
            order.hitch = Hitch.FOREIGN_SYSTEM
    payer.stock[POTENTIAL] -= order.amount * cost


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
def _change_mettle(game: Game) -> None:
    for order in castings(game, Spell.BLESSING_FROM_HIGH, Spell.HAUNTING_CRY):
        slot, change = _aim(game, order, Spell.BLESSING_FROM_HIGH, Spell.HAUNTING_CRY)
        if slot != NOWHERE:
            game.fleets[slot].mettle_change += change


@small_kernel
def _change_hp(game: Game) -> None:
    """Restores and Implosions on one fleet are netted."""
    changed = False
    for order in castings(game, Spell.RESTORE, Spell.SPACIAL_IMPLOSION):
        slot, change = _aim(game, order, Spell.RESTORE, Spell.SPACIAL_IMPLOSION)
        if slot != NOWHERE:
            game.fleets[slot].hp_change += change
            changed = True
    if changed:
        for fleet in live_fleets(game):
            fleet.hp = min(max(fleet.hp + fleet.hp_change, 0), MAX_HP)
        remove_destroyed(game)


@kernel
def _aim(game: Game, order: Order, boon: Spell, curse: Spell) -> tuple[int, int]:
    """The slot of the fleet that either spell touches (or NOWHERE), and by how much."""
    if order.spell == boon:
        return enchanted_fleet(game, order), order.amount
    return _cursed_fleet(game, order) if casts_working(game, order, curse) else NOWHERE, -order.amount


@small_kernel
def _cursed_fleet(game: Game, order: Order) -> int:
    """The slot of the strongest hostile fleet in a spell's sector, or NOWHERE."""
    strongest = NOWHERE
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

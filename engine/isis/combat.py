"""Step 7: who fights whom, who supplies them, and who wins. `clash.py` has the sums of a round."""

from ..kernel import small_kernel
from ..records import Array
from .clash import Units, clash, field_units, less, muster_force, total
from .constants import BELLEVIDIUM, ENERGEL, MAX_EMPIRES, MAX_METTLE, RAHTIUM, ROUNDS, WILDS_PER_COMBAT
from .pieces import effective_mettle, fleets_of, live_fleets, precedence, remove_destroyed, take_damage
from .state import Battle, Fleet, Game


@small_kernel
def fight_combats(game: Game) -> None:
    """Step 7: in each sector with powered fleets of two empires or more, hostile pairs fight."""
    for fleet in live_fleets(game):
        game.effects[fleet.sector].powered_by |= fleet.powered << fleet.seat
    destroyed = False
    for fleet in live_fleets(game):
        effects = game.effects[fleet.sector]
        if effects.powered_by & (effects.powered_by - 1):
            effects.powered_by = 0  # so that the sector is fought over once
            melee = _line_up(game, fleet.sector)
            paired = 2 * _pair_fleets(game, melee)
            for first in range(0, paired, 2):
                a, b = game.fleets[melee[first]], game.fleets[melee[first + 1]]
                destroyed |= _fight(game, a, b, melee[paired:])
    if destroyed:
        remove_destroyed(game)


@small_kernel
def _line_up(game: Game, sector: int) -> Array:
    """The slots of a sector's powered fleets, by HP, effective Mettle, precedence and number."""
    melee, count = game.melee, 0
    for slot in range(game.state.fleet_count):
        melee[count] = slot
        count += (game.fleets[slot].sector == sector) & game.fleets[slot].powered
    # An empire's fleets are in order of number already, and equals keep their order.
    for late in range(1, count):
        standing, place = _standing(game, game.fleets[melee[late]]), late
        while place > 0 and _standing(game, game.fleets[melee[place - 1]]) < standing:
            place -= 1
        _move_up(melee, late, place)
    return melee[:count]


@small_kernel
def _standing(game: Game, fleet: Fleet) -> int:
    return (fleet.hp * (MAX_METTLE + 1) + effective_mettle(fleet)) * MAX_EMPIRES - precedence(
        game, fleet.seat
    )


@small_kernel
def _move_up(melee: Array, late: int, place: int) -> None:
    for position in range(late, place, -1):
        melee[position], melee[position - 1] = melee[position - 1], melee[position]


@small_kernel
def _pair_fleets(game: Game, melee: Array) -> int:
    """The first unpaired fleet fights the first one hostile to it, which moves up beside it.

    All pairs are made before any combat, as the fleets left over supply them all. Returns their number.
    """
    for first in range(0, len(melee), 2):
        fleet, second = game.fleets[melee[first]], first + 1
        while second < len(melee) and game.fleets[melee[second]].seat == fleet.seat:
            second += 1
        if second == len(melee):
            return first // 2
        fleet.fights = game.fleets[melee[second]].fights = True
        _move_up(melee, second, first + 1)
    return len(melee) // 2


@small_kernel
def _fight(game: Game, a: Fleet, b: Fleet, unpaired: Array) -> bool:
    """Returns whether a fleet was destroyed."""
    log_a, log_b = _open_log(game, a, b), _open_log(game, b, a)
    wilds_a, wilds_b = min(effective_mettle(a), WILDS_PER_COMBAT), min(effective_mettle(b), WILDS_PER_COMBAT)
    store_a, store_b = opening_a, opening_b = _store(game, a, unpaired), _store(game, b, unpaired)
    lead = 0  # the HP that `a` has taken from `b`, less those that it has lost
    for round_ in range(ROUNDS):
        force_a, force_b = (
            muster_force(a, round_, wilds_a, store_a),
            muster_force(b, round_, wilds_b, store_b),
        )
        wilds_a, wilds_b = wilds_a - force_a.wilds, wilds_b - force_b.wilds
        units_a, units_b = field_units(force_a, force_b), field_units(force_b, force_a)
        damage_a, damage_b, losses_a, losses_b = clash(units_a, store_a, units_b, store_b)
        store_a, store_b = less(store_a, losses_a), less(store_b, losses_b)
        lost_a, lost_b = take_damage(a, damage_a), take_damage(b, damage_b)
        lead += lost_b - lost_a
        _log_round(log_a, units_a, units_b, lost_b, lost_a)
        _log_round(log_b, units_b, units_a, lost_a, lost_b)
        if a.hp == 0 or b.hp == 0:
            lead = a.hp - b.hp
            break
    # Nothing else draws on the stores during a combat, so its losses can be paid in one go.
    _lose_units(game, a, less(opening_a, store_a))
    _lose_units(game, b, less(opening_b, store_b))
    _take_result(a, log_a, lead)
    _take_result(b, log_b, -lead)
    return a.hp == 0 or b.hp == 0


@small_kernel
def _supplies(supplier: Fleet, fleet: Fleet) -> bool:
    willing = supplier.powered & (not supplier.fights) & (not supplier.withhold_supply)
    return willing & (supplier.seat == fleet.seat) & (supplier.sector == fleet.sector)


@small_kernel
def _store(game: Game, fleet: Fleet, unpaired: Array) -> Units:
    energel, rahtium, bellevidium = fleet.cargo[ENERGEL], fleet.cargo[RAHTIUM], fleet.cargo[BELLEVIDIUM]
    for slot in unpaired:
        other = game.fleets[slot]
        supplies = _supplies(other, fleet)
        energel += other.cargo[ENERGEL] * supplies
        rahtium += other.cargo[RAHTIUM] * supplies
        bellevidium += other.cargo[BELLEVIDIUM] * supplies
    return energel, rahtium, bellevidium


@small_kernel
def _lose_units(game: Game, fleet: Fleet, losses: Units) -> None:
    """From the fleet's own cargo first, then from its suppliers by number."""
    owed = _pay(fleet, losses)
    if total(owed):
        for supplier in fleets_of(game, fleet.seat):
            if _supplies(supplier, fleet):
                owed = _pay(supplier, owed)


@small_kernel
def _pay(fleet: Fleet, owed: Units) -> Units:
    """Returns what is still owed."""
    cargo = fleet.cargo
    paid = min(owed[0], cargo[0]), min(owed[1], cargo[1]), min(owed[2], cargo[2])
    cargo[0], cargo[1], cargo[2] = less((cargo[0], cargo[1], cargo[2]), paid)
    return less(owed, paid)


@small_kernel
def _take_result(fleet: Fleet, log: Battle, lead: int) -> None:
    fleet.beaten = lead < 0
    fleet.mettle = max(fleet.mettle - 1, 0) if fleet.beaten else min(fleet.mettle + 1, MAX_METTLE)
    log.result = min(max(lead, -1), 1)


@small_kernel
def _open_log(game: Game, fleet: Fleet, enemy: Fleet) -> Battle:
    empire = game.empires[fleet.seat]
    log: Battle = game.battles[fleet.seat, empire.battle_count]
    empire.battle_count += 1
    log.fleet, log.sector, log.enemy, log.rounds = fleet.number, fleet.sector, enemy.seat, 0
    return log


@small_kernel
def _log_round(log: Battle, fielded: Units, faced: Units, dealt: int, taken: int) -> None:
    own, hostile = log.fielded[log.rounds], log.faced[log.rounds]
    own[0], own[1], own[2] = fielded
    hostile[0], hostile[1], hostile[2] = faced
    log.dealt[log.rounds], log.taken[log.rounds] = dealt, taken
    log.rounds += 1

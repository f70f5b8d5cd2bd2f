"""Step 7: who fights whom, who supplies them, and who wins. `clash.py` has the sums of a round."""

from ..kernel import kernel, small_kernel
from .clash import Force, Units, clash, field_units, muster_force
from .constants import MAX_METTLE, NOBODY, NOWHERE, RESOURCES, ROUNDS, WILDS_PER_COMBAT
from .pieces import effective_mettle, fleets_of, live_fleets, muster, precedence, take_damage
from .state import Battle, Fleet, Game


@kernel
def fight_combats(game: Game) -> None:
    """Step 7. All pairs are made first, as the fleets left unpaired supply every combat in their sector."""
    contested = False
    for fleet in live_fleets(game):
        if fleet.powered:
            game.effects[fleet.sector].powered_by |= 1 << fleet.seat
            contested |= game.effects[fleet.sector].powered_by != 1 << fleet.seat
    if not contested:
        return
    for sector in range(len(game.effects)):
        empires_present = game.effects[sector].powered_by
        if empires_present & (empires_present - 1):
            for pair in range(_pair_fleets(game, sector)):
                _fight(game, _paired(game, sector, 2 * pair + 1), _paired(game, sector, 2 * pair + 2))
    muster(game)


@small_kernel
def _pair_fleets(game: Game, sector: int) -> int:
    """The first unpaired fleet fights the first one hostile to it. Returns the number of pairs."""
    pairs = 0
    while True:
        first = _first_unpaired(game, sector, NOBODY)
        second = NOWHERE if first == NOWHERE else _first_unpaired(game, sector, game.fleets[first].seat)
        if second == NOWHERE:
            return pairs
        game.fleets[first].pairing, game.fleets[second].pairing = 2 * pairs + 1, 2 * pairs + 2
        pairs += 1


@kernel
def _first_unpaired(game: Game, sector: int, hostile_to: int) -> int:
    """The slot of the first by HP, effective Mettle, precedence and number; or NOWHERE."""
    first, best = NOWHERE, (0, 0, 0)
    for slot in range(game.state.fleet_count):
        fleet = game.fleets[slot]
        if fleet.sector == sector and fleet.powered and not fleet.pairing and fleet.seat != hostile_to:
            # An empire's fleets are in order of number, so the earlier of two equals stays first.
            standing = (int(fleet.hp), effective_mettle(fleet), -precedence(game, fleet.seat))
            if standing > best:
                first, best = slot, standing
    return first


@small_kernel
def _paired(game: Game, sector: int, pairing: int) -> Fleet:
    slot = 0
    while game.fleets[slot].sector != sector or game.fleets[slot].pairing != pairing:
        slot += 1
    return game.fleets[slot]


@kernel
def _fight(game: Game, a: Fleet, b: Fleet) -> None:
    log_a, log_b = _open_log(game, a, b), _open_log(game, b, a)
    wilds_a, wilds_b = min(effective_mettle(a), WILDS_PER_COMBAT), min(effective_mettle(b), WILDS_PER_COMBAT)
    lead = 0  # the HP that `a` has taken from `b`, less those that it has lost
    for round_ in range(ROUNDS):
        force_a, force_b = _force(game, a, round_, wilds_a), _force(game, b, round_, wilds_b)
        wilds_a, wilds_b = wilds_a - force_a.wilds, wilds_b - force_b.wilds
        units_a, units_b = field_units(force_a, force_b), field_units(force_b, force_a)
        damage_a, damage_b, losses_a, losses_b = clash(units_a, force_a.store, units_b, force_b.store)
        _lose_units(game, a, losses_a)
        _lose_units(game, b, losses_b)
        lost_a, lost_b = take_damage(a, damage_a), take_damage(b, damage_b)
        lead += lost_b - lost_a
        _log_round(log_a, units_a, units_b, lost_b, lost_a)
        _log_round(log_b, units_b, units_a, lost_a, lost_b)
        if a.hp == 0 or b.hp == 0:
            lead = a.hp - b.hp
            break
    _take_result(a, log_a, lead)
    _take_result(b, log_b, -lead)


@small_kernel
def _supplies(supplier: Fleet, fleet: Fleet) -> bool:
    idle = supplier.powered and not supplier.pairing
    return supplier.sector == fleet.sector and idle and not supplier.withhold_supply


@kernel
def _force(game: Game, fleet: Fleet, round_: int, wilds_left: int) -> Force:
    energel, rahtium, bellevidium = 0, 0, 0
    for other in fleets_of(game, fleet.seat):
        if other.number == fleet.number or _supplies(other, fleet):
            energel += other.cargo[0]
            rahtium += other.cargo[1]
            bellevidium += other.cargo[2]
    return muster_force(fleet, round_, wilds_left, (energel, rahtium, bellevidium))


@kernel
def _lose_units(game: Game, fleet: Fleet, losses: Units) -> None:
    """From the fleet's own cargo first, then from its suppliers by number."""
    for resource in range(RESOURCES):
        owed = _pay(fleet, resource, losses[resource])
        if owed:
            for supplier in fleets_of(game, fleet.seat):
                if _supplies(supplier, fleet):
                    owed = _pay(supplier, resource, owed)


@small_kernel
def _pay(fleet: Fleet, resource: int, owed: int) -> int:
    paid = min(owed, fleet.cargo[resource])
    fleet.cargo[resource] -= paid
    return owed - paid


@kernel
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


@kernel
def _log_round(log: Battle, fielded: Units, faced: Units, dealt: int, taken: int) -> None:
    for resource in range(RESOURCES):
        log.fielded[log.rounds, resource] = fielded[resource]
        log.faced[log.rounds, resource] = faced[resource]
    log.dealt[log.rounds], log.taken[log.rounds] = dealt, taken
    log.rounds += 1

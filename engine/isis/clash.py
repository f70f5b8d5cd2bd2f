"""One round of combat: the units that each fleet fields, and what they do to each other."""

from typing import NamedTuple

from ..kernel import kernel, small_kernel
from .constants import BELLEVIDIUM, ENERGEL, LEAST_DAMAGE, RAHTIUM, WILDS
from .state import Fleet

Units = tuple[int, int, int]  # Energel, Rahtium, Bellevidium
_DIGIT = 16  # more than any damage or loss of one round
_DIRE = _DIGIT**3


class Force(NamedTuple):
    """What a fleet brings to a round, before its wilds become units."""

    fixed: Units
    wilds: int
    store: Units


@small_kernel
def total(units: Units) -> int:
    return units[0] + units[1] + units[2]


@small_kernel
def less(units: Units, taken: Units) -> Units:
    return units[0] - taken[0], units[1] - taken[1], units[2] - taken[2]


@small_kernel
def muster_force(fleet: Fleet, round_: int, wilds_left: int, store: Units) -> Force:
    """The plan's row, cut to the store, to the Mettle left, and then to the fleet's HP."""
    energel = min(fleet.plan[round_, ENERGEL], store[ENERGEL])
    rahtium = min(fleet.plan[round_, RAHTIUM], store[RAHTIUM])
    bellevidium = min(fleet.plan[round_, BELLEVIDIUM], store[BELLEVIDIUM])
    wilds = min(fleet.plan[round_, WILDS], wilds_left, total(store) - energel - rahtium - bellevidium)
    while energel + rahtium + bellevidium + wilds > fleet.hp:
        if energel + rahtium + bellevidium == 0:
            wilds -= 1
        elif energel >= max(rahtium, bellevidium):
            energel -= 1
        elif rahtium >= bellevidium:
            rahtium -= 1
        else:
            bellevidium -= 1
    return Force((energel, rahtium, bellevidium), wilds, store)


@small_kernel
def field_units(force: Force, enemy: Force) -> Units:
    return _choose_wilds(force, enemy) if force.wilds else force.fixed


@kernel
def _choose_wilds(force: Force, enemy: Force) -> Units:
    """The units whose worst case is least; of equals, those with fewest wilds as Energel, then as Rahtium."""
    best, least = force.fixed, _DIRE
    for energel in range(force.wilds + 1):
        for rahtium in range(force.wilds - energel + 1):
            units = _with_wilds(force, energel, rahtium)
            if _is_in_store(units, force.store):
                worst = _worst_case(units, force.store, enemy, least)
                if worst < least:
                    best, least = units, worst
    return best


@small_kernel
def _worst_case(units: Units, store: Units, enemy: Force, bad_enough: int) -> int:
    """A case is (damage taken, units lost, minus damage dealt) as one number. Stops at `bad_enough`."""
    worst = -_DIRE
    for energel in range(enemy.wilds + 1):
        for rahtium in range(enemy.wilds - energel + 1):
            against = _with_wilds(enemy, energel, rahtium)
            taken, dealt, losses, _ = clash(units, store, against, enemy.store)
            case = (taken * _DIGIT + total(losses)) * _DIGIT - dealt
            worst = max(worst, case if _is_in_store(against, enemy.store) else worst)
        if worst >= bad_enough:
            break
    return worst


@small_kernel
def _with_wilds(force: Force, energel: int, rahtium: int) -> Units:
    return (
        force.fixed[0] + energel,
        force.fixed[1] + rahtium,
        force.fixed[2] + force.wilds - energel - rahtium,
    )


@small_kernel
def _is_in_store(units: Units, store: Units) -> bool:
    return (units[0] <= store[0]) & (units[1] <= store[1]) & (units[2] <= store[2])


@small_kernel
def clash(a: Units, store_a: Units, b: Units, store_b: Units) -> tuple[int, int, Units, Units]:
    """The damage to `a` and to `b`, and the units that each loses."""
    countered_a, countered_b = _countered(a, b), _countered(b, a)
    hits_by_a, hits_by_b = total(a) - total(countered_a), total(b) - total(countered_b)
    shortfall = max(LEAST_DAMAGE - hits_by_a - hits_by_b, 0)
    damage_a = hits_by_b + shortfall // 2 + shortfall % 2 * (hits_by_a < hits_by_b)
    damage_b = hits_by_a + shortfall // 2 + shortfall % 2 * (hits_by_b < hits_by_a)
    return damage_a, damage_b, _losses(a, countered_a, store_a), _losses(b, countered_b, store_b)


@small_kernel
def _countered(units: Units, by: Units) -> Units:
    """Energel counters Rahtium, Rahtium counters Bellevidium, Bellevidium counters Energel."""
    return (
        min(units[ENERGEL], by[BELLEVIDIUM]),
        min(units[RAHTIUM], by[ENERGEL]),
        min(units[BELLEVIDIUM], by[RAHTIUM]),
    )


@small_kernel
def _losses(units: Units, countered: Units, store: Units) -> Units:
    """Of each resource fielded, 1 unit and those countered."""
    return (
        min(1 + countered[0], store[0]) * (units[0] > 0),
        min(1 + countered[1], store[1]) * (units[1] > 0),
        min(1 + countered[2], store[2]) * (units[2] > 0),
    )

"""One round of combat: the units that each fleet fields, and what they do to each other."""

from typing import NamedTuple

from ..kernel import kernel, small_kernel
from .constants import BELLEVIDIUM, ENERGEL, LEAST_DAMAGE, RAHTIUM, WILDS
from .state import Fleet

Units = tuple[int, int, int]  # Energel, Rahtium, Bellevidium


class Force(NamedTuple):
    """What a fleet brings to a round, before its wilds become units."""

    fixed: Units
    wilds: int
    store: Units


@small_kernel
def total(units: Units) -> int:
    return units[0] + units[1] + units[2]


@kernel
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


@kernel
def field_units(force: Force, enemy: Force) -> Units:
    """Turn wilds into the units whose worst case is least; of equals, fewest Energel, then Rahtium."""
    if force.wilds == 0:
        return force.fixed
    best, least = force.fixed, (1000, 0, 0)
    for energel in range(force.wilds + 1):
        for rahtium in range(force.wilds - energel + 1):
            units = _with_wilds(force, energel, rahtium)
            if _is_in_store(units, force.store):
                worst = _worst_case(units, force.store, enemy)
                if worst < least:
                    best, least = units, worst
    return best


@small_kernel
def _worst_case(units: Units, store: Units, enemy: Force) -> tuple[int, int, int]:
    worst = (-1, 0, 0)
    for energel in range(enemy.wilds + 1):
        for rahtium in range(enemy.wilds - energel + 1):
            against = _with_wilds(enemy, energel, rahtium)
            if _is_in_store(against, enemy.store):
                taken, dealt, losses, _ = clash(units, store, against, enemy.store)
                case = (taken, total(losses), -dealt)
                if case > worst:
                    worst = case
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
    return units[0] <= store[0] and units[1] <= store[1] and units[2] <= store[2]


@small_kernel
def clash(a: Units, store_a: Units, b: Units, store_b: Units) -> tuple[int, int, Units, Units]:
    """The damage to `a` and to `b`, and the units that each loses."""
    countered_a, countered_b = _countered(a, b), _countered(b, a)
    hits_by_a, hits_by_b = total(a) - total(countered_a), total(b) - total(countered_b)
    shortfall = max(LEAST_DAMAGE - hits_by_a - hits_by_b, 0)
    damage_a = hits_by_b + shortfall // 2 + (shortfall % 2 if hits_by_a < hits_by_b else 0)
    damage_b = hits_by_a + shortfall // 2 + (shortfall % 2 if hits_by_b < hits_by_a else 0)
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
        min(1 + countered[0], store[0]) if units[0] else 0,
        min(1 + countered[1], store[1]) if units[1] else 0,
        min(1 + countered[2], store[2]) if units[2] else 0,
    )

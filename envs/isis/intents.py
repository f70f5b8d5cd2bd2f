"""What a choice comes to, given what the seat knows. Scripts use the same sums to look ahead."""

from ...engine.isis.board import sectors_apart, window_offset
from ...engine.isis.clash import Units
from ...engine.isis.constants import (
    BELLEVIDIUM,
    DEFAULT_PLAN,
    ENERGEL,
    NOWHERE,
    RAHTIUM,
    RESOURCES,
    ROUNDS,
    UNITS_PER_ROUND,
    WILDS,
    WILDS_PER_COMBAT,
)
from ...engine.isis.knowledge import Memory, View, is_own, known_contacts
from ...engine.isis.routes import JUMPING, WALKING
from ...engine.isis.state import Fleet
from ...engine.kernel import small_kernel
from ...engine.records import Array
from .actions import HEAD_FOR


@small_kernel
def port_at(view: View, sector: int) -> int:
    """The seat's own system in a sector, or NOWHERE."""
    system = view.sectors[sector].system
    return system if is_own(view, view.systems[max(system, 0)]) else NOWHERE


@small_kernel
def cargo_of(fleet: Fleet) -> Units:
    return int(fleet.cargo[ENERGEL]), int(fleet.cargo[RAHTIUM]), int(fleet.cargo[BELLEVIDIUM])


@small_kernel
def cargo_after_loading(cargo: Units, load: Array, stock: Array) -> Units:
    """As near to `load` as the stock allows. Room left for want of one resource goes to B, then R."""
    rahtium_there, bellevidium_there = (
        cargo[RAHTIUM] + stock[RAHTIUM],
        cargo[BELLEVIDIUM] + stock[BELLEVIDIUM],
    )
    energel = min(load[ENERGEL], cargo[ENERGEL] + stock[ENERGEL])
    room = load[ENERGEL] + load[RAHTIUM] + load[BELLEVIDIUM] - energel
    rahtium = min(load[RAHTIUM], rahtium_there)
    bellevidium = min(room - rahtium, bellevidium_there)
    return energel, min(room - bellevidium, rahtium_there), bellevidium


@small_kernel
def destination_of(view: View, fleet: Fleet, move: int, can_jump: bool, width: int) -> int:
    place, route = move * (move < HEAD_FOR), view.routes[fleet.sector, max(move - HEAD_FOR, 0)]
    pace = JUMPING if can_jump & (route.months[JUMPING] < route.months[WALKING]) else WALKING
    nearby = fleet.sector + window_offset(place, width) * view.sectors[fleet.sector].in_reach[place]
    onward = route.first_step[pace]
    return nearby if move < HEAD_FOR else onward


@small_kernel
def quarry_near(view: View, sector: int) -> int:
    """Where a curse goes: to a contact in the sector, else the strongest within two, else the sector."""
    aim, most = sector, 0
    for contact in known_contacts(view):
        if contact.sector == sector:
            return sector
        near = sectors_apart(view.sectors[sector], contact) <= 2
        if near and contact.likely_hp > most and not view.sectors[contact.sector].by_well:
            aim, most = contact.sector, contact.likely_hp
    return aim


@small_kernel
def counter_in(memory: Memory, round_: int) -> int:
    """What does best against the units that enemies field in a round; at first, the default plan."""
    habits, best, best_edge = memory.habits[round_], ENERGEL, -1
    for resource in range(RESOURCES):
        countered, countering = (resource + 1) % RESOURCES, (resource + 2) % RESOURCES
        edge = 2 * (habits[countered] - habits[countering]) + (DEFAULT_PLAN[round_][countered] > 0)
        if edge > best_edge:
            best, best_edge = resource, edge
    return best


@small_kernel
def adopt_counter_plan(memory: Memory, fleet: Fleet) -> None:
    for round_ in range(ROUNDS):
        counter = counter_in(memory, round_)
        for column in range(4):
            fleet.plan[round_, column] = UNITS_PER_ROUND * (column == counter)


@small_kernel
def add_wilds(fleet: Fleet, mettle: int) -> None:
    """In a plan without wilds, Mettle replaces the earliest units, as an early counter drains most."""
    plan, wilds, planned = fleet.plan, min(mettle, WILDS_PER_COMBAT), 0
    if wilds == 0:
        return
    for round_ in range(ROUNDS):
        planned += plan[round_, WILDS]
    wilds *= planned == 0
    for row in plan:
        for resource in range(RESOURCES):
            replaced = min(wilds, row[resource])
            row[resource] -= replaced
            row[WILDS] += replaced
            wilds -= replaced
        if wilds == 0:
            return

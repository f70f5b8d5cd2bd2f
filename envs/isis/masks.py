"""Which choices can come to something, as far as the seat knows."""

from ...engine.isis.board import Approach
from ...engine.isis.constants import (
    BELLEVIDIUM,
    ENERGEL,
    FLEET_COST,
    NOWHERE,
    POTENTIAL,
    RAHTIUM,
    SPELL_COSTS,
    Terrain,
)
from ...engine.isis.knowledge import Intel, View, is_own
from ...engine.isis.routes import NO_WAY, WALKING
from ...engine.isis.state import Fleet
from ...engine.kernel import kernel, small_kernel
from ...engine.records import Array
from . import actions
from .actions import FLEET_HEADS, FLEET_SPELLS, HEAD_FOR, SYSTEM_SPELLS, Stance, system_head, window_place_of
from .intents import port_at


@kernel
def unmask_choices(view: View, starts: Array, mask: Array) -> None:
    """Add to a mask that allows only the defaults. `starts` has each head's place in it."""
    potential = 0
    for system in view.systems:
        potential = max(potential, system.stock[POTENTIAL])
    for slot in range(len(view.fleets)):
        heads = starts[slot * FLEET_HEADS :]
        _unmask_fleet(view, view.fleets[slot], heads, mask)
        _unmask_spells(FLEET_SPELLS, potential, mask[heads[actions.FLEET_SPELL] :])
    for system in range(len(view.systems)):
        heads = starts[system_head(view.memory.max_fleets, system) :]
        if is_own(view, view.systems[system]):
            _unmask_system(view, view.systems[system], heads, mask)
        _unmask_spells(SYSTEM_SPELLS, potential, mask[heads[actions.SYSTEM_SPELL] :])


@small_kernel
def _unmask_fleet(view: View, fleet: Fleet, heads: Array, mask: Array) -> None:
    sector, in_port, companions = view.sectors[fleet.sector], port_at(view, fleet.sector) != NOWHERE, -1
    for other in view.fleets:
        companions += other.sector == fleet.sector
    may_load = in_port or companions > 0
    may_jump = sector.terrain == Terrain.OPEN and (may_load or fleet.cargo[BELLEVIDIUM] > 0)
    furthest = Approach.TWO_AWAY if may_jump else Approach.ADJACENT
    moves = mask[heads[actions.MOVE] :]
    for move in range(1, HEAD_FOR):
        way = sector.approach[window_place_of(move)]
        moves[move] = (way != Approach.OUT_OF_REACH) & (way <= furthest)
    for system in range(len(view.systems)):
        moves[HEAD_FOR + system] = view.routes[fleet.sector, system].months[WALKING] < NO_WAY
    mask[heads[actions.LOAD] + actions.SHARE] = companions > 0
    _set(mask[heads[actions.LOAD] + actions.MENU : heads[actions.STANCE]], in_port)
    stances = mask[heads[actions.STANCE] :]
    stances[Stance.SCAN] = may_load or fleet.cargo[RAHTIUM] > 0
    stances[Stance.WITHHOLD_SUPPLY] = len(view.fleets) > 1
    stances[Stance.GO_DARK] = may_load or fleet.cargo[ENERGEL] > 0
    stances[Stance.SCUTTLE] = fleet.cargo[ENERGEL] > 0
    _set(mask[heads[actions.PLAN] : heads[actions.FLEET_SPELL]], True)


@small_kernel
def _unmask_system(view: View, system: Intel, heads: Array, mask: Array) -> None:
    energel, rahtium = system.stock[ENERGEL], system.stock[RAHTIUM]
    for fleet in view.fleets if system.own_hp[0] else view.fleets[:0]:
        if fleet.sector == system.sector:
            energel, rahtium = energel + fleet.cargo[ENERGEL], rahtium + fleet.cargo[RAHTIUM]
    repairs = energel > 0 and system.own_hp[0] + system.own_hp[1] > 0
    builds = energel >= FLEET_COST
    work = mask[heads[actions.WORK] :]
    work[actions.REPAIR], work[actions.BUILD] = repairs, builds
    work[actions.REPAIR | actions.BUILD] = repairs and builds
    mask[heads[actions.SCAN] + 1] = rahtium > 0


@small_kernel
def _unmask_spells(menu: Array, potential: int, mask: Array) -> None:
    for choice in range(1, len(menu)):
        mask[choice] = SPELL_COSTS[menu[choice, actions.SPELL]] <= potential


@small_kernel
def _set(choices: Array, allowed: bool) -> None:
    for choice in range(len(choices)):
        choices[choice] = allowed

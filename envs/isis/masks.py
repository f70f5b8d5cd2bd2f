"""Which choices can come to something, as far as the seat knows."""

import numpy as np

from ...engine.bulk import copy_into, fill_bytes, runs_on_gpu
from ...engine.isis.constants import BELLEVIDIUM, ENERGEL, FLEET_COST, POTENTIAL, RAHTIUM, SPELL_COSTS
from ...engine.isis.knowledge import Intel, View, is_own
from ...engine.isis.state import Fleet
from ...engine.kernel import small_kernel
from ...engine.records import Array, Table
from ...engine.spans import as_spans
from . import actions
from .actions import FLEET_HEADS, FLEET_SPELLS, SYSTEM_SPELLS, Stance, system_head
from .features import FleetFeatures

_DEAREST = int(SPELL_COSTS.max())


def _affordable(menu: Array) -> Array:
    """A spell menu's mask for each amount of Psycho-Potential."""
    costs = SPELL_COSTS[menu[:, actions.SPELL]] * (menu[:, actions.CASTS] > 0)
    return (costs <= np.arange(_DEAREST + 1)[:, None]).astype(np.int8)


_FLEET_SPELL_MASKS, _SYSTEM_SPELL_MASKS = _affordable(FLEET_SPELLS), _affordable(SYSTEM_SPELLS)


def default_mask(head_starts: Array) -> Array:
    return np.isin(np.arange(head_starts[-1]), head_starts).astype(np.int8)


@small_kernel
def allow_defaults(starts: Array, defaults: Array, mask: Array) -> None:
    if runs_on_gpu():  # which would copy byte by byte
        fill_bytes(mask, 0)
        for start in starts[: len(starts) - 1]:
            mask[start] = 1
    else:
        copy_into(mask, defaults)


@small_kernel
def unmask_choices(view: View, described: Table[FleetFeatures], starts: Array, mask: Array) -> None:
    """Add to a mask that allows only the defaults. `starts` has each head's place in it."""
    potential = 0
    for system in view.systems:
        potential = max(potential, min(system.stock[POTENTIAL], _DEAREST))
    fill_bytes(mask[: starts[len(view.fleets) * FLEET_HEADS]], 1)
    for slot in range(len(view.fleets)):
        heads = starts[slot * FLEET_HEADS :]
        _restrict_fleet(view, view.fleets[slot], described[slot], heads, mask)
        copy_into(mask[heads[actions.FLEET_SPELL] :], as_spans(_FLEET_SPELL_MASKS)[potential])
    for system in range(len(view.systems)):
        heads = starts[system_head(view.memory.max_fleets, system) :]
        _unmask_system(view, view.systems[system], heads, mask)
        copy_into(mask[heads[actions.SYSTEM_SPELL] :], as_spans(_SYSTEM_SPELL_MASKS)[potential])


@small_kernel
def _restrict_fleet(view: View, fleet: Fleet, described: FleetFeatures, heads: Array, mask: Array) -> None:
    sector, in_port, accompanied = (
        view.sectors[fleet.sector],
        described.in_port > 0,
        described.companions_hp > 0,
    )
    may_load = in_port | accompanied
    may_jump = (described.in_hazard == 0) & (may_load | (fleet.cargo[BELLEVIDIUM] > 0))
    copy_into(mask[heads[actions.MOVE] :], sector.in_reach if may_jump else sector.adjacent)
    mask[heads[actions.MOVE] + actions.HOLD] = True
    mask[heads[actions.LOAD] + actions.SHARE] = accompanied
    fill_bytes(mask[heads[actions.LOAD] + actions.MENU : heads[actions.STANCE]], in_port)
    stances = mask[heads[actions.STANCE] :]
    stances[Stance.SCAN] = may_load | (fleet.cargo[RAHTIUM] > 0)
    stances[Stance.WITHHOLD_SUPPLY] = len(view.fleets) > 1
    stances[Stance.GO_DARK] = may_load | (fleet.cargo[ENERGEL] > 0)
    stances[Stance.SCUTTLE] = fleet.cargo[ENERGEL] > 0


@small_kernel
def _unmask_system(view: View, system: Intel, heads: Array, mask: Array) -> None:
    """Fleets in port may unload before the system needs its stock."""
    own, visited = is_own(view, system), system.own_hp[0] > 0
    repairs = own & (system.own_hp[0] + system.own_hp[1] > 0)
    builds = own & (visited | (system.stock[ENERGEL] >= FLEET_COST))
    work = mask[heads[actions.WORK] :]
    work[actions.REPAIR], work[actions.BUILD] = repairs, builds
    work[actions.REPAIR | actions.BUILD] = repairs & builds
    mask[heads[actions.SCAN] + 1] = own & (visited | (system.stock[RAHTIUM] > 0))

"""The heads of an Isis action, and what each choice means. Choice 0 always gives no order."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...engine.isis.board import PLACES
from ...engine.isis.constants import BELLEVIDIUM, ENERGEL, RAHTIUM, Spell
from ...engine.isis.scenario import IsisScenario
from ...engine.kernel import small_kernel
from ...engine.records import Array

# An action has these heads for each of `max_fleets` fleets, in order of number...
MOVE, LOAD, STANCE, PLAN, FLEET_SPELL = range(5)
FLEET_HEADS = 5
# ...and then these for each system, whoever owns it.
WORK, SCAN, SYSTEM_SPELL = range(3)
SYSTEM_HEADS = 3

HOLD = 0  # MOVE: then the other places of the window; then "head for" each system
HEAD_FOR = PLACES

KEEP = 0  # LOAD and PLAN: then the one below, and then the scenario's menu
SHARE = COUNTER = 1
MENU = 2


class Stance(IntEnum):
    QUIET = 0
    SCAN = 1
    WITHHOLD_SUPPLY = 2
    GO_DARK = 3
    SCUTTLE = 4


STANCES = len(Stance)
REPAIR, BUILD = 1, 2  # WORK: bits, so that 3 is both
WORK_CHOICES, SCAN_CHOICES = 4, 2

# A row of a spell menu: the spell, how many times it is cast, and a Fardrop's resource.
SPELL, CASTS, DROPPED = range(3)
_NO_SPELL = (0, 0, 0)
FLEET_SPELLS = np.array(
    [
        _NO_SPELL,
        *((Spell.SHIELD, casts, 0) for casts in (1, 3, 10)),
        *((Spell.BLESSING_FROM_HIGH, casts, 0) for casts in (1, 4)),
        *((Spell.RESTORE, casts, 0) for casts in (1, 4)),
        *((Spell.FARDROP, 1, resource) for resource in (ENERGEL, RAHTIUM, BELLEVIDIUM)),
        (Spell.SPACIAL_IMPLOSION, 3, 0),
        (Spell.HAUNTING_CRY, 1, 0),
        (Spell.BLACK_LIKE_NIGHT, 12, 0),
        (Spell.SPECTRAL_SHIFT, 1, 0),
        (Spell.MINOR_DISPELL, 1, 0),
    ]
)
SYSTEM_SPELLS = np.array(
    [
        _NO_SPELL,
        (Spell.FARSIGHT, 1, 0),
        *((Spell.SPACIAL_IMPLOSION, casts, 0) for casts in (1, 4)),
        (Spell.HAUNTING_CRY, 1, 0),
        (Spell.MIRAGE, 12, 0),
        (Spell.BLACK_LIKE_NIGHT, 12, 0),
        (Spell.CLOUD, 1, 0),
        (Spell.SPECTRAL_SHIFT, 1, 0),
        (Spell.CRYSTAL_SHOCK, 1, 0),
        (Spell.MINOR_DISPELL, 1, 0),
        (Spell.MAJOR_DISPELL, 1, 0),
    ]
)


class Menus(NamedTuple):
    loads: Array  # [entries, resources]
    plans: Array  # [entries, rounds, 4]
    width: int  # of the board


def menus_of(scenario: IsisScenario) -> Menus:
    return Menus(
        np.array(scenario.menus.loads), np.array(scenario.menus.plans, np.int8), scenario.opening.width
    )


def fleet_heads(scenario: IsisScenario) -> list[int]:
    loads, plans = len(scenario.menus.loads), len(scenario.menus.plans)
    return [HEAD_FOR + len(scenario.opening.systems), MENU + loads, STANCES, MENU + plans, len(FLEET_SPELLS)]


def system_heads() -> list[int]:
    return [WORK_CHOICES, SCAN_CHOICES, len(SYSTEM_SPELLS)]


def heads_of(scenario: IsisScenario) -> Array:
    opening = scenario.opening
    return np.array(fleet_heads(scenario) * opening.max_fleets + system_heads() * len(opening.systems))


def most_listed_orders(scenario: IsisScenario) -> tuple[int, int, int]:
    """The spells, transfers and repairs that choices can make. A spell takes an order for each payer."""
    opening = scenario.opening
    seats, systems = len(opening.empires), len(opening.systems)
    payers = min(systems, int(max(FLEET_SPELLS[:, CASTS].max(), SYSTEM_SPELLS[:, CASTS].max())))
    fleets = seats * opening.max_fleets
    return (fleets + seats * systems) * payers, 3 * fleets, fleets


@small_kernel
def system_head(max_fleets: int, system: int) -> int:
    """The first head of a system."""
    return max_fleets * FLEET_HEADS + system * SYSTEM_HEADS

"""The rulebook's names and numbers."""

from enum import IntEnum

import numpy as np

ENERGEL, RAHTIUM, BELLEVIDIUM = range(3)
RESOURCES = 3
POTENTIAL = 3  # the fourth column of an income or a stock
WILDS = 3  # the fourth column of a battle plan

MAX_HP = 25
MAX_CARGO = 25
MAX_METTLE = 10
FLEET_COST = 25
HAZARD_DAMAGE = 12

ROUNDS = 5
UNITS_PER_ROUND = 5
WILDS_PER_COMBAT = 5
LEAST_DAMAGE = 4
DEFAULT_PLAN = ((0, 5, 0, 0), (0, 0, 5, 0), (5, 0, 0, 0), (0, 5, 0, 0), (0, 0, 5, 0))

NOBODY = -1
NOWHERE = -1

MAX_SIDE = 26
MAX_EMPIRES = 8
MAX_SYSTEMS = 64
MAX_FLEETS = 64


class Terrain(IntEnum):
    OPEN = 0
    HAZARD = 1
    EDGE = 2


class Spell(IntEnum):
    """In the Spell Book's order, which decides what a Dispell cancels."""

    BLACK_LIKE_NIGHT = 0
    MIRAGE = 1
    SHIELD = 2
    FARSIGHT = 3
    CLOUD = 4
    SPECTRAL_SHIFT = 5
    CRYSTAL_SHOCK = 6
    SPACIAL_IMPLOSION = 7
    MINOR_DISPELL = 8
    BLESSING_FROM_HIGH = 9
    HAUNTING_CRY = 10
    FARDROP = 11
    RESTORE = 12
    MAJOR_DISPELL = 13


SPELL_COSTS = np.array([1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6])
FLEET_SPELLS = (Spell.SHIELD, Spell.BLESSING_FROM_HIGH, Spell.RESTORE)

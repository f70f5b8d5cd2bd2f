"""The exact odds of a battle."""

from collections import Counter
from functools import cache
from itertools import product
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..device import Device
from ..inputs import InputError
from ..kernel import entry, kernel, small_kernel
from ..records import Array
from .dice import FACES

EXACT_DIVISIONS = 1_000
_WIN, _LEFT = range(2)


class Odds(NamedTuple):
    win: float  # the attacker's chance
    attackers_left: float  # on average, a defeat counting as 0
    defenders_left: float


def battle_odds(attackers: int, defenders: int) -> Odds:
    """For so many divisions in the battle, garrison aside. Exact to 1,000 a side, and close beyond."""
    for side, divisions, least in (("attackers", attackers, 1), ("defenders", defenders, 0)):
        if not isinstance(divisions, Integral) or not least <= int(divisions) < 2**31:
            raise InputError(
                f"{side}: must be a whole number from {least} to {2**31 - 1:,} (got {divisions!r})"
            )
    win, attackers_left = forecast(odds_table(), int(attackers), int(defenders))
    _, defenders_left = forecast(odds_table(), int(defenders), int(attackers))
    return Odds(float(win), float(attackers_left), float(defenders_left))


@small_kernel
def forecast(table: Array, side: int, other: int) -> tuple[float, float]:
    """One side's chance and its expected survivors. Neither attack nor defence has an edge."""
    if max(side, other) > EXACT_DIVISIONS:
        return _scaled_forecast(table, side, other)
    return table[side, other, _WIN], table[side, other, _LEFT]


@kernel
def _scaled_forecast(table: Array, side: int, other: int) -> tuple[float, float]:
    """Luck grows as the square root of a battle's size, so a smaller one with a lead to match stands in."""
    luck = (max(side, other) / EXACT_DIVISIONS) ** 0.5
    if min(side, other) == 0:
        return float(min(side, 1)), float(side)
    lead = min(max(round((side - other) / luck), 1 - EXACT_DIVISIONS), EXACT_DIVISIONS - 1)
    model = table[EXACT_DIVISIONS + min(lead, 0), EXACT_DIVISIONS - max(lead, 0)]
    if abs(lead) == EXACT_DIVISIONS - 1:  # a rout, which luck has no part in
        luck = 1.0
    return model[_WIN], max(side - other, 0) + (model[_LEFT] - max(lead, 0)) * luck


@cache
def odds_table() -> Array:
    """[side, other, chance or survivors]"""
    sums = [first + second for first, second in product(range(FACES), repeat=2)]
    margins = Counter(ours - theirs for ours, theirs in product(sums, repeat=2) if ours > theirs)
    # A tie changes nothing, so these are the chances among rolls that do not tie.
    chances = np.array([margins[margin] for margin in range(max(margins) + 1)]) / (2 * margins.total())
    table = np.zeros((EXACT_DIVISIONS + 1, EXACT_DIVISIONS + 1, 2))
    _tabulate(np.arange(1), table, chances)
    return table


@cache
def odds_on(device: Device) -> Array:
    return device.put(odds_table())


@entry
def _tabulate(_: int, table: Array, chances: Array) -> None:
    for side in range(1, len(table)):
        table[side, 0, _WIN], table[side, 0, _LEFT] = 1, side
        for other in range(1, len(table)):
            win = left = 0.0
            for margin in range(len(chances) - 1, 0, -1):
                won, lost = table[side, max(other - margin, 0)], table[max(side - margin, 0), other]
                win += chances[margin] * (won[_WIN] + lost[_WIN])
                left += chances[margin] * (won[_LEFT] + lost[_LEFT])
            table[side, other, _WIN], table[side, other, _LEFT] = min(win, 1.0), left

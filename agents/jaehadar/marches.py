"""What it costs an army to fight its way across the map, worked out from an observation alone."""

from typing import NamedTuple

import numpy as np

from ...engine.bulk import SHORT_LANES, lower_to_sum
from ...engine.jaehadar.constants import GARRISON, MAX_FACTIONS
from ...engine.kernel import Scratch, small_kernel
from ...engine.records import Array
from ...envs.jaehadar.features import ProvinceFeatures
from ...envs.jaehadar.view import Tables
from .council import amount, index

# Marches to several goals are charted side by side. Goals 1 to 5 are the capitals that each rival holds.
HOME, BREACH, PRESSURE = 0, MAX_FACTIONS, MAX_FACTIONS + 1
GOALS = SHORT_LANES
FAR = 15_000  # divisions: beyond any army. Twice this fits in an int16
_USUAL_LOSS = 2  # in a battle, beyond one for each defender
_GUESSED_DIVISIONS = 2  # under fog
MOST_DIVISIONS = 4_000  # more count as so many


class Marches(NamedTuple):
    costs: Array  # [provinces, GOALS]: of the provinces to take after this one. For PRESSURE, less the army
    tolls: Array  # [provinces, GOALS]: of taking this one
    spare: Array  # [provinces]: divisions
    ends: Array  # [borders, 2]
    incomes: Array  # [factions]


def room_for_marches(provinces: int, borders: int) -> Scratch:
    shapes = (provinces, GOALS), (provinces, GOALS), provinces, (borders, 2), MAX_FACTIONS
    return Scratch(tuple(np.zeros(shape, np.int16) for shape in shapes))


@small_kernel
def divisions_in(province: ProvinceFeatures) -> int:
    return _GUESSED_DIVISIONS if province.divisions < 0 else min(amount(province.divisions), MOST_DIVISIONS)


@small_kernel
def toll_of(marches: Marches, province: int) -> int:
    return marches.tolls[province, HOME]


@small_kernel
def chance_of(army: int, cost: int) -> float:
    """Roughly, that an army pays for a march. It never reaches 0 or 1, so long odds stay apart."""
    margin = army - cost + _USUAL_LOSS + GARRISON
    return 0.5 + 0.5 * margin / (margin * margin + 4.0 * cost + 1) ** 0.5


@small_kernel
def chart_marches(seen: Tables, marches: Marches) -> None:
    for seat in range(len(seen.factions)):
        marches.incomes[seat] = min(amount(seen.factions[seat].income), MOST_DIVISIONS)
    for number in range(len(seen.provinces)):
        _set_out(seen, marches, number)
    for border in range(len(seen.borders)):
        for side in range(2):
            marches.ends[border, side] = index(seen.borders[border].ends[side])
    backwards = False
    while _sweep(marches, backwards):
        backwards = not backwards


@small_kernel
def _set_out(seen: Tables, marches: Marches, number: int) -> None:
    province, costs, tolls = seen.provinces[number], marches.costs[number], marches.tolls[number]
    divisions, owner = divisions_in(province), index(province.owner)
    toll = divisions + _USUAL_LOSS * (divisions > 0) + GARRISON
    marches.spare[number] = max(divisions - GARRISON, 0)
    for goal in range(GOALS):
        costs[goal], tolls[goal] = FAR, FAR if province.own else toll  # no attack passes through own land
    tolls[HOME] = tolls[PRESSURE] = toll
    if province.capital > 0:
        costs[HOME] = 0
    if province.hostile:
        costs[PRESSURE] = -marches.spare[number] - marches.incomes[owner] - toll
        costs[BREACH] = 0 if seen.regions[index(province.region)].breach else FAR
        costs[owner] = 0 if province.capital < 0 else FAR


@small_kernel
def _sweep(marches: Marches, backwards: bool) -> bool:
    """Whether any march got cheaper."""
    costs, tolls, ends, saved = marches.costs, marches.tolls, marches.ends, False
    for step in range(len(ends)):
        one, other = ends[len(ends) - 1 - step if backwards else step]
        saved |= lower_to_sum(costs[one], costs[other], tolls[other])
        saved |= lower_to_sum(costs[other], costs[one], tolls[one])
    return saved

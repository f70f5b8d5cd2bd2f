"""Forecasts for the provinces on both sides of a seat's frontier, and the choices that are open there.

A mispredicted branch costs more here than a few wasted sums, so each loop flags what the next will visit.
"""

from typing import Any

import numpy as np

from ...engine.bulk import fill_bytes, where_nonzero
from ...engine.jaehadar.board import links_of
from ...engine.jaehadar.capitals import attack_horizon
from ...engine.jaehadar.constants import MAX_FACTIONS, NOWHERE
from ...engine.jaehadar.holdings import spare_divisions
from ...engine.jaehadar.odds import forecast
from ...engine.jaehadar.state import Stage
from ...engine.kernel import small_kernel
from ...engine.records import Array
from ..layout import FEATURE_BOUND, scaled
from .actions import ALL, HALF, ONE, SHARES, attack_choice, reinforce_choice, share_of
from .features import COUNT_SCALE, squashed
from .intents import reserve_for
from .view import Tables, View, known_divisions

MARCH_COST = 4  # what an army pays for a province with one defender: about three lost, and a garrison
_BEYOND_REACH = 1 << 20
_NONE: Any = np.float32(0)  # these keep sums of features in single precision
_ALL: Any = np.float32(1)


@small_kernel
def describe_frontier(view: View, tables: Tables, home_threat: int, mask: Array) -> None:
    """The notes must hold every province's army, and the posts."""
    game, notes = view.game, view.notes
    _describe_capitals(view, tables)
    fill_bytes(notes.fronts, 0)
    fill_bytes(notes.targets, 0)
    for post in where_nonzero(notes.posts):
        _describe_post(
            view, tables, post, _describe_surroundings(view, tables, post, True, home_threat), mask
        )
    horizon = attack_horizon(game, view.seat) * view.acting
    for border in where_nonzero(notes.fronts):
        notes.targets[_describe_front(view, tables, border, horizon, mask)] = 1
    for target in where_nonzero(notes.targets):
        _describe_surroundings(view, tables, target, False, home_threat)
    tables.turn.home_danger = tables.provinces[game.factions[view.seat].capital].danger


@small_kernel
def _describe_capitals(view: View, tables: Tables) -> None:
    game = view.game
    for seat in range(MAX_FACTIONS):
        view.notes.defences[seat] = _BEYOND_REACH
    for seat in range(len(game.factions)):
        faction, alive = game.factions[seat], game.factions[seat].out == 0
        tables.provinces[faction.capital].capital = alive * (2 * (seat == view.seat) - 1)
        wanted = alive & (seat != view.seat) & (game.provinces[faction.capital].owner != view.seat)
        view.notes.defences[seat] = (
            known_divisions(view, faction.capital) + faction.income if wanted else _BEYOND_REACH
        )


@small_kernel
def _describe_front(view: View, tables: Tables, border: int, horizon: int, mask: Array) -> int:
    """Returns the province beyond the border."""
    game, borders = view.game, len(view.game.borders)
    side = int(game.provinces[game.borders[border, 1]].owner == view.seat)
    source, target = game.borders[border, side], game.borders[border, 1 - side]
    spare, defenders = spare_divisions(game.provinces[source]), game.provinces[target].divisions
    points, aim = game.state.points * view.acting, view.aims[source]
    for share in range(SHARES):
        tables.fronts[border].odds[share] = forecast(view.odds, spare + share_of(points, share), defenders)[0]
    if view.acting & (aim == target):
        row, region = tables.provinces[target], tables.regions[game.sites[target].region]
        added = (1 - row.planned) * forecast(view.odds, spare, defenders)[0]
        row.planned += added
        region.planned = min(region.planned + added / COUNT_SCALE, FEATURE_BOUND)
    allowed = (game.sites[target].distance[view.seat] < horizon) & ((aim == NOWHERE) | (aim == target))
    attacking = (game.state.stage == Stage.ATTACK) & (spare > 0)
    # Shares that come to the same number of points are offered once.
    mask[attack_choice(borders, ONE, border)] = allowed & (attacking | ((points > 1) & (aim == NOWHERE)))
    mask[attack_choice(borders, HALF, border)] = allowed & (points > 2)
    mask[attack_choice(borders, ALL, border)] = allowed & (points > 0)
    return target


@small_kernel
def _describe_surroundings(view: View, tables: Tables, index: int, taken: bool, home_threat: int) -> int:
    """What an army in this province could do next. Returns the largest that could attack it."""
    game, row, region = view.game, tables.provinces[index], view.game.sites[index].region
    threat, openings, gain, breach = 0, _NONE, _NONE, _NONE
    for link in links_of(game, index):
        neighbour = link.province
        foreign, onward = _ALL - tables.provinces[neighbour].own, game.sites[neighbour].region
        openings += foreign
        gain = max(gain, foreign * tables.regions[onward].gain)
        breach = max(breach, (taken | (onward != region)) * tables.regions[onward].breach)
        threat = max(threat, view.notes.armies[neighbour])
        if taken:
            view.notes.fronts[link.border] = game.provinces[neighbour].owner != view.seat
    row.frontier, row.openings, row.threat = 1, scaled(openings, COUNT_SCALE), squashed(threat)
    tables.regions[region].threat = max(tables.regions[region].threat, row.threat)
    row.onward_gain, row.onward_breach, row.siege = gain, breach, squashed(_siege(view, index))
    if index == game.factions[view.seat].capital:
        threat, row.threat = home_threat, squashed(home_threat)
    return threat


@small_kernel
def _siege(view: View, index: int) -> int:
    """The least army that could march from here to a rival's capital, take it, and match a turn's income."""
    least = _BEYOND_REACH
    for seat in range(MAX_FACTIONS):
        march = MARCH_COST * view.game.sites[index].distance[seat]
        least = min(least, march + view.notes.defences[seat])
    return least


@small_kernel
def _describe_post(view: View, tables: Tables, index: int, threat: int, mask: Array) -> None:
    game, row = view.game, tables.provinces[index]
    row.danger = forecast(view.odds, threat, game.provinces[index].divisions)[0]
    if view.acting:
        row.planned = view.aims[index] != NOWHERE
        reserve = reserve_for(game, view.aims, index) if game.state.stage == Stage.MOVE else game.state.points
        row.reserve = squashed(reserve)
        mask[reinforce_choice(len(game.borders), len(game.provinces), HALF, index)] = reserve > 1
        mask[reinforce_choice(len(game.borders), len(game.provinces), ALL, index)] = reserve > 0

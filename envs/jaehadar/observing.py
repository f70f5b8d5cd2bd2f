"""An observation and its mask, from what one seat knows."""

from typing import NamedTuple

import numpy as np

from ...engine.bulk import fill_bytes
from ...engine.jaehadar.constants import CAPITAL_CLOCK, GARRISON, MAX_FACTIONS, NOBODY
from ...engine.jaehadar.state import Faction, Game, Games, Stage, game_at
from ...engine.kernel import Scratch, entry, kernel, small_kernel
from ...engine.records import Array
from ..layout import scaled
from .actions import DONE
from .features import COUNT_SCALE, HIDDEN, INDEX_SCALE, RegionFeatures, squashed
from .frontier import MARCH_COST, describe_frontier
from .view import Notes, Tables, View, is_hidden, tables_of

_STEP = np.float32(1 / INDEX_SCALE)  # in single precision, many indices are converted at once


class Canvas(NamedTuple):
    """What all of a batch's observations have in common."""

    bounds: tuple[int, ...]
    odds: Array
    notes: Scratch  # the arrays of Notes


@entry
def observe(
    row: int,
    games: Games,
    aims: Array,
    pairs: tuple[Array, Array],
    all_seeing: bool,
    canvas: Canvas,
    observations: Array,
    masks: Array,
) -> None:
    index, seat = pairs[0][row], pairs[1][row]
    game = game_at(games, index)
    observe_seat(
        game, aims[index], seat, game.state.fog and not all_seeing, canvas, observations[row], masks[row]
    )


@kernel
def observe_seat(
    game: Game, aims: Array, seat: int, fog: bool, canvas: Canvas, observation: Array, mask: Array
) -> None:
    acting, bounds = seat == game.state.seat and not game.state.over, canvas.bounds
    view = View(game, seat, fog, acting, aims, canvas.odds, Notes(*canvas.notes.arrays))
    fill_bytes(observation, 0)
    fill_bytes(mask, 0)
    mask[DONE] = 1
    tables = tables_of(observation, bounds)
    _describe_turn(view, tables)
    _describe_factions(view, tables)
    home_threat = _describe_map(view, tables)
    for border in range(len(game.borders)):
        for side in range(2):
            tables.borders[border].ends[side] = np.float32(np.int32(game.borders[border, side])) * _STEP
    describe_frontier(view, tables, home_threat, mask)


@small_kernel
def _seats_after(view: View, seat: int) -> int:
    return seat - view.seat + len(view.game.factions) * (seat < view.seat)


@small_kernel
def _clock(faction: Faction) -> float:
    """0 while a faction holds its capital, and 1 when it has one turn left to retake it."""
    return (CAPITAL_CLOCK + 1 - faction.turns_left) / CAPITAL_CLOCK if faction.turns_left else 0.0


@small_kernel
def _describe_turn(view: View, tables: Tables) -> None:
    state, turn = view.game.state, tables.turn
    if view.acting:
        turn.deploying, turn.attacking = state.stage == Stage.DEPLOY, state.stage == Stage.ATTACK
        turn.moving, turn.points = state.stage == Stage.MOVE, squashed(state.points)
    turn.round = scaled(state.round, 16)
    turn.rounds_left = min(state.round_limit + 1 - state.round, COUNT_SCALE) / COUNT_SCALE
    turn.fog = state.fog


@small_kernel
def _describe_factions(view: View, tables: Tables) -> None:
    game, turn, own = view.game, tables.turn, tables.factions[0]
    incomes = owned = 0
    for seat in range(len(game.factions)):
        faction, row = game.factions[seat], tables.factions[_seats_after(view, seat)]
        if faction.out:
            row.out = 1
            continue
        incomes, owned = incomes + faction.income, owned + faction.provinces
        row.income, row.provinces = squashed(faction.income), faction.provinces / len(game.provinces)
        row.clock = _clock(faction)
        if seat != view.seat:
            turn.rivals += 1 / COUNT_SCALE
            turn.rival_income = max(turn.rival_income, row.income)
            turn.rival_clock = max(turn.rival_clock, row.clock)
    turn.income, turn.own_provinces, turn.clock = own.income, own.provinces, own.clock
    turn.income_share = 0.0 if own.out else game.factions[view.seat].income / incomes
    turn.unowned_provinces = 1 - owned / len(game.provinces)


@small_kernel
def _describe_map(view: View, tables: Tables) -> int:
    """Returns the largest army, income included, that a rival could march to the seat's capital."""
    game, seat = view.game, view.seat
    own_spare = hostile_spare = home_threat = 0
    for number in range(len(game.regions)):
        region, hostile_divisions = game.regions[number], 0
        for index in range(region.first, region.first + region.size):
            province, row, hidden = game.provinces[index], tables.provinces[index], is_hidden(view, index)
            divisions, owner = GARRISON if hidden else province.divisions, province.owner
            own, hostile = owner == seat, (owner != seat) & (owner != NOBODY)
            distance = game.sites[index].distance[seat]
            row.own, row.hostile, row.divisions = own, hostile, HIDDEN if hidden else squashed(divisions)
            row.home_distance = min(distance, 4 * COUNT_SCALE) * (1 / COUNT_SCALE)
            row.owner = hostile * _seats_after(view, owner) * (1 / INDEX_SCALE)
            row.region = number * (1 / INDEX_SCALE)
            own_spare += own * (divisions - GARRISON)
            hostile_spare += hostile * (divisions - GARRISON)
            hostile_divisions += hostile * divisions
            army = hostile * (divisions - GARRISON + game.factions[max(owner, 0)].income)
            view.notes.armies[index], home_threat = (
                army,
                max(home_threat, army - MARCH_COST * max(distance - 1, 0)),
            )
        tables.regions[number].hostile_divisions = squashed(hostile_divisions)
        _describe_region(view, number, tables.regions[number])
    tables.turn.spare_divisions, tables.turn.hostile_spare_divisions = (
        squashed(own_spare),
        squashed(hostile_spare),
    )
    return home_threat


@small_kernel
def _describe_region(view: View, number: int, row: RegionFeatures) -> None:
    region, held = view.game.regions[number], view.game.holdings[number].provinces
    missing, rival_most = region.size - held[view.seat], 0
    for seat in range(MAX_FACTIONS):
        rival_most = max(rival_most, held[seat] * (seat != view.seat))
    row.bonus = scaled(region.bonus, COUNT_SCALE)
    row.missing, row.rival_missing = (
        scaled(missing, COUNT_SCALE),
        scaled(region.size - rival_most, COUNT_SCALE),
    )
    row.gain, row.breach = row.bonus / max(missing, 1), row.bonus * (rival_most == region.size)

"""An observation and its mask, from what one seat knows."""

from typing import Any, NamedTuple

import numpy as np

from ...engine.bulk import fill_bytes, flattened, prefetch
from ...engine.jaehadar.constants import CAPITAL_CLOCK, GARRISON, MAX_FACTIONS, MAX_PROVINCES, NOBODY
from ...engine.jaehadar.knowledge import in_sight
from ...engine.jaehadar.state import Faction, Game, Games, Stage, game_at
from ...engine.kernel import Scratch, entry, small_kernel, wide_kernel
from ...engine.records import Array
from ...engine.spans import as_spans
from ..layout import FEATURE_BOUND, scaled
from .actions import DONE
from .features import COUNT_SCALE, HIDDEN, INDEX_SCALE, RegionFeatures, squashed, squashed_count
from .frontier import MARCH_COST, describe_frontier
from .intents import is_post
from .view import Notes, Tables, View, is_hidden, tables_of

_STEP = np.float32(1 / INDEX_SCALE)  # in single precision, many indices are converted at once
_HIDDEN: Any = np.float32(HIDDEN)
_DISTANCES = np.minimum(np.arange(MAX_PROVINCES) / COUNT_SCALE, FEATURE_BOUND).astype(np.float32)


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
    fog, upcoming = game.state.fog and not all_seeing, flattened(observations[row + 1 : row + 2])
    observe_seat(game, aims[index], seat, fog, canvas, observations[row], masks[row], upcoming)


@small_kernel
def observe_seat(
    game: Game, aims: Array, seat: int, fog: bool, canvas: Canvas, out: Array, mask: Array, upcoming: Array
) -> None:
    """`upcoming` is the next to be written. It is fetched meanwhile, as new arrays are not in the cache."""
    acting, bounds = seat == game.state.seat and not game.state.over, canvas.bounds
    view = View(game, seat, acting, aims, canvas.odds, Notes(*canvas.notes.arrays))
    fill_bytes(out, 0)
    fill_bytes(mask, 0)
    mask[DONE] = 1
    _note_fog(view, fog)
    _note_allegiances(view)
    tables = tables_of(out, bounds)
    _describe_turn(view, tables)
    _describe_factions(view, tables)
    home_threat = _describe_map(view, tables, upcoming)
    _describe_borders(flattened(game.borders), out[bounds[4] :])
    describe_frontier(view, tables, home_threat, mask)


@small_kernel
def _note_fog(view: View, fog: bool) -> None:
    fill_bytes(view.notes.hidden, 0)
    for index in range(len(view.game.provinces) if fog else 0):
        view.notes.hidden[index] = not in_sight(view.game, view.seat, index)


@small_kernel
def _note_allegiances(view: View) -> None:
    for owner in range(NOBODY, len(view.game.factions)):
        own, hostile = owner == view.seat, (owner != view.seat) & (owner != NOBODY)
        side = view.notes.allegiances[1 + owner]
        side.own, side.hostile, side.is_own, side.is_hostile = own, hostile, own, hostile
        side.owner = hostile * _seats_after(view, owner) * (1 / INDEX_SCALE)
        side.hostile_income = hostile * view.game.factions[max(owner, 0)].income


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
def _describe_map(view: View, tables: Tables, upcoming: Array) -> int:
    """Returns the largest army, income included, that a rival could march to the seat's capital."""
    game, seat, notes = view.game, view.seat, view.notes
    own_spare = hostile_spare = home_threat = 0
    share = len(upcoming) // len(game.regions)
    for number in range(len(game.regions)):
        prefetch(upcoming[number * share :][:share])  # all at once, the requests would queue
        region, hostile_divisions = game.regions[number], 0
        for index in range(region.first, region.first + region.size):
            province, row = game.provinces[index], tables.provinces[index]
            side, distance = notes.allegiances[1 + province.owner], game.sites[index].distance[seat]
            row.own, row.hostile, row.owner = side.own, side.hostile, side.owner
            row.home_distance, row.region = as_spans(_DISTANCES)[distance], number * (1 / INDEX_SCALE)
            spare = 0
            if is_hidden(view, index):
                row.divisions = _HIDDEN
            else:
                row.divisions, spare = squashed_count(province.divisions), province.divisions - GARRISON
            own_spare += side.is_own * spare
            hostile_spare += side.is_hostile * spare
            hostile_divisions += side.is_hostile * (spare + GARRISON)
            army = side.is_hostile * spare + side.hostile_income
            home_threat = max(home_threat, army - MARCH_COST * max(distance - 1, 0))
            notes.armies[index], notes.posts[index] = army, side.is_own & is_post(game, index)
        tables.regions[number].hostile_divisions = squashed(hostile_divisions)
        _describe_region(view, number, tables.regions[number])
    tables.turn.spare_divisions, tables.turn.hostile_spare_divisions = (
        squashed(own_spare),
        squashed(hostile_spare),
    )
    return home_threat


@wide_kernel
def _describe_borders(ends: Array, features: Array) -> None:
    for place in range(len(ends)):
        features[place] = np.float32(np.int32(ends[place])) * _STEP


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

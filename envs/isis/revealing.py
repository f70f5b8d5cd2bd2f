"""The all-seeing state, for critics and for `state()`. No observation may use this file."""

from ...engine.bulk import copy_into
from ...engine.isis.clash import total
from ...engine.isis.constants import ENERGEL, NOBODY, RESOURCES
from ...engine.isis.knowledge import Knowledge, View, view_at
from ...engine.isis.pieces import live_fleets
from ...engine.isis.routes import BANDS, JUMPING
from ...engine.isis.state import Fleet, Game, Games, game_at
from ...engine.kernel import entry, shared_row, small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
from ..layout import rescale
from .features import ContestFeatures, ReadinessFeatures, SideFeatures, TrueFleetFeatures
from .intents import cargo_of
from .observing import freshness_of
from .public import describe_public, seats_after

_SIDE, _CONTEST, _FLEET, _READINESS = map(
    dtype_of, (SideFeatures, ContestFeatures, TrueFleetFeatures, ReadinessFeatures)
)
_FULL_SUPPLIES, _HP_FOR_METTLE, _STARVING = 15, 2, 2
_FLEET_FEATURES = _FLEET.itemsize // 4


@entry
def reveal(
    row: int,
    games: Games,
    knowledge: Knowledge,
    pairs: tuple[Array, Array],
    bounds: tuple[int, ...],
    scales: Array,
    terrain: Array,
    states: Array,
) -> None:
    index, seat = pairs[0][row], pairs[1][row]
    game, view, out = game_at(games, index), view_at(games, knowledge, index, seat), states[row]
    describe_public(view, bounds, out)
    _sum_sides(game, view, as_records(out[bounds[3] : bounds[4]], _SIDE))
    contests = as_records(out[bounds[4] : bounds[5]], _CONTEST)
    readiness = as_records(out[bounds[7] :], _READINESS)
    for number in range(len(game.systems)):
        for column in range(4):
            contests[number].stock[column] = game.systems[number].stock[column]
    _note_awareness(view, knowledge.looked[index], readiness)
    _sum_forces(game, view, contests, readiness)
    fleets = as_records(out[bounds[5] : bounds[6]], _FLEET)
    for slot in range(game.state.fleet_count):
        _describe_fleet(view, game.fleets[slot], fleets[slot])
    rescale(out[: bounds[5] + game.state.fleet_count * _FLEET_FEATURES], scales)
    copy_into(out[bounds[6] :], terrain[shared_row(terrain, index)])
    rescale(out[bounds[7] :], scales[bounds[7] :])


@small_kernel
def _sum_sides(game: Game, view: View, sides: Table[SideFeatures]) -> None:
    """The seat's own totals, then the mean of its rivals'."""
    rival_share = 1 / (len(game.empires) - 1)
    for fleet in live_fleets(game):
        side, share = (sides[0], 1.0) if fleet.seat == view.memory.seat else (sides[1], rival_share)
        side.fleets += share
        side.hp += share * fleet.hp
        side.mettle += share * fleet.mettle
        for resource in range(RESOURCES):
            side.cargo[resource] += share * fleet.cargo[resource]
    for system in game.systems:
        if system.owner != NOBODY:
            side, share = (sides[0], 1.0) if system.owner == view.memory.seat else (sides[1], rival_share)
            for column in range(4):
                side.stock[column] += share * system.stock[column]
                side.income[column] += share * system.income[column]


@small_kernel
def _sum_forces(
    game: Game, view: View, contests: Table[ContestFeatures], readiness: Table[ReadinessFeatures]
) -> None:
    """Each fleet counts at the systems near it."""
    for fleet in live_fleets(game):
        own, routes = fleet.seat == view.memory.seat, view.routes[fleet.sector]
        supplies, starving = total(cargo_of(fleet)), fleet.cargo[ENERGEL] <= _STARVING
        fed = min(supplies / _FULL_SUPPLIES, 1.0) * (fleet.cargo[ENERGEL] > 0)
        vigour = fed * (fleet.hp + _HP_FOR_METTLE * fleet.mettle)
        for index in range(len(game.systems)):
            contest, row, months = contests[index], readiness[index], routes[index].months[JUMPING]
            if months < BANDS:
                (contest.own_hp if own else contest.hostile_hp)[months] += fleet.hp
                (contest.own_supplies if own else contest.hostile_supplies)[months] += supplies
            if months < BANDS - 1:
                (row.own_vigour if own else row.hostile_vigour)[months] += vigour
                (row.own_starving_hp if own else row.hostile_starving_hp)[months] += fleet.hp * starving
                row.holders_hp[months] += fleet.hp * ((not own) & (fleet.seat == game.systems[index].owner))


@small_kernel
def _note_awareness(view: View, looked: Array, rows: Table[ReadinessFeatures]) -> None:
    for index in range(len(view.systems)):
        system, row = view.systems[index], rows[index]
        for band in range(BANDS - 1):
            row.known_hostile_hp[band] = system.hostile_hp[band]
        for seat in range(len(looked)):
            freshness = freshness_of(view.memory.month, looked[seat, system.sector])
            if seat == view.memory.seat:
                row.freshness = freshness
            else:
                row.rivals_freshness = max(row.rivals_freshness, freshness)


@small_kernel
def _describe_fleet(view: View, fleet: Fleet, row: TrueFleetFeatures) -> None:
    row.present, row.owner, row.hp, row.mettle = 1, seats_after(view, fleet.seat), fleet.hp, fleet.mettle
    for resource in range(RESOURCES):
        row.cargo[resource] = fleet.cargo[resource]
    row.column, row.row = view.sectors[fleet.sector].column, view.sectors[fleet.sector].row

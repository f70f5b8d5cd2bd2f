"""The all-seeing state, for critics and for `state()`. No observation may use this file."""

from ...engine.isis.constants import MAX_HP, NOBODY, RESOURCES, WILDS_PER_COMBAT
from ...engine.isis.knowledge import Knowledge, View, view_at
from ...engine.isis.pieces import live_fleets
from ...engine.isis.routes import JUMPING
from ...engine.isis.state import Fleet, Game, Games, game_at
from ...engine.kernel import entry, small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
from ..layout import FEATURE_BOUND, scaled
from .features import COORDINATE_SCALE, ContestFeatures, SideFeatures, TrueFleetFeatures
from .intents import supplies_aboard
from .public import describe_public, seats_after

_SIDE, _CONTEST, _FLEET = map(dtype_of, (SideFeatures, ContestFeatures, TrueFleetFeatures))


@entry
def reveal(
    row: int,
    games: Games,
    knowledge: Knowledge,
    pairs: tuple[Array, Array],
    bounds: tuple[int, ...],
    states: Array,
) -> None:
    index, seat = pairs[0][row], pairs[1][row]
    game, view, out = game_at(games, index), view_at(games, knowledge, index, seat), states[row]
    describe_public(view, bounds, out)
    _sum_sides(game, view, as_records(out[bounds[3] : bounds[4]], _SIDE))
    _sum_contests(game, view, as_records(out[bounds[4] : bounds[5]], _CONTEST))
    for place in range(bounds[3], bounds[5]):
        out[place] = min(out[place], FEATURE_BOUND)
    fleets = as_records(out[bounds[5] : bounds[6]], _FLEET)
    for slot in range(game.state.fleet_count):
        _describe_fleet(view, game.fleets[slot], fleets[slot])
    for sector in range(len(game.sectors)):
        out[bounds[6] + sector] = game.sectors[sector].terrain * 0.5


@small_kernel
def _sum_sides(game: Game, view: View, sides: Table[SideFeatures]) -> None:
    """The seat's own totals, then the mean of its rivals'."""
    rival_share = 1 / (len(game.empires) - 1)
    for fleet in live_fleets(game):
        side, share = (sides[0], 1.0) if fleet.seat == view.memory.seat else (sides[1], rival_share)
        side.fleets += share / 8
        side.hp += share * fleet.hp / 200
        side.mettle += share * fleet.mettle / 10
        for resource in range(RESOURCES):
            side.cargo[resource] += share * fleet.cargo[resource] / 60
    for system in game.systems:
        if system.owner != NOBODY:
            side, share = (sides[0], 1.0) if system.owner == view.memory.seat else (sides[1], rival_share)
            for column in range(4):
                side.stock[column] += share * system.stock[column] / 100
                side.income[column] += share * system.income[column] / 40


@small_kernel
def _sum_contests(game: Game, view: View, contests: Table[ContestFeatures]) -> None:
    for index in range(len(game.systems)):
        contest = contests[index]
        for column in range(4):
            contest.stock[column] = scaled(game.systems[index].stock[column], 25)
        for fleet in live_fleets(game):
            months, own = view.routes[fleet.sector, index].months[JUMPING], fleet.seat == view.memory.seat
            if months < 4:
                (contest.own_hp if own else contest.hostile_hp)[months] += fleet.hp * (0.5 / MAX_HP)
                (contest.own_supplies if own else contest.hostile_supplies)[months] += (
                    supplies_aboard(fleet) * 0.02
                )


@small_kernel
def _describe_fleet(view: View, fleet: Fleet, row: TrueFleetFeatures) -> None:
    sector = view.sectors[fleet.sector]
    row.present, row.owner = 1, scaled(seats_after(view, fleet.seat), 8)
    row.hp, row.mettle = scaled(fleet.hp, MAX_HP), scaled(fleet.mettle, WILDS_PER_COMBAT)
    for resource in range(RESOURCES):
        row.cargo[resource] = scaled(fleet.cargo[resource], 10)
    row.column, row.row = scaled(sector.column, COORDINATE_SCALE), scaled(sector.row, COORDINATE_SCALE)

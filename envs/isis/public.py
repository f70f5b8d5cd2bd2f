"""The first three blocks of both the observation and the state: what is public, relative to a seat."""

from ...engine.bulk import fill_bytes
from ...engine.isis.constants import NOBODY
from ...engine.isis.knowledge import View, is_hostile, is_own
from ...engine.kernel import small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
from .features import EmpireFeatures, PlaceFeatures, RaceFeatures

LONG_TIME = 8  # months: any longer is the same to a player
_RACE, _EMPIRE, _PLACE = map(dtype_of, (RaceFeatures, EmpireFeatures, PlaceFeatures))


@small_kernel
def describe_public(view: View, bounds: tuple[int, ...], out: Array) -> None:
    """Clears all of `out` first."""
    fill_bytes(out, 0)
    _describe_race(view, as_records(out[: bounds[1]], _RACE)[0])
    _describe_empires(view, as_records(out[bounds[1] : bounds[2]], _EMPIRE))
    _describe_places(view, as_records(out[bounds[2] : bounds[3]], _PLACE))


@small_kernel
def seats_after(view: View, seat: int) -> int:
    """0 for the viewer, 1 for the next seat, and so on round the table."""
    return seat - view.memory.seat + len(view.standings) * (seat < view.memory.seat)


@small_kernel
def _describe_race(view: View, race: RaceFeatures) -> None:
    memory, own = view.memory, view.standings[view.memory.seat]
    rivals = best_score = best_final = most_systems = owned = 0
    for seat in range(len(view.standings)):
        rival = view.standings[seat]
        owned += rival.systems_held
        if seat != memory.seat and not rival.out:
            rivals += 1
            best_score, most_systems = max(best_score, rival.score), max(most_systems, rival.systems_held)
            best_final = max(best_final, rival.score + rival.systems_held * memory.months_left)
    race.month, race.months_left, race.lead = memory.month, memory.months_left, own.score - best_score
    race.final_lead = own.score + own.systems_held * memory.months_left - best_final
    race.own_systems = own.systems_held / memory.victory_systems
    race.rival_systems = most_systems / memory.victory_systems
    race.unowned_systems = 1 - owned / len(view.systems)
    race.rivals, race.losers_stand = rivals, memory.losers_stand


@small_kernel
def _describe_empires(view: View, rows: Table[EmpireFeatures]) -> None:
    for seat in range(len(view.standings)):
        standing, row = view.standings[seat], rows[seats_after(view, seat)]
        row.score = standing.score / (view.memory.month * len(view.systems))
        row.systems, row.out = standing.systems_held / view.memory.victory_systems, standing.out


@small_kernel
def _describe_places(view: View, rows: Table[PlaceFeatures]) -> None:
    own_score = view.standings[view.memory.seat].score
    for index in range(len(view.systems)):
        system, row = view.systems[index], rows[index]
        sector, owner = (
            view.sectors[system.sector],
            view.memory.seat if system.owner == NOBODY else system.owner,
        )
        row.own, row.hostile = is_own(view, system), is_hostile(view, system)
        row.owner, row.owner_lead = seats_after(view, owner), view.standings[owner].score - own_score
        for column in range(4):
            row.income[column] = system.income[column]
        row.column, row.row, row.by_well = sector.column, sector.row, sector.by_well
        row.months_held = min(view.memory.month - system.held_since, LONG_TIME)
        row.own_system_months = min(system.own_system_months, LONG_TIME)
        row.hostile_system_months = min(system.hostile_system_months, LONG_TIME)

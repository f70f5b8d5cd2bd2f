"""A seat's observation and mask, from its View alone."""

from ...engine.isis.board import sectors_apart
from ...engine.isis.constants import (
    BELLEVIDIUM,
    ENERGEL,
    FLEET_COST,
    MAX_HP,
    NOWHERE,
    POTENTIAL,
    RESOURCES,
    ROUNDS,
    WILDS_PER_COMBAT,
    Terrain,
)
from ...engine.isis.knowledge import Knowledge, View, known_contacts, view_at
from ...engine.isis.routes import JUMPING, WALKING
from ...engine.isis.state import Fleet, Games
from ...engine.isis.tracking import FORGOTTEN_AFTER, likely_hp
from ...engine.kernel import entry, kernel, small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
from ..layout import scaled
from .features import COORDINATE_SCALE, MONTHS_SCALE, FleetFeatures, IntelFeatures, SummaryFeatures
from .intents import port_at
from .masks import unmask_choices
from .public import describe_public

_SUMMARY, _INTEL, _FLEET = map(dtype_of, (SummaryFeatures, IntelFeatures, FleetFeatures))
_UNITS_FOR_TRUST = 10  # a habit counts for half once so many units have been seen


@entry
def observe(
    row: int,
    games: Games,
    knowledge: Knowledge,
    pairs: tuple[Array, Array],
    bounds: tuple[int, ...],
    starts: Array,
    defaults: Array,
    observations: Array,
    masks: Array,
) -> None:
    index, seat = pairs[0][row], pairs[1][row]
    view, out, mask = view_at(games, knowledge, index, seat), observations[row], masks[row]
    describe_public(view, bounds, out)
    _describe_summary(view, as_records(out[bounds[3] : bounds[4]], _SUMMARY)[0])
    _describe_intel(view, as_records(out[bounds[4] : bounds[5]], _INTEL))
    fleets = as_records(out[bounds[5] : bounds[6]], _FLEET)
    for slot in range(len(view.fleets)):
        _describe_fleet(view, view.fleets[slot], fleets[slot], out[bounds[6] + slot * len(view.systems) :])
    _describe_sectors(view, out[bounds[7] :], out[bounds[8] :], out[bounds[9] :])
    for choice in range(len(mask)):
        mask[choice] = defaults[choice]
    if not games.empires[index, seat].rank:
        unmask_choices(view, starts, mask)


@small_kernel
def _freshness(month: int, looked: int) -> float:
    """1 for a sector scanned last month, falling to 0."""
    return max(FORGOTTEN_AFTER - (month - looked), 0) * (1 / FORGOTTEN_AFTER)


@small_kernel
def _describe_summary(view: View, summary: SummaryFeatures) -> None:
    own_hp = hostile_hp = potential = richest = 0
    for fleet in view.fleets:
        own_hp += fleet.hp
    for contact in known_contacts(view):
        hostile_hp += contact.hp
    for system in view.systems:
        potential, richest = potential + system.stock[POTENTIAL], max(richest, system.stock[POTENTIAL])
    summary.fleets = scaled(len(view.fleets), 8)
    summary.room_for_fleets = min(view.memory.max_fleets - len(view.fleets), 4) / 4
    summary.own_hp, summary.hostile_hp = scaled(own_hp, 200), scaled(hostile_hp, 200)
    summary.potential, summary.richest_potential = scaled(potential, 30), scaled(richest, 12)
    summary.combats = scaled(view.memory.combats, 10)
    for round_ in range(ROUNDS):
        habits = view.memory.habits[round_]
        units = habits[0] + habits[1] + habits[2]
        for resource in range(RESOURCES):
            summary.habits[round_, resource] = scaled(habits[resource] - units / 3, units + _UNITS_FOR_TRUST)


@small_kernel
def _describe_intel(view: View, rows: Table[IntelFeatures]) -> None:
    for index in range(len(view.systems)):
        system, row = view.systems[index], rows[index]
        for column in range(4):
            row.stock[column] = scaled(system.stock[column], 25)
        row.can_build = system.stock[ENERGEL] >= FLEET_COST
        row.freshness = _freshness(view.memory.month, view.looked[system.sector])
        for months in range(3):
            row.hostile_hp[months] = scaled(system.hostile_hp[months], 2 * MAX_HP)
            row.own_hp[months] = scaled(system.own_hp[months], 2 * MAX_HP)
        row.own_fleet_months = scaled(min(system.own_fleet_months, 8), MONTHS_SCALE)


@small_kernel
def _describe_fleet(view: View, fleet: Fleet, row: FleetFeatures, months: Array) -> None:
    sector, in_port = view.sectors[fleet.sector], port_at(view, fleet.sector) != NOWHERE
    row.present, row.hp, row.mettle = 1, fleet.hp * (1 / MAX_HP), fleet.mettle * (1 / WILDS_PER_COMBAT)
    for resource in range(RESOURCES):
        row.cargo[resource] = fleet.cargo[resource] * (1 / 10)
    row.column, row.row = sector.column / COORDINATE_SCALE, sector.row / COORDINATE_SCALE
    row.in_hazard, row.by_well, row.in_port = sector.terrain == Terrain.HAZARD, sector.by_well, in_port
    friendly_hp = seniors = here = near = 0
    for other in view.fleets:
        friendly_hp += other.hp * (other.sector == fleet.sector)
        seniors += (other.sector == fleet.sector) & (other.number < fleet.number)
    for contact in known_contacts(view):
        apart, hp = sectors_apart(sector, view.sectors[contact.sector]), likely_hp(view, contact)
        here, near = here + hp * (apart == 0), near + hp * ((apart > 0) & (apart <= 2))
    row.companions_hp, row.seniors = scaled(friendly_hp - fleet.hp, 2 * MAX_HP), scaled(seniors, 2)
    row.hostile_hp_here, row.hostile_hp_near = scaled(here, 2 * MAX_HP), scaled(near, 2 * MAX_HP)
    pace = JUMPING if in_port or fleet.cargo[BELLEVIDIUM] > 0 else WALKING
    for system in range(len(view.systems)):
        months[system] = min(view.routes[fleet.sector, system].months[pace], 16) / MONTHS_SCALE


@kernel
def _describe_sectors(view: View, terrain: Array, freshness: Array, hostile_hp: Array) -> None:
    month = view.memory.month
    for sector in range(len(view.sectors)):
        terrain[sector] = view.sectors[sector].terrain * 0.5
    for sector in range(len(view.looked)):
        freshness[sector] = _freshness(month, view.looked[sector])
    for contact in known_contacts(view):
        hostile_hp[contact.sector] = scaled(contact.hp, 2 * MAX_HP)

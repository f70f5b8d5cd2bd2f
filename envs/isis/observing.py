"""A seat's observation and mask, from its View alone."""

from typing import NamedTuple

import numpy as np

from ...engine.bulk import copy_into
from ...engine.isis.board import sectors_apart
from ...engine.isis.constants import (
    BELLEVIDIUM,
    ENERGEL,
    FLEET_COST,
    NOWHERE,
    POTENTIAL,
    RESOURCES,
    ROUNDS,
    Terrain,
)
from ...engine.isis.knowledge import Knowledge, View, known_contacts, view_at
from ...engine.isis.state import Empire, Fleet, Games
from ...engine.isis.tracking import FORGOTTEN_AFTER
from ...engine.kernel import Scratch, entry, shared_row, small_kernel, wide_kernel
from ...engine.records import Array, Int32, Table, dtype_of
from ...engine.spans import as_records
from ..layout import rescale, scaled
from .features import PLANES, FleetFeatures, IntelFeatures, SummaryFeatures
from .intents import port_at
from .masks import allow_defaults, unmask_choices
from .public import LONG_TIME, describe_public

_SUMMARY, _INTEL, _FLEET = map(dtype_of, (SummaryFeatures, IntelFeatures, FleetFeatures))
_FLEET_FEATURES = _FLEET.itemsize // 4
_FRESHNESS_STEP, _USUAL_HP = np.float32(1 / PLANES["freshness"]), PLANES["hostile_hp"]
_UNITS_FOR_TRUST = 10  # a habit counts for half once so many units have been seen


class Stack:
    """The seat's fleets in one sector."""

    hp: Int32
    described: Int32  # so far


class Canvas(NamedTuple):
    """What all of a batch's observations have in common."""

    bounds: tuple[int, ...]
    scales: Array
    terrain: Array  # each map's plane, scaled
    head_starts: Array
    default_mask: Array
    stacks: Scratch  # a Stack for each sector


@entry
def observe(
    row: int,
    games: Games,
    knowledge: Knowledge,
    pairs: tuple[Array, Array],
    canvas: Canvas,
    observations: Array,
    masks: Array,
) -> None:
    observe_seat(games, knowledge, pairs[0][row], pairs[1][row], canvas, observations[row], masks[row])


@small_kernel
def observe_seat(
    games: Games, knowledge: Knowledge, index: int, seat: int, canvas: Canvas, out: Array, mask: Array
) -> None:
    view, bounds, starts = view_at(games, knowledge, index, seat), canvas.bounds, canvas.head_starts
    describe_public(view, bounds, out)
    _describe_summary(view, as_records(out[bounds[3] : bounds[4]], _SUMMARY)[0])
    _describe_intel(view, as_records(out[bounds[4] : bounds[5]], _INTEL))
    fleets = as_records(out[bounds[5] : bounds[6]], _FLEET)
    _describe_fleets(view, fleets, canvas.stacks.arrays[0])  # pyright: ignore[reportArgumentType]
    for slot in range(len(view.fleets)):
        pace = (fleets[slot].in_port > 0) | (view.fleets[slot].cargo[BELLEVIDIUM] > 0)
        _describe_routes(view, view.fleets[slot], int(pace), out[bounds[6] + slot * len(view.systems) :])
    copy_into(out[bounds[7] :], canvas.terrain[shared_row(canvas.terrain, index)])
    _describe_sectors(view, out[bounds[8] :], out[bounds[9] :])
    allow_defaults(starts, canvas.default_mask, mask)
    empire: Empire = games.empires[index, seat]  # pyright: ignore[reportAssignmentType]
    if not empire.rank:
        unmask_choices(view, fleets, starts, mask)
    # Only what has been written in the rules' own units: most of an observation is room for more fleets.
    rescale(out[: bounds[5] + len(view.fleets) * _FLEET_FEATURES], canvas.scales)
    rescale(out[bounds[6] : bounds[6] + len(view.fleets) * len(view.systems)], canvas.scales[bounds[6] :])


@small_kernel
def freshness_of(month: int, looked: int) -> int:
    """The months until a scan is forgotten."""
    return max(FORGOTTEN_AFTER - (month - looked), 0)


@small_kernel
def _describe_summary(view: View, summary: SummaryFeatures) -> None:
    own_hp = hostile_hp = potential = richest = 0
    for fleet in view.fleets:
        own_hp += fleet.hp
    for contact in known_contacts(view):
        hostile_hp += contact.hp
    for system in view.systems:
        potential, richest = potential + system.stock[POTENTIAL], max(richest, system.stock[POTENTIAL])
    summary.fleets, summary.room_for_fleets = (
        len(view.fleets),
        min(view.memory.max_fleets - len(view.fleets), 4),
    )
    summary.own_hp, summary.hostile_hp = own_hp, hostile_hp
    summary.potential, summary.richest_potential, summary.combats = potential, richest, view.memory.combats
    for round_ in range(ROUNDS):
        habits = view.memory.habits[round_]
        units = habits[0] + habits[1] + habits[2]
        weight = 1 / (RESOURCES * (units + _UNITS_FOR_TRUST))
        for resource in range(RESOURCES):
            summary.habits[round_, resource] = (RESOURCES * habits[resource] - units) * weight


@small_kernel
def _describe_intel(view: View, rows: Table[IntelFeatures]) -> None:
    for index in range(len(view.systems)):
        system, row = view.systems[index], rows[index]
        for column in range(4):
            row.stock[column] = system.stock[column]
        row.can_build = system.stock[ENERGEL] >= FLEET_COST
        row.freshness = freshness_of(view.memory.month, view.looked[system.sector])
        for band in range(3):
            row.hostile_hp[band], row.own_hp[band] = system.hostile_hp[band], system.own_hp[band]
        row.own_fleet_months = min(system.own_fleet_months, LONG_TIME)


@small_kernel
def _describe_fleets(view: View, rows: Table[FleetFeatures], stacks: Table[Stack]) -> None:
    for fleet in view.fleets:
        stacks[fleet.sector].hp = stacks[fleet.sector].described = 0
    for fleet in view.fleets:
        stacks[fleet.sector].hp += fleet.hp
    for slot in range(len(view.fleets)):
        _describe_fleet(view, view.fleets[slot], stacks[view.fleets[slot].sector], rows[slot])


@small_kernel
def _describe_fleet(view: View, fleet: Fleet, stack: Stack, row: FleetFeatures) -> None:
    sector, in_port = view.sectors[fleet.sector], port_at(view, fleet.sector) != NOWHERE
    row.present, row.hp, row.mettle = 1, fleet.hp, fleet.mettle
    for resource in range(RESOURCES):
        row.cargo[resource] = fleet.cargo[resource]
    row.column, row.row = sector.column, sector.row
    row.in_hazard, row.by_well, row.in_port = sector.terrain == Terrain.HAZARD, sector.by_well, in_port
    row.companions_hp, row.seniors = stack.hp - fleet.hp, stack.described
    stack.described += 1
    here = near = 0
    for contact in known_contacts(view):
        here += contact.likely_hp * (contact.sector == fleet.sector)
        near += contact.likely_hp * (sectors_apart(sector, contact) <= 2)
    row.hostile_hp_here, row.hostile_hp_near = here, near - here


@small_kernel
def _describe_routes(view: View, fleet: Fleet, pace: int, months: Array) -> None:
    routes = view.routes[fleet.sector]
    for system in range(len(routes)):
        months[system] = routes[system].months[pace]


@wide_kernel
def _describe_freshness(month: int, looked: Array, freshness: Array) -> None:
    for sector in range(len(looked)):
        freshness[sector] = np.float32(np.int32(freshness_of(month, looked[sector]))) * _FRESHNESS_STEP


@small_kernel
def _describe_sectors(view: View, freshness: Array, hostile_hp: Array) -> None:
    _describe_freshness(view.memory.month, view.looked, freshness)
    for contact in known_contacts(view):
        hostile_hp[contact.sector] = scaled(contact.hp, _USUAL_HP)

"""Turns a seat's choices into orders. It reads only the seat's View, and writes to a Sheet."""

from typing import NamedTuple

from ...engine.bulk import copy_into
from ...engine.isis.clash import Units
from ...engine.isis.constants import (
    BELLEVIDIUM,
    MAX_FLEETS,
    MAX_HP,
    MAX_SYSTEMS,
    NOWHERE,
    POTENTIAL,
    RESOURCES,
    SPELL_COSTS,
    Spell,
)
from ...engine.isis.knowledge import Knowledge, View, is_own, view_at
from ...engine.isis.pieces import system_piece
from ...engine.isis.state import REPAIRS, SPELLS, TRANSFERS, Fleet, Games, Order, State, System, orders_at
from ...engine.kernel import Scratch, kernel, small_kernel
from ...engine.records import Array, Table
from . import actions
from .actions import FLEET_HEADS, FLEET_SPELLS, SYSTEM_SPELLS, Menus, Stance, system_head
from .intents import (
    add_wilds,
    adopt_counter_plan,
    cargo_after_loading,
    cargo_of,
    destination_of,
    port_at,
    quarry_near,
)


class Sheet(NamedTuple):
    state: State
    orders: tuple[Table[Order], Table[Order], Table[Order]]
    systems: Table[System]
    unspent: Array  # [systems, 4]: the stocks as they will be after the orders so far


@small_kernel
def give_orders(
    index: int, games: Games, knowledge: Knowledge, menus: Menus, choices: Array, scratch: Scratch
) -> None:
    sheet = Sheet(games.state[index], orders_at(games, index), games.systems[index], scratch.arrays[0])
    for seat in range(choices.shape[1]):
        view, chosen = view_at(games, knowledge, index, seat), choices[index, seat]
        if not view.standings[seat].out:
            open_ledger(view, sheet.unspent)
            for slot in range(len(view.fleets)):
                _order_fleet(view, sheet, menus, view.fleets[slot], chosen[slot * FLEET_HEADS :])
            for system in range(len(view.systems)):
                _order_system(view, sheet, system, chosen[system_head(view.memory.max_fleets, system) :])
            _order_repairs(view, sheet, chosen)


@small_kernel
def open_ledger(view: View, unspent: Array) -> None:
    for system in range(len(view.systems)):
        for column in range(4):
            unspent[system, column] = view.systems[system].stock[column]


@small_kernel
def richest_in(unspent: Array, column: int) -> int:
    """Of equals, the first. The stock and the index are compared as one number."""
    best = 0
    for system in range(len(unspent)):
        best = max(best, unspent[system, column] * MAX_SYSTEMS + (MAX_SYSTEMS - 1 - system))
    return MAX_SYSTEMS - 1 - best % MAX_SYSTEMS


@small_kernel
def _order_fleet(view: View, sheet: Sheet, menus: Menus, fleet: Fleet, chosen: Array) -> None:
    cargo, load, stance = cargo_of(fleet), chosen[actions.LOAD], chosen[actions.STANCE]
    if load == actions.SHARE:
        cargo = _share(view, sheet, fleet)
    elif load >= actions.MENU and port_at(view, fleet.sector) != NOWHERE:
        cargo = _load(view, sheet, fleet, menus.loads[load - actions.MENU])
    fleet.destination = destination_of(view, fleet, chosen[actions.MOVE], cargo[BELLEVIDIUM] > 0, menus.width)
    fleet.scan, fleet.withhold_supply = stance == Stance.SCAN, stance == Stance.WITHHOLD_SUPPLY
    fleet.go_dark, fleet.scuttle = stance == Stance.GO_DARK, stance == Stance.SCUTTLE
    spell, mettle = FLEET_SPELLS[chosen[actions.FLEET_SPELL]], int(fleet.mettle)
    if spell[actions.CASTS]:
        casts = _cast(view, sheet, spell, fleet.destination, fleet.number)
        blessed = spell[actions.SPELL] == Spell.BLESSING_FROM_HIGH and not view.sectors[fleet.sector].by_well
        mettle += casts * blessed
    if chosen[actions.PLAN] != actions.KEEP:
        _plan(view, menus, fleet, chosen[actions.PLAN])
        add_wilds(fleet, mettle)


@small_kernel
def _order_system(view: View, sheet: Sheet, system: int, chosen: Array) -> None:
    intel, spell = view.systems[system], SYSTEM_SPELLS[chosen[actions.SYSTEM_SPELL]]
    if spell[actions.CASTS]:
        _cast(view, sheet, spell, intel.sector, 0)
    if not is_own(view, intel):
        return
    sheet.systems[system].scan = chosen[actions.SCAN] > 0
    sheet.systems[system].build = MAX_FLEETS * (chosen[actions.WORK] & actions.BUILD > 0)


@small_kernel
def _order_repairs(view: View, sheet: Sheet, chosen: Array) -> None:
    """For each fleet that is bound for a system that repairs."""
    for fleet in view.fleets:
        port = port_at(view, fleet.destination)
        work = chosen[system_head(view.memory.max_fleets, max(port, 0)) + actions.WORK]
        order = _list(sheet, view.memory.seat, REPAIRS, (port != NOWHERE) & (work & actions.REPAIR > 0))
        order.system, order.receiver, order.amount = port, fleet.number, MAX_HP


@small_kernel
def _plan(view: View, menus: Menus, fleet: Fleet, choice: int) -> None:
    if choice == actions.COUNTER:
        adopt_counter_plan(view.memory, fleet)
    else:
        copy_into(fleet.plan, menus.plans[choice - actions.MENU])


@small_kernel
def _load(view: View, sheet: Sheet, fleet: Fleet, load: Array) -> Units:
    port = port_at(view, fleet.sector)
    cargo = cargo_after_loading(cargo_of(fleet), load, sheet.unspent[port])
    # Unloading comes first, to make room.
    for resource in range(RESOURCES):
        _transfer(
            sheet, fleet, fleet.number, system_piece(port), resource, fleet.cargo[resource] - cargo[resource]
        )
    for resource in range(RESOURCES):
        _transfer(
            sheet, fleet, system_piece(port), fleet.number, resource, cargo[resource] - fleet.cargo[resource]
        )
        sheet.unspent[port, resource] -= cargo[resource] - fleet.cargo[resource]
    return cargo


@kernel
def _share(view: View, sheet: Sheet, fleet: Fleet) -> Units:
    return (
        _even_out(view, sheet, fleet, 0),
        _even_out(view, sheet, fleet, 1),
        _even_out(view, sheet, fleet, 2),
    )


@kernel
def _even_out(view: View, sheet: Sheet, fleet: Fleet, resource: int) -> int:
    """Take half of the difference from the companion that has most. Returns what the fleet then has."""
    donor = fleet
    for other in view.fleets:
        if other.sector == fleet.sector and other.cargo[resource] > donor.cargo[resource]:
            donor = other
    amount = (donor.cargo[resource] - fleet.cargo[resource]) // 2
    _transfer(sheet, fleet, donor.number, fleet.number, resource, amount)
    return fleet.cargo[resource] + amount


@small_kernel
def _cast(view: View, sheet: Sheet, menu_row: Array, sector: int, fleet: int) -> int:
    """The system with most Psycho-Potential left pays first. Returns how many are paid for."""
    spell, resource = menu_row[actions.SPELL], menu_row[actions.DROPPED]
    if spell == Spell.SPACIAL_IMPLOSION or spell == Spell.HAUNTING_CRY:
        sector = quarry_near(view, sector)
    wanted, cost = menu_row[actions.CASTS], SPELL_COSTS[spell]
    giver = richest_in(sheet.unspent, resource) if spell == Spell.FARDROP else 0
    if spell == Spell.FARDROP and sheet.unspent[giver, resource] == 0:
        return 0
    left = wanted
    while left:
        payer = richest_in(sheet.unspent, POTENTIAL)
        casts = min(left, sheet.unspent[payer, POTENTIAL] // cost)
        if casts == 0:
            break
        left -= casts
        sheet.unspent[payer, POTENTIAL] -= casts * cost
        sheet.unspent[giver, resource] -= casts * (spell == Spell.FARDROP)
        order = _list(sheet, view.memory.seat, SPELLS, True)
        order.spell, order.system, order.sector, order.amount = spell, payer, sector, casts
        order.giver, order.receiver, order.resource = system_piece(giver), fleet, resource
    return wanted - left


@small_kernel
def _transfer(sheet: Sheet, fleet: Fleet, giver: int, receiver: int, resource: int, amount: int) -> None:
    order = _list(sheet, fleet.seat, TRANSFERS, amount > 0)
    order.giver, order.receiver, order.resource, order.amount = giver, receiver, resource, amount


@small_kernel
def _list(sheet: Sheet, seat: int, kind: int, wanted: bool) -> Order:
    """The next entry of a list, which counts only if `wanted`. Writing it either way saves a branch."""
    order = sheet.orders[kind][sheet.state.order_counts[kind]]
    sheet.state.order_counts[kind] += wanted
    order.seat = seat
    return order

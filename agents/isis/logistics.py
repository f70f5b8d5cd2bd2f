"""Loading, repairs, building and scouting."""

from ...engine.isis.constants import ENERGEL, FLEET_COST, MAX_HP, NOWHERE, RAHTIUM, RESOURCES
from ...engine.isis.knowledge import View, is_own
from ...engine.isis.routes import JUMPING
from ...engine.kernel import kernel, small_kernel
from ...envs.isis import actions
from ...envs.isis.actions import FLEET_HEADS, Menus, Stance, system_head
from ...envs.isis.intents import cargo_after_loading, cargo_of, port_at
from ...envs.isis.ordering import open_ledger
from .council import Council

_LONG_VOYAGE = 4  # months


@kernel
def load_fleets(view: View, council: Council, menus: Menus, goals_known: bool) -> None:
    """Called before goals are chosen, to learn what each fleet could carry, and again after."""
    open_ledger(view, council.unspent)
    for slot in range(len(view.fleets)):
        fleet, duty, head = view.fleets[slot], council.duties[slot], slot * FLEET_HEADS + actions.LOAD
        cargo, port = cargo_of(fleet), port_at(view, fleet.sector)
        if port != NOWHERE:
            wanted = council.style.field_energel
            if goals_known:
                months = view.routes[fleet.sector, duty.goal].months[JUMPING]
                wanted = wanted + max(months - _LONG_VOYAGE, 0) if months else council.style.garrison_energel
            load = _nearest_load(menus, _affordable(view, council, slot, port, wanted))
            cargo = cargo_after_loading(cargo, menus.loads[load], council.unspent[port])
            council.choices[head] = actions.MENU + load
            for resource in range(RESOURCES):
                council.unspent[port, resource] -= cargo[resource] - fleet.cargo[resource]
        elif cargo[ENERGEL] < 2 and _companion_energel(view, slot) >= cargo[ENERGEL] + 2:
            council.choices[head] = actions.SHARE
            cargo = ((cargo[0] + _companion_energel(view, slot)) // 2, cargo[1], cargo[2])
        for resource in range(RESOURCES):
            duty.cargo[resource] = cargo[resource]


@small_kernel
def _affordable(view: View, council: Council, slot: int, port: int, wanted: float) -> float:
    """Leave the fleets that load later their share, and the port enough to build if it nearly has."""
    energel, fleets = council.unspent[port, ENERGEL], 0
    for fleet in view.fleets[slot:]:
        if fleet.sector == view.fleets[slot].sector:
            energel, fleets = energel + fleet.cargo[ENERGEL], fleets + 1
    after_building = (energel - FLEET_COST) / fleets
    return min(
        wanted, after_building if after_building >= wanted - council.style.thrift else energel / fleets
    )


@small_kernel
def _nearest_load(menus: Menus, energel: float) -> int:
    best, most = 0, -1000.0
    for entry in range(len(menus.loads)):
        load = menus.loads[entry]
        merit = load[0] + load[1] + load[2] - abs(load[ENERGEL] - energel) - 0.5 * (load[ENERGEL] > energel)
        if merit > most and load[ENERGEL] > 0:
            best, most = entry, merit
    return best


@small_kernel
def _companion_energel(view: View, slot: int) -> int:
    most = 0
    for fleet in view.fleets:
        most = max(most, fleet.cargo[ENERGEL] * (fleet.sector == view.fleets[slot].sector))
    return most


@kernel
def run_systems(view: View, council: Council) -> None:
    style = council.style
    for index in range(len(view.systems)):
        system, head = view.systems[index], system_head(view.memory.max_fleets, index)
        if not is_own(view, system):
            continue
        damage = guests = 0
        for slot in range(len(view.fleets)):
            if council.duties[slot].destination == system.sector:
                damage, guests = damage + MAX_HP - view.fleets[slot].hp, guests + 1
        energel = council.unspent[index, ENERGEL]
        builds = energel >= FLEET_COST and len(view.fleets) < view.memory.max_fleets
        holds_up_build = builds and energel - damage < FLEET_COST and damage < style.repair_first
        repairs = guests > 0 and energel > 0 and not holds_up_build
        council.choices[head + actions.WORK] = actions.REPAIR * repairs + actions.BUILD * builds
        quiet = system.hostile_system_months > 3 and system.hostile_hp[1] + system.hostile_hp[2] == 0
        spare_rahtium = council.unspent[index, RAHTIUM] - style.port_scan_reserve * quiet
        council.choices[head + actions.SCAN] = style.scans > 0 and spare_rahtium > 0


@kernel
def send_scouts(view: View, council: Council) -> None:
    """One fleet scans from each sector that no system of the seat's scans from."""
    for slot in range(len(view.fleets) if council.style.scans > 0 else 0):
        duty = council.duties[slot]
        port = port_at(view, duty.destination)
        covered = (
            port != NOWHERE and council.choices[system_head(view.memory.max_fleets, port) + actions.SCAN] > 0
        )
        for other in range(slot):
            scans = council.choices[other * FLEET_HEADS + actions.STANCE] == Stance.SCAN
            covered |= scans and council.duties[other].destination == duty.destination
        worthwhile = port == NOWHERE and view.routes[duty.destination, duty.goal].months[JUMPING] <= 1
        if worthwhile and not covered and duty.cargo[RAHTIUM] > council.style.scan_reserve:
            council.choices[slot * FLEET_HEADS + actions.STANCE] = Stance.SCAN

"""Spells: rescue first, then combat, then scouting, and whatever is left over on attrition."""

from ...engine.isis.constants import ENERGEL, MAX_HP, NOWHERE, POTENTIAL, SPELL_COSTS, WILDS_PER_COMBAT, Spell
from ...engine.isis.knowledge import View, is_hostile, is_own, known_contacts
from ...engine.kernel import kernel, small_kernel
from ...engine.records import Array
from ...engine.rng import uniform
from ...envs.isis import actions
from ...envs.isis.actions import FLEET_HEADS, FLEET_SPELLS, SYSTEM_SPELLS, system_head
from ...envs.isis.ordering import richest_in
from .council import Council

_SPELL_DRAWS = 20_000  # keeps these draws apart from the script's others


@kernel
def cast_spells(view: View, council: Council) -> None:
    style = council.style
    if style.spells <= 0:
        return
    for slot in range(len(view.fleets)):
        if council.duties[slot].cargo[ENERGEL] == 0 and not view.sectors[view.fleets[slot].sector].by_well:
            _cast(council, FLEET_SPELLS, slot * FLEET_HEADS + actions.FLEET_SPELL, Spell.FARDROP, 1)
    _arm_fleets(view, council)
    for index in range(len(view.systems)):
        system, head = view.systems[index], system_head(view.memory.max_fleets, index) + actions.SYSTEM_SPELL
        if view.sectors[system.sector].by_well:
            continue
        unscanned = view.looked[system.sector] < view.memory.month
        exposed = (
            is_own(view, system) and council.objectives[index].arriving == 0 and system.hostile_hp[2] > 0
        )
        if is_hostile(view, system) and unscanned and system.own_fleet_months <= style.farsight_months:
            _cast(council, SYSTEM_SPELLS, head, Spell.FARSIGHT, 1)
        elif exposed and uniform(council.luck, _SPELL_DRAWS + head) < style.bluff:
            _cast(council, SYSTEM_SPELLS, head, Spell.MIRAGE, MAX_HP)
        elif system.hostile_hp[0] > 0 and not unscanned and _has_surplus(council):
            _cast(council, SYSTEM_SPELLS, head, Spell.SPACIAL_IMPLOSION, 4)
    for slot in range(len(view.fleets)):
        fleet = view.fleets[slot]
        if fleet.hp < MAX_HP and _has_surplus(council) and not view.sectors[fleet.sector].by_well:
            _cast(
                council,
                FLEET_SPELLS,
                slot * FLEET_HEADS + actions.FLEET_SPELL,
                Spell.RESTORE,
                MAX_HP - fleet.hp,
            )


@small_kernel
def _arm_fleets(view: View, council: Council) -> None:
    """Share the Psycho-Potential among the fleets that expect to fight."""
    style, fighters, potential = council.style, 0, 0
    for slot in range(len(view.fleets)):
        fighters += _chance_of_combat(view, council, slot) >= style.shield_threshold
    for system in range(len(view.systems)):
        potential += council.unspent[system, POTENTIAL]
    for slot in range(len(view.fleets) if fighters else 0):
        if _chance_of_combat(view, council, slot) < style.shield_threshold:
            continue
        fleet, head = view.fleets[slot], slot * FLEET_HEADS + actions.FLEET_SPELL
        bless = uniform(council.luck, _SPELL_DRAWS + head) < style.blessing_share
        # A Blessing acts where the fleet starts, a Shield where it ends.
        if view.sectors[council.duties[slot].destination].by_well or bless:
            if not view.sectors[fleet.sector].by_well:
                _cast(council, FLEET_SPELLS, head, Spell.BLESSING_FROM_HIGH, WILDS_PER_COMBAT - fleet.mettle)
        else:
            _cast(council, FLEET_SPELLS, head, Spell.SHIELD, max(potential // fighters, 3))


@kernel
def _chance_of_combat(view: View, council: Council, slot: int) -> float:
    """Only the strongest fleets in a sector fight: one for each hostile fleet."""
    destination, fleet, ahead = council.duties[slot].destination, view.fleets[slot], 0
    for other in range(len(view.fleets)):
        rival = view.fleets[other]
        stronger = (rival.hp, rival.mettle, -other) > (fleet.hp, fleet.mettle, -slot)
        ahead += stronger and council.duties[other].destination == destination
    chance, system = 0.0, view.sectors[destination].system
    for contact in known_contacts(view):
        if contact.sector == destination and contact.hp > ahead * MAX_HP:
            chance = (0.8 if system != NOWHERE else 0.2) / (1 + view.memory.month - contact.month)
    if system != NOWHERE and view.systems[system].hostile_hp[1] > ahead * MAX_HP:
        chance = max(chance, 0.5 if is_own(view, view.systems[system]) else 0.35)
    return chance


@small_kernel
def _has_surplus(council: Council) -> bool:
    return council.unspent[richest_in(council.unspent, POTENTIAL), POTENTIAL] > council.style.surplus


@kernel
def _cast(council: Council, menu: Array, head: int, spell: Spell, most: int) -> None:
    """Choose the menu's largest casting of a spell within `most`, if the head is free and it can be paid."""
    chosen = 0
    for choice in range(1, len(menu)):
        larger = menu[chosen, actions.CASTS] < menu[choice, actions.CASTS] <= most
        chosen = choice if menu[choice, actions.SPELL] == spell and larger else chosen
    for _ in range(0 if council.choices[head] else menu[chosen, actions.CASTS]):
        payer = richest_in(council.unspent, POTENTIAL)
        if council.unspent[payer, POTENTIAL] >= SPELL_COSTS[spell.value]:
            council.unspent[payer, POTENTIAL] -= SPELL_COSTS[spell.value]
            council.choices[head] = chosen

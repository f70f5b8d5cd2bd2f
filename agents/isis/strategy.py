"""Where fleets go: each system is valued and weighed, and fleets are dealt out to where they add most."""

from typing import NamedTuple

from ...engine.isis.constants import (
    BELLEVIDIUM,
    ENERGEL,
    FLEET_COST,
    MAX_CARGO,
    MAX_HP,
    MAX_SYSTEMS,
    NOWHERE,
    WILDS_PER_COMBAT,
)
from ...engine.isis.knowledge import Intel, View, is_hostile, is_own
from ...engine.isis.routes import JUMPING, NO_WAY, WALKING
from ...engine.isis.tracking import FORGOTTEN_AFTER
from ...engine.kernel import kernel, small_kernel
from ...engine.rng import uniform
from ...envs.isis import actions
from ...envs.isis.actions import FLEET_HEADS
from .council import Council, Objective
from .styles import Style

_USEFUL_SUPPLIES = 20  # a combat seldom uses more
_USUAL_ENERGEL = 8  # income
_OUT_OF_THE_QUESTION = -1e9


class _Mood(NamedTuple):
    """Numbers of the style, as the state of the game bends them."""

    conquest: float
    defence: float
    attack_odds: float
    defence_odds: float
    unseen_threat: float


@kernel
def deploy_fleets(view: View, council: Council) -> None:
    mood = _mood(view, council.style)
    for system in range(len(view.systems)):
        _assess(view, council, mood, view.systems[system], council.objectives[system])
    for slot in range(len(view.fleets)):
        _gauge(view, council, slot)
    changed = NOWHERE
    for _ in range(len(view.fleets)):
        slot, changed = _best_assignment(view, council, changed)
        duty, objective = council.duties[slot], council.objectives[changed]
        duty.assigned, duty.goal = True, changed
        objective.committed += duty.strength
        objective.arriving += duty.strength * (months_to(view, council, slot, changed) <= 1)
    for slot in range(len(view.fleets)):
        if _sets_out(view, council, slot):
            council.choices[slot * FLEET_HEADS + actions.MOVE] = actions.HEAD_FOR + council.duties[slot].goal


@small_kernel
def months_to(view: View, council: Council, slot: int, system: int) -> int:
    pace = JUMPING if council.duties[slot].cargo[BELLEVIDIUM] > 0 else WALKING
    return view.routes[view.fleets[slot].sector, system].months[pace]


@small_kernel
def _mood(view: View, style: Style) -> _Mood:
    """With several rivals a fight weakens both sides for the rest; and who is ahead need only hold on."""
    memory, rivals, best = view.memory, 0, 0
    for seat in range(len(view.standings)):
        if seat != memory.seat and not view.standings[seat].out:
            rivals, best = rivals + 1, max(best, _final_score(view, seat))
    crowded, lead = rivals > 1, _final_score(view, memory.seat) - best
    defence = (
        style.defence
        * (style.crowd_defence if crowded else 1.0)
        * (style.leader_defence if lead > 0 else 1.0)
    )
    conquest = (
        style.conquest
        * (style.crowd_conquest if crowded else 1.0)
        * (style.leader_conquest if lead > 0 else 1.0)
    )
    return _Mood(
        conquest,
        defence,
        style.attack_odds * (style.crowd_attack_odds if crowded else 1.0),
        style.defence_odds * (style.crowd_defence_odds if crowded else 1.0),
        style.unseen_threat + style.crowd_threat * crowded + style.leader_threat * (lead > 0),
    )


@small_kernel
def _final_score(view: View, seat: int) -> int:
    return view.standings[seat].score + view.standings[seat].systems_held * view.memory.months_left


@small_kernel
def _assess(view: View, council: Council, mood: _Mood, system: Intel, objective: Objective) -> None:
    style, here, near, far = council.style, system.hostile_hp[0], system.hostile_hp[1], system.hostile_hp[2]
    exposure, worth = 1 / system.hostile_system_months, _plain_worth(view, council, system)
    if is_own(view, system):
        threat = here + near + style.far_threat * far + mood.unseen_threat * exposure
        worth = worth * mood.defence + style.hoard * min(system.stock[ENERGEL] / FLEET_COST, 2.0)
        objective.worth = worth * (style.siege if here else threat / (threat + style.alarm))
        objective.opposition = mood.defence_odds * threat + style.defence_reserve
        objective.worth += style.interception * (near > 0)
        objective.patience = style.defence_patience
    else:
        staleness = min(view.memory.month - view.looked[system.sector], FORGOTTEN_AFTER) / FORGOTTEN_AFTER
        claim = style.rival_claim * exposure * (1.0 if staleness else style.scanned_claim)
        expected = here + style.near_target * near + style.far_target * far + claim
        objective.worth, objective.patience = worth, style.settling_patience
        if is_hostile(view, system):
            expected += style.unseen_garrison * staleness
            held = min(view.memory.month - system.held_since, 4) / 4
            zeal = (
                mood.conquest
                + style.envy * _leads(view, system.owner)
                + style.opening * (staleness + here == 0)
            )
            objective.worth, objective.patience = worth * zeal + style.loot * held, style.attack_patience
        objective.opposition = mood.attack_odds * expected + style.reserve
    objective.committed = objective.arriving = 0.0


@small_kernel
def _plain_worth(view: View, council: Council, system: Intel) -> float:
    """A system is worth its point a month, its Energel, and the way that it opens to others."""
    routes, crossroads, onward = view.routes[system.sector], 0.0, 0.0
    for index in range(len(routes)):
        nearness = (routes[index].band == 1) + 0.6 * (routes[index].band == 2)
        crossroads += nearness
        onward += nearness * (not is_own(view, view.systems[index]))
    riches, style = system.income[ENERGEL] / _USUAL_ENERGEL, council.style
    return 1 + style.income * riches * riches + style.crossroads * crossroads + style.onward * onward


@small_kernel
def _leads(view: View, seat: int) -> bool:
    """Whether an empire is ahead of every other rival, of whom there is at least one."""
    ahead = behind = 0
    for other in range(len(view.standings)):
        if other != seat and other != view.memory.seat and not view.standings[other].out:
            ahead += view.standings[seat].score > view.standings[other].score
            behind += view.standings[seat].score <= view.standings[other].score
    return ahead > 0 and behind == 0


@small_kernel
def _gauge(view: View, council: Council, slot: int) -> None:
    style, fleet, duty = council.style, view.fleets[slot], council.duties[slot]
    duty.supplied = min((duty.cargo[0] + duty.cargo[1] + duty.cargo[2]) / _USEFUL_SUPPLIES, 1.0)
    vigour = fleet.hp + style.mettle_strength * min(fleet.mettle, WILDS_PER_COMBAT)
    duty.strength = vigour * (style.drained_strength + (1 - style.drained_strength) * duty.supplied)
    duty.strength *= duty.cargo[ENERGEL] > 0
    duty.assigned = False


@small_kernel
def _best_assignment(view: View, council: Council, changed: int) -> tuple[int, int]:
    """The free fleet and the system that gain most from each other. Only `changed` needs a new look."""
    best, most = (0, 0), 2 * _OUT_OF_THE_QUESTION
    for slot in range(len(view.fleets)):
        if not council.duties[slot].assigned:
            for system in range(len(view.systems)):
                if changed == NOWHERE or system == changed:
                    council.appeal[slot, system] = _appeal(view, council, slot, system)
                if council.appeal[slot, system] > most:
                    best, most = (slot, system), council.appeal[slot, system]
    return best


@small_kernel
def _success(objective: Objective, strength: float) -> float:
    return strength * strength / (strength * strength + objective.opposition * objective.opposition + 1)


@small_kernel
def _appeal(view: View, council: Council, slot: int, index: int) -> float:
    style, duty, objective, system = (
        council.style,
        council.duties[slot],
        council.objectives[index],
        view.systems[index],
    )
    months, own = months_to(view, council, slot, index), is_own(view, system)
    if months >= NO_WAY:
        return _OUT_OF_THE_QUESTION
    # Several fleets may do what one cannot, so a fleet counts its share of the best joint effort at hand.
    before = _success(objective, objective.committed)
    at_hand = style.rally * (system.own_hp[0] + system.own_hp[1] + system.own_hp[2] * (months > 1))
    effort = max(min(objective.opposition, at_hand) - objective.committed, duty.strength, 1.0)
    gain = (_success(objective, objective.committed + effort) - before) * duty.strength / effort
    appeal = objective.worth * gain * (months <= view.memory.months_left)
    if own:
        appeal += _refit_appeal(view, council, slot, system, months)
    if months > 1:
        appeal *= objective.patience / (1 + style.weariness * (months - 2))
    waiting = system.hostile_hp[0] + style.near_target * system.hostile_hp[1]
    if months <= 1 and waiting > 0:
        appeal += _battle_appeal(council, slot, objective, waiting)
    # A fleet that runs out of Energel goes dark where it is.
    margin = 0.0 if own else style.power_margin + style.battle_margin * (waiting > 0)
    appeal -= style.blackout_dread * max(months + margin - duty.cargo[ENERGEL], 0.0)
    whim = style.whim * uniform(council.luck, slot * MAX_SYSTEMS + index)
    return appeal + style.staying * (months == 0) + whim


@small_kernel
def _battle_appeal(council: Council, slot: int, objective: Objective, hostile_hp: float) -> float:
    """Combat trades HP about evenly, unless one side runs out of supplies."""
    style, duty = council.style, council.duties[slot]
    outnumbered = hostile_hp / (hostile_hp + objective.committed + duty.strength) - 0.5
    engaged = min(max(hostile_hp - objective.arriving, 0.0) / MAX_HP, 1.0)
    edge = style.bloodlust * duty.supplied - style.hunger * (1 - duty.supplied)
    return engaged * edge - style.caution * max(outnumbered, 0.0)


@small_kernel
def _refit_appeal(view: View, council: Council, slot: int, port: Intel, months: int) -> float:
    style, cargo = council.style, council.duties[slot].cargo
    energel = port.stock[ENERGEL] + port.income[ENERGEL] * (months + 1)
    repairs = min(MAX_HP - view.fleets[slot].hp, energel) / MAX_HP
    lack = 1 - (cargo[0] + cargo[1] + cargo[2]) / MAX_CARGO
    return style.repair_urge * repairs + style.supply_urge * lack * lack


@small_kernel
def _sets_out(view: View, council: Council, slot: int) -> bool:
    """An attack that is too weak waits a month away for the fleets that follow."""
    goal = council.duties[slot].goal
    months, objective, system = (
        months_to(view, council, slot, goal),
        council.objectives[goal],
        view.systems[goal],
    )
    too_weak = objective.arriving < council.style.engage_odds * system.hostile_hp[0]
    waits = months == 1 and too_weak and objective.committed > objective.arriving and not is_own(view, system)
    return months < NO_WAY and not waits

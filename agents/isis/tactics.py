"""Battle plans: ones that the hold can feed, that lean against the enemy's habits, and that vary."""

from ...engine.isis.constants import ENERGEL, RESOURCES, ROUNDS, UNITS_PER_ROUND
from ...engine.isis.knowledge import Memory, View
from ...engine.kernel import kernel, small_kernel
from ...engine.rng import mix, uniform
from ...envs.isis import actions
from ...envs.isis.actions import FLEET_HEADS, Menus
from ...envs.isis.intents import counter_in
from .council import Council
from .styles import Style

Store = tuple[float, float, float]
_UNITS_FOR_TRUST = 25
_SUPPLIER_SHARE = 0.5  # a companion may be drawn into a combat of its own
_PLAN_DRAWS = 10_000  # keeps these draws apart from the script's others


@kernel
def choose_plans(view: View, council: Council, menus: Menus) -> None:
    for slot in range(len(view.fleets)):
        store, luck = _likely_store(view, council, slot), mix(council.luck, _PLAN_DRAWS + slot)
        best, most = 0, -1000.0
        for choice in range(actions.COUNTER, actions.MENU + len(menus.plans)):
            merit = _merit(view.memory, council.style, menus, choice, store)
            merit += council.style.plan_whim * uniform(luck, choice)
            if merit > most:
                best, most = choice, merit
        council.choices[slot * FLEET_HEADS + actions.PLAN] = best


@small_kernel
def _likely_store(view: View, council: Council, slot: int) -> Store:
    energel = rahtium = bellevidium = 0.0
    for other in range(len(view.fleets)):
        duty = council.duties[other]
        if duty.destination == council.duties[slot].destination:
            share = 1.0 if other == slot else _SUPPLIER_SHARE
            energel += share * max(duty.cargo[0] - 1, 0)
            rahtium += share * duty.cargo[1]
            bellevidium += share * duty.cargo[2]
    return energel, rahtium, bellevidium


@small_kernel
def _merit(memory: Memory, style: Style, menus: Menus, choice: int, store: Store) -> float:
    """The units that a plan may expect to field, weighted by the enemy's habits, less the Energel burnt."""
    merit = 0.0
    for resource in range(RESOURCES):
        left, weight = store[resource], 1.0
        for round_ in range(ROUNDS):
            if choice == actions.COUNTER:
                planned = UNITS_PER_ROUND * (counter_in(memory, round_) == resource)
            else:
                planned = menus.plans[choice - actions.MENU, round_, resource]
            if planned and left > 0:
                units = min(planned, left)
                merit += weight * units * (1 + style.habit_trust * _edge(memory, round_, resource))
                left = max(left - 1 - style.drain * units, 0.0)
            weight *= style.late_rounds
        if resource == ENERGEL and left < store[ENERGEL]:
            merit -= style.energel_worth * (store[ENERGEL] - left) + style.blackout_fear * (left < 2)
    return merit


@small_kernel
def _edge(memory: Memory, round_: int, resource: int) -> float:
    habits = memory.habits[round_]
    countered, countering = habits[(resource + 1) % RESOURCES], habits[(resource + 2) % RESOURCES]
    edge = (countered - countering) / (habits[0] + habits[1] + habits[2] + _UNITS_FOR_TRUST)
    return edge * abs(edge)  # a slight lean is chance, a strong one a habit

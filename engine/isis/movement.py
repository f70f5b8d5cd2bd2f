"""Steps 4 and 5: movement and hazardous space."""

from ..kernel import kernel
from .board import Approach, approach
from .constants import BELLEVIDIUM, HAZARD_DAMAGE, NOWHERE, Spell, Terrain
from .pieces import live_fleets, muster, take_damage
from .spells import enchanted_fleet, is_cast, spell_orders
from .state import Game


@kernel
def move_fleets(game: Game) -> None:
    """Step 4: a step to an adjacent sector is free; a jump costs 1 Bellevidium and cannot leave hazard."""
    for fleet in live_fleets(game):
        if not fleet.powered or fleet.destination == fleet.sector:
            continue
        origin = game.sectors[fleet.sector]
        way = approach(origin, game.sectors[fleet.destination])
        if way == Approach.ADJACENT:
            fleet.sector = fleet.destination
        elif way == Approach.TWO_AWAY and origin.terrain != Terrain.HAZARD and fleet.cargo[BELLEVIDIUM] > 0:
            fleet.cargo[BELLEVIDIUM] -= 1
            fleet.sector = fleet.destination


@kernel
def damage_fleets_in_hazard(game: Game) -> None:
    """Step 5: hazardous space costs a fleet 12 HP a month. Shields go up first, for this and for combat."""
    for order in spell_orders(game):
        slot = enchanted_fleet(game, order) if is_cast(order, Spell.SHIELD) else NOWHERE
        if slot != NOWHERE:
            game.fleets[slot].shields += 1
    damaged = False
    for fleet in live_fleets(game):
        if game.sectors[fleet.sector].terrain == Terrain.HAZARD:
            take_damage(fleet, HAZARD_DAMAGE)
            damaged = True
    if damaged:
        muster(game)

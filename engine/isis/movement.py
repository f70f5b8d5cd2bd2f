"""Steps 4 and 5: movement and hazardous space."""

from ..kernel import small_kernel
from .board import window_place
from .constants import BELLEVIDIUM, HAZARD_DAMAGE, NOWHERE, Spell, Terrain
from .pieces import live_fleets, remove_destroyed, take_damage
from .spells import castings, enchanted_fleet
from .state import Game


@small_kernel
def move_fleets(game: Game) -> None:
    """Step 4: a step to an adjacent sector is free; a jump costs 1 Bellevidium and cannot leave hazard."""
    for fleet in live_fleets(game):
        origin = game.sectors[fleet.sector]
        place = window_place(origin, game.sectors[fleet.destination])
        steps = origin.adjacent[place] > 0
        can_jump = (origin.terrain != Terrain.HAZARD) & (fleet.cargo[BELLEVIDIUM] > 0)
        jumps = fleet.powered & can_jump & (origin.in_reach[place] > origin.adjacent[place])
        fleet.cargo[BELLEVIDIUM] -= jumps
        fleet.sector = fleet.destination if fleet.powered & steps | jumps else fleet.sector


@small_kernel
def damage_fleets_in_hazard(game: Game) -> None:
    """Step 5: hazardous space costs a fleet 12 HP a month. Shields go up first, for this and for combat."""
    for order in castings(game, Spell.SHIELD):
        slot = enchanted_fleet(game, order) if order.spell == Spell.SHIELD else NOWHERE
        if slot != NOWHERE:
            game.fleets[slot].shields += order.amount
    damaged = False
    for fleet in live_fleets(game):
        if game.sectors[fleet.sector].terrain == Terrain.HAZARD:
            take_damage(fleet, HAZARD_DAMAGE)
            damaged = True
    if damaged:
        remove_destroyed(game)

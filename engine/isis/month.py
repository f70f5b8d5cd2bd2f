"""A month, step by step."""

from ..bulk import fill_bytes
from ..kernel import entry, small_kernel
from .capture import capture
from .combat import fight_combats
from .ending import end_month
from .logistics import make_transfers, power_fleets, scuttle_fleets
from .movement import damage_fleets_in_hazard, move_fleets
from .pieces import enrol, live_fleets
from .production import gather, produce
from .scans import make_deep_scans, make_local_scans
from .spells import cast_spells
from .state import Game, Games, game_at


@entry
def play_month(index: int, games: Games) -> None:
    game = game_at(games, index)
    _forget_last_month(game)
    cast_spells(game)
    scuttle_fleets(game)
    make_transfers(game)
    power_fleets(game)
    move_fleets(game)
    damage_fleets_in_hazard(game)
    make_deep_scans(game)
    fight_combats(game)
    capture(game)
    produce(game)
    make_local_scans(game)
    gather(game)
    end_month(game)
    _clear_orders(game)


@small_kernel
def _forget_last_month(game: Game) -> None:
    fill_bytes(game.effects, 0)
    fill_bytes(game.pulses, 0)
    for empire in game.empires:
        empire.finding_count = empire.battle_count = 0
    for system in game.systems:
        system.taken = False
    for slot in range(game.state.fleet_count):
        fleet = game.fleets[slot]
        enrol(game, fleet, slot)
        fleet.shields = fleet.hp_change = fleet.mettle_change = 0
        fleet.fights = fleet.beaten = fleet.newcomer = False


@small_kernel
def _clear_orders(game: Game) -> None:
    game.state.spells_cast = 0
    fill_bytes(game.state.order_counts, 0)
    for system in game.systems:
        system.scan, system.build = False, 0
    for fleet in live_fleets(game):
        fleet.scuttle = fleet.go_dark = fleet.scan = fleet.withhold_supply = False
        fleet.destination = fleet.sector

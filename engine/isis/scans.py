"""Steps 6 and 10: deep scans with their pulses, and local scans."""

from ..bulk import fill_bytes, where_nonzero
from ..kernel import entry, small_kernel
from .constants import NOBODY, RAHTIUM, Spell, Terrain
from .pieces import fleets_of, live_fleets, report
from .spells import castings, casts_working
from .state import FindingKind, Game, Games, game_at


@small_kernel
def make_deep_scans(game: Game) -> None:
    """Step 6: 1 Rahtium shows the hostile HP in each open sector in reach, and every pulse on the board."""
    for fleet in live_fleets(game):
        game.effects[fleet.sector].hp += fleet.hp
    _cast_illusions(game)
    scanners = 0
    for system in game.systems:
        if system.scan & (system.stock[RAHTIUM] > 0):
            system.stock[RAHTIUM] -= 1
            system.has_scanned = True
            scanners |= 1 << system.owner
            _scan_from(game, system.owner, system.sector)
    for fleet in live_fleets(game):
        in_open_space = game.sectors[fleet.sector].terrain == Terrain.OPEN
        if fleet.scan and fleet.powered and in_open_space and fleet.cargo[RAHTIUM] > 0:
            fleet.cargo[RAHTIUM] -= 1
            fleet.has_scanned = True
            scanners |= 1 << fleet.seat
            _scan_from(game, fleet.seat, fleet.sector)
    if scanners:
        _report_echoes(game)
        _report_pulses(game, scanners)


@small_kernel
def _cast_illusions(game: Game) -> None:
    for order in castings(game, Spell.MIRAGE, Spell.BLACK_LIKE_NIGHT):
        hp = casts_working(game, order, Spell.MIRAGE) - casts_working(game, order, Spell.BLACK_LIKE_NIGHT)
        if hp:
            game.effects[order.sector].hp += hp
    for order in castings(game, Spell.CRYSTAL_SHOCK, Spell.SPECTRAL_SHIFT):
        pulses = casts_working(game, order, Spell.CRYSTAL_SHOCK) - casts_working(
            game, order, Spell.SPECTRAL_SHIFT
        )
        if pulses and game.sectors[order.sector].terrain != Terrain.HAZARD:
            game.pulses[order.sector] += pulses


@small_kernel
def _scan_from(game: Game, seat: int, origin: int) -> None:
    bit, scanner = 1 << seat, game.sectors[origin]
    game.pulses[origin] += 1
    if not game.effects[origin].scanned_by & bit:
        game.effects[origin].scanned_by |= bit
        report(game, seat, FindingKind.DEEP_SCAN, origin, 0, NOBODY, True)
        if scanner.can_scan:
            for sector in scanner.sweep:
                game.effects[sector].swept_by |= bit


@small_kernel
def _report_echoes(game: Game) -> None:
    """Only a hostile fleet or a Mirage can make a total above 0."""
    for fleet in live_fleets(game):
        if game.effects[fleet.sector].swept_by & ~(1 << fleet.seat):
            _report_echo(game, fleet.sector)
    for order in castings(game, Spell.MIRAGE):
        if casts_working(game, order, Spell.MIRAGE):
            _report_echo(game, order.sector)


@small_kernel
def _report_echo(game: Game, sector: int) -> None:
    effects = game.effects[sector]
    for seat in range(len(game.empires)):
        if effects.swept_by & 1 << seat:
            hostile_hp = effects.hp
            for fleet in fleets_of(game, seat):
                hostile_hp -= fleet.hp * (fleet.sector == sector)
            report(game, seat, FindingKind.ECHO, sector, hostile_hp, NOBODY, hostile_hp > 0)
    effects.swept_by = 0  # so that it is reported once


@small_kernel
def _report_pulses(game: Game, scanners: int) -> None:
    for sector in where_nonzero(game.pulses):
        if game.pulses[sector] > 0:
            for seat in range(len(game.empires)):
                report(game, seat, FindingKind.PULSE, sector, 0, NOBODY, scanners & 1 << seat > 0)


@small_kernel
def make_local_scans(game: Game) -> None:
    """Step 10: an empire sees the fleets where it has a system, a powered fleet or a working Farsight."""
    for system in game.systems:
        if system.owner != NOBODY:
            _watch(game, system.owner, system.sector)
    for fleet in live_fleets(game):
        if fleet.powered:
            _watch(game, fleet.seat, fleet.sector)
    for order in castings(game, Spell.CLOUD):
        if casts_working(game, order, Spell.CLOUD):
            game.effects[order.sector].clouded = True
    for order in castings(game, Spell.FARSIGHT):
        if casts_working(game, order, Spell.FARSIGHT) and not game.effects[order.sector].clouded:
            _watch(game, order.seat, order.sector)
    for fleet in live_fleets(game):
        watchers = game.effects[fleet.sector].watched_by & ~(1 << fleet.seat)
        for seat in range(len(game.empires) if watchers else 0):
            report(
                game, seat, FindingKind.FLEET, fleet.sector, fleet.hp, fleet.seat, watchers & 1 << seat > 0
            )


@small_kernel
def _watch(game: Game, seat: int, sector: int) -> None:
    unwatched = game.effects[sector].watched_by & 1 << seat == 0
    report(game, seat, FindingKind.LOCAL_SCAN, sector, 0, NOBODY, unwatched)
    game.effects[sector].watched_by |= 1 << seat


@entry
def scan_openings(index: int, games: Games) -> None:
    """The first report of a game: local scans of the opening position."""
    game = game_at(games, index)
    fill_bytes(game.effects, 0)
    make_local_scans(game)

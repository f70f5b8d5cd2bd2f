"""What a careful player does with a report: tracks hostile fleets, and notes how enemies fight."""

from ..bulk import fill_bytes, where_nonzero
from ..kernel import entry, small_kernel
from ..records import Array, Table
from .board import sectors_apart
from .constants import NOWHERE, RESOURCES
from .knowledge import Contact, Knowledge, View, brief, is_hostile, is_own, known_contacts, view_at
from .routes import BANDS, JUMPING, NO_WAY
from .state import Battle, Finding, FindingKind, Games, game_at

GUESSED_HP = 20  # of a fleet known only by its pulse, or by the system that it took
FORGOTTEN_AFTER = 4  # months
_HEARD = 1  # added to the HP in a sector's news, as news of no HP still disproves an old contact


@entry
def learn(index: int, games: Games, knowledge: Knowledge) -> None:
    """Bring every seat's knowledge up to date, after a month or the opening scans."""
    game, news = game_at(games, index), knowledge.scratch.arrays[0]
    for seat in range(len(game.empires)):
        brief(game, seat, view_at(games, knowledge, index, seat))
    for seat in range(len(game.empires)):
        view, empire = view_at(games, knowledge, index, seat), game.empires[seat]
        _read_findings(view, game.findings[seat][: empire.finding_count], news)  # pyright: ignore[reportArgumentType]
        _track_contacts(view, news)
        _note_habits(view, game.battles[seat][: empire.battle_count])  # pyright: ignore[reportArgumentType]
        _weigh_forces(view)
        _measure_frontier(view)


@small_kernel
def _read_findings(view: View, findings: Table[Finding], news: Array) -> None:
    month = view.memory.month
    fill_bytes(news, 0)
    # A report lists deep scans before local ones, which are later and so overrule them.
    for finding in findings:
        place, sector = finding.sector, view.sectors[finding.sector]
        if finding.kind == FindingKind.LOCAL_SCAN:
            view.looked[place], news[place] = month, min(news[place], _HEARD)
        elif finding.kind == FindingKind.DEEP_SCAN:
            if sector.can_scan:
                for swept in sector.sweep:
                    view.looked[swept] = month
            view.looked[place] = month  # its own pulse is no news
        elif finding.kind == FindingKind.ECHO:
            news[place] = _HEARD + finding.hp
        elif finding.kind == FindingKind.PULSE:
            from_system = (sector.system != NOWHERE) & is_hostile(view, view.systems[max(sector.system, 0)])
            _guess_at(view, news, place, not from_system)
        elif not view.standings[finding.owner].out:
            news[place] = max(news[place], _HEARD) + finding.hp
    for system in view.systems:
        _guess_at(view, news, system.sector, (system.held_since == month) & is_hostile(view, system))


@small_kernel
def _guess_at(view: View, news: Array, sector: int, suspected: bool) -> None:
    """A fleet is taken to be where it is suspected, unless the sector has been scanned."""
    guessed = suspected & (view.looked[sector] != view.memory.month)
    news[sector] += guessed * (_HEARD + GUESSED_HP - news[sector])


@small_kernel
def _track_contacts(view: View, news: Array) -> None:
    """By sector: the order of findings follows hidden fleet numbers, and must not decide what is matched."""
    old = count = view.memory.contact_count
    for sector in where_nonzero(news):
        contact, hp = view.contacts[count], int(news[sector]) - _HEARD
        contact.sector, contact.hp, contact.unexplained, contact.month = sector, hp, hp, view.memory.month
        contact.column, contact.row = view.sectors[sector].column, view.sectors[sector].row
        count += 1
    view.memory.contact_count = count
    _explain_old_contacts(view, view.contacts[:old], view.contacts[old:count])
    _forget_contacts(view)


@small_kernel
def _explain_old_contacts(view: View, old: Table[Contact], fresh: Table[Contact]) -> None:
    """Fleets seen now may be fleets seen before, which must not be counted twice."""
    # Fleets whose old sector has been scanned again have surely gone somewhere, so they are matched first.
    for earlier in old:
        if view.looked[earlier.sector] == view.memory.month:
            _match(view, earlier, fresh)
            earlier.hp = 0
    for earlier in old:
        if earlier.hp:
            _match(view, earlier, fresh)


@small_kernel
def _match(view: View, earlier: Contact, fresh: Table[Contact]) -> None:
    travel, missing = 2 * (view.memory.month - earlier.month), earlier.hp
    for contact in fresh:
        stayed = missing * (contact.sector == earlier.sector)
        contact.unexplained, missing = max(contact.unexplained - stayed, 0), missing - stayed
    for contact in fresh:
        same = min(missing, contact.unexplained) * (sectors_apart(earlier, contact) <= travel)
        contact.unexplained, missing = contact.unexplained - same, missing - same
    earlier.hp = missing


@small_kernel
def _forget_contacts(view: View) -> None:
    kept = 0
    for contact in known_contacts(view):
        hp, months_left = contact.hp, FORGOTTEN_AFTER - (view.memory.month - contact.month)
        view.contacts[kept] = contact
        view.contacts[kept].likely_hp = max(hp * months_left, 0) // FORGOTTEN_AFTER
        kept += (hp > 0) & (months_left > 0)
    view.memory.contact_count = kept


@small_kernel
def _note_habits(view: View, battles: Table[Battle]) -> None:
    for battle in battles:
        view.memory.combats += 1
        for round_ in range(battle.rounds):
            for resource in range(RESOURCES):
                view.memory.habits[round_, resource] += battle.faced[round_, resource]


@small_kernel
def _weigh_forces(view: View) -> None:
    """For each system, the HP that each side has there or could bring."""
    systems = view.systems
    for system in systems:
        for band in range(BANDS):
            system.hostile_hp[band] = system.own_hp[band] = 0
        system.own_fleet_months = NO_WAY
    for contact in known_contacts(view):
        hp, routes = contact.likely_hp, view.routes[contact.sector]
        for index in range(len(systems)):
            systems[index].hostile_hp[routes[index].band] += hp
    for fleet in view.fleets:
        routes = view.routes[fleet.sector]
        for index in range(len(systems)):
            systems[index].own_hp[routes[index].band] += fleet.hp
            systems[index].own_fleet_months = min(
                systems[index].own_fleet_months, routes[index].months[JUMPING]
            )


@small_kernel
def _measure_frontier(view: View) -> None:
    if not view.memory.borders_moved:
        return
    for system in view.systems:
        system.own_system_months = system.hostile_system_months = NO_WAY
    for origin in view.systems:
        own, hostile, routes = is_own(view, origin), is_hostile(view, origin), view.routes[origin.sector]
        for index in range(len(view.systems)):
            system, months = view.systems[index], routes[index].months[JUMPING]
            months = months if months else NO_WAY
            system.own_system_months = min(system.own_system_months, months if own else NO_WAY)
            system.hostile_system_months = min(system.hostile_system_months, months if hostile else NO_WAY)

"""What a careful player does with a report: tracks hostile fleets, and notes how enemies fight."""

from ..kernel import entry, kernel, small_kernel
from ..records import Table
from .board import sectors_apart
from .constants import NOWHERE, RESOURCES
from .knowledge import Contact, Knowledge, View, brief, is_hostile, is_own, known_contacts, view_at
from .routes import BANDS, JUMPING, NO_WAY
from .state import Battle, Finding, FindingKind, Games, game_at

GUESSED_HP = 20  # of a fleet known only by its pulse, or by the system that it took
FORGOTTEN_AFTER = 4  # months


@entry
def learn(index: int, games: Games, knowledge: Knowledge) -> None:
    """Bring every seat's knowledge up to date, after a month or the opening scans."""
    game = game_at(games, index)
    for seat in range(len(game.empires)):
        brief(game, seat, view_at(games, knowledge, index, seat))
    for seat in range(len(game.empires)):
        view, empire = view_at(games, knowledge, index, seat), game.empires[seat]
        _track_contacts(view, game.findings[seat][: empire.finding_count])  # pyright: ignore[reportArgumentType]
        _note_habits(view, game.battles[seat][: empire.battle_count])  # pyright: ignore[reportArgumentType]
        _weigh_forces(view)
        _measure_frontier(view)


@small_kernel
def likely_hp(view: View, contact: Contact) -> int:
    """The older the news, the less likely that the fleets are still near."""
    return contact.hp * (FORGOTTEN_AFTER - (view.memory.month - contact.month)) // FORGOTTEN_AFTER


@kernel
def _track_contacts(view: View, findings: Table[Finding]) -> None:
    old, month = view.memory.contact_count, view.memory.month
    # A report lists deep scans before local ones, which are later and so overrule them.
    for finding in findings:
        sector = view.sectors[finding.sector]
        if finding.kind == FindingKind.DEEP_SCAN:
            if sector.can_scan:
                for swept in sector.sweep:
                    view.looked[swept] = month
            view.looked[finding.sector] = month  # its own pulse is no news
        elif finding.kind == FindingKind.ECHO:
            _fresh_contact(view, old, finding.sector).hp = finding.hp
        elif finding.kind == FindingKind.PULSE:
            from_system = (sector.system != NOWHERE) & is_hostile(view, view.systems[max(sector.system, 0)])
            if (view.looked[finding.sector] != month) & (not from_system):
                _fresh_contact(view, old, finding.sector).hp = GUESSED_HP
        elif finding.kind == FindingKind.LOCAL_SCAN:
            view.looked[finding.sector] = month
            for contact in view.contacts[old : view.memory.contact_count]:
                contact.hp = 0 if contact.sector == finding.sector else contact.hp
        elif not view.standings[finding.owner].out:
            _fresh_contact(view, old, finding.sector).hp += finding.hp
    for system in view.systems:
        if system.held_since == month and is_hostile(view, system) and view.looked[system.sector] != month:
            _fresh_contact(view, old, system.sector).hp = GUESSED_HP
    _sort_by_sector(view.contacts[old : view.memory.contact_count])
    _explain_old_contacts(view, old)
    _forget_contacts(view)


@kernel
def _fresh_contact(view: View, old: int, sector: int) -> Contact:
    for contact in view.contacts[old : view.memory.contact_count]:
        if contact.sector == sector:
            return contact
    contact = view.contacts[view.memory.contact_count]
    view.memory.contact_count += 1
    contact.sector, contact.hp, contact.month = sector, 0, view.memory.month
    return contact


@small_kernel
def _sort_by_sector(fresh: Table[Contact]) -> None:
    """Findings come in the order of hidden fleet numbers, which must not decide what is matched with what."""
    for late in range(1, len(fresh)):
        sector, hp, place = fresh[late].sector, fresh[late].hp, late
        while place > 0 and fresh[place - 1].sector > sector:
            fresh[place] = fresh[place - 1]
            place -= 1
        fresh[place].sector, fresh[place].hp = sector, hp


@small_kernel
def _explain_old_contacts(view: View, old: int) -> None:
    """Fleets seen now may be fleets seen before, which must not be counted twice."""
    fresh = view.contacts[old : view.memory.contact_count]
    for contact in fresh:
        contact.unexplained = contact.hp
    # Fleets whose old sector has been scanned again have surely gone somewhere, so they are matched first.
    for rescanned in (True, False):
        for earlier in view.contacts[:old]:
            if (view.looked[earlier.sector] == view.memory.month) == rescanned:
                _match(view, earlier, fresh)
                earlier.hp = 0 if rescanned else earlier.hp


@small_kernel
def _match(view: View, earlier: Contact, fresh: Table[Contact]) -> None:
    travel = 2 * (view.memory.month - earlier.month)
    for contact in fresh:
        if contact.sector == earlier.sector:
            contact.unexplained, earlier.hp = max(contact.unexplained - earlier.hp, 0), 0
    for contact in fresh:
        if sectors_apart(view.sectors[earlier.sector], view.sectors[contact.sector]) <= travel:
            same = min(earlier.hp, contact.unexplained)
            earlier.hp -= same
            contact.unexplained -= same


@small_kernel
def _forget_contacts(view: View) -> None:
    kept = 0
    for contact in known_contacts(view):
        if contact.hp > 0 and view.memory.month - contact.month < FORGOTTEN_AFTER:
            view.contacts[kept] = contact
            kept += 1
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
        hp, routes = likely_hp(view, contact), view.routes[contact.sector]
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

"""Finding, hurting, adding and removing pieces: what every step shares."""

from ..kernel import kernel, small_kernel
from ..records import Table
from .constants import DEFAULT_PLAN, MAX_METTLE, NOWHERE, ROUNDS
from .state import ROLL_LENGTH, Finding, FindingKind, Fleet, Game, Order


@small_kernel
def live_fleets(game: Game) -> Table[Fleet]:
    return game.fleets[: game.state.fleet_count]


@small_kernel
def fleets_of(game: Game, seat: int) -> Table[Fleet]:
    empire = game.empires[seat]
    return game.fleets[empire.first_fleet : empire.first_fleet + empire.fleet_count]


@small_kernel
def listed_orders(game: Game, kind: int) -> Table[Order]:
    return game.orders[kind][: game.state.order_counts[kind]]


@small_kernel
def system_piece(piece: int) -> int:
    """A system's index as a piece, and back again."""
    return -1 - piece


@small_kernel
def find_fleet(game: Game, seat: int, number: int) -> int:
    """Where in `game.fleets` an empire's fleet is, or NOWHERE."""
    empire = game.empires[seat]
    first, last = empire.first_fleet, empire.first_fleet + empire.fleet_count - 1
    likely = game.roll[seat, number & (ROLL_LENGTH - 1)]
    if first <= likely <= last and game.fleets[likely].number == number:
        return likely
    for slot in range(first, last + 1):
        if game.fleets[slot].number == number:
            return slot
    return NOWHERE


@small_kernel
def enrol(game: Game, fleet: Fleet, slot: int) -> None:
    """Save `find_fleet` a search."""
    game.roll[fleet.seat, fleet.number & (ROLL_LENGTH - 1)] = slot


@small_kernel
def sector_of(game: Game, seat: int, piece: int) -> int:
    """The sector of a friendly piece; NOWHERE if it is gone or is not the empire's."""
    if piece < 0:
        system = game.systems[system_piece(piece)]
        return system.sector if system.owner == seat else NOWHERE
    slot = find_fleet(game, seat, piece)
    return NOWHERE if slot == NOWHERE else game.fleets[slot].sector


@small_kernel
def precedence(game: Game, seat: int) -> int:
    return (seat - (game.state.month - 1)) % len(game.empires)


@small_kernel
def effective_mettle(fleet: Fleet) -> int:
    return min(max(fleet.mettle + fleet.mettle_change, 0), MAX_METTLE)


@small_kernel
def take_damage(fleet: Fleet, damage: int) -> int:
    """Hazard or combat damage, which Shields absorb first. Returns the HP lost."""
    absorbed = min(fleet.shields, damage)
    fleet.shields -= absorbed
    lost = min(damage - absorbed, fleet.hp)
    fleet.hp -= lost
    return lost


@kernel
def commission(game: Game, fleet: Fleet, seat: int) -> None:
    """Make a built or captured fleet an empire's newest. `muster` then puts it in its place."""
    empire = game.empires[seat]
    fleet.seat, fleet.number = seat, empire.next_fleet
    empire.next_fleet += 1
    empire.fleet_count += 1
    fleet.mettle, fleet.powered, fleet.newcomer = 0, False, True
    for round_ in range(ROUNDS):
        for column in range(4):
            fleet.plan[round_, column] = DEFAULT_PLAN[round_][column]


@small_kernel
def remove_destroyed(game: Game) -> None:
    kept = 0
    for empire in game.empires:
        fleets, empire.first_fleet = game.fleets[empire.first_fleet :][: empire.fleet_count], kept
        for fleet in fleets:
            survives = fleet.hp > 0
            enrol(game, fleet, kept)
            game.fleets[kept] = fleet
            kept += survives
        empire.fleet_count = kept - empire.first_fleet
    game.state.fleet_count = kept


@small_kernel
def muster(game: Game) -> None:
    """Sort the fleets by seat, then number, once some have been commissioned."""
    fleets, spare = game.fleets, game.state.fleet_count
    for slot in range(1, game.state.fleet_count):
        if _seniority(fleets[slot]) < _seniority(fleets[slot - 1]):
            fleets[spare], place, newcomer = fleets[slot], slot, _seniority(fleets[slot])
            while place > 0 and newcomer < _seniority(fleets[place - 1]):
                fleets[place] = fleets[place - 1]
                place -= 1
            fleets[place] = fleets[spare]
    first = 0
    for empire in game.empires:
        empire.first_fleet = first
        first += empire.fleet_count


@small_kernel
def _seniority(fleet: Fleet) -> int:
    return (fleet.seat << 32) + fleet.number


@small_kernel
def report(game: Game, seat: int, kind: FindingKind, sector: int, hp: int, owner: int, found: bool) -> None:
    """Add a line to a seat's report if `found`. Writing it either way is quicker than a branch."""
    empire = game.empires[seat]
    finding: Finding = game.findings[seat, empire.finding_count]
    finding.kind, finding.sector, finding.hp, finding.owner = kind, sector, hp, owner
    empire.finding_count += found

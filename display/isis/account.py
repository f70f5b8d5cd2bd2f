"""A month in words."""

from collections import Counter
from collections.abc import Iterator

from ...engine.inputs import Json
from ...engine.isis.constants import Spell
from ..entry import Entry
from ..style import counted
from .events import Cast, Combat, Events, Fate

_FATES: dict[Fate, str] = {
    "imploded": "is destroyed by Spacial Implosion at {}",
    "scuttled": "is scuttled at {}",
    "hazard": "is destroyed by hazard",
    "unknown": "is lost; it was last at {}",
}
_RESULTS = {"won": "beats", "lost": "loses to", "drawn": "draws with"}


def tell(turn: Json, after: Json) -> str:
    """The all-seeing account of one turn of a History, given the position after it."""
    events = Events(turn, after)
    scores = (
        f"{empire['name']} {empire['score']} ({counted(events.after.systems_held(empire['name']), 'system')})"
        for empire in after["empires"]
    )
    lines = [entry.text for entry in entries(events)] or ["Nothing stirs."]
    return "\n  ".join([f"Month {turn['position']['month']}", *lines, f"Score: {', '.join(scores)}"])


def entries(events: Events) -> list[Entry]:
    """In the order of the month's steps."""
    seats = events.before.seats
    steps = _spells, _moves, _losses, _scans, _combats, _captures, _builds, _eliminations
    return [
        Entry(topic, seats[empire], f"{empire} {text}", table)
        for step in steps
        for topic, empire, text, table in step(events)
    ]


_Lines = Iterator[tuple[str, str, str, list[list[str]]]]  # topic, empire, what it did, a table


def spell_name(spell: Spell) -> str:
    return spell.name.replace("_", " ").title().replace("Like", "like").replace("From", "from")


def _spells(events: Events) -> _Lines:
    for (empire, text), count in Counter(
        (cast.empire, _spell(events, cast)) for cast in events.casts
    ).items():
        yield "Spells", empire, f"casts {text}{f' ({count} times)' if count > 1 else ''}.", []


def _spell(events: Events, cast: Cast) -> str:
    order = cast.order
    if cast.spell == Spell.FARDROP:
        giver, receiver = (
            _fleets([end]) if isinstance(end, int) else end for end in (order["from"], order["to"])
        )
        target = f"for {order['resource'].title()} from {giver} to {receiver}"
    else:
        target = (
            f"on {_fleets([order['fleet']]) if 'fleet' in order else events.before.place(order['sector'])}"
        )
    return f"{spell_name(cast.spell)} {target}{', which a Dispell cancels' if cast.cancelled else ''}"


def _moves(events: Events) -> _Lines:
    for move, numbers in events.moves.items():
        verb = ("jump" if move.jump else "move") + ("s" if len(numbers) == 1 else "")
        way = f"from {move.origin} to {events.before.place(move.target)}"
        yield "Moves", move.empire, f"{_fleets(numbers)} {verb} {way}.", []


def _losses(events: Events) -> _Lines:
    for (empire, number), loss in events.losses.items():
        if loss.fate in _FATES:
            yield "Losses", empire, f"fleet {number} {_FATES[loss.fate].format(loss.sector)}.", []


def _scans(events: Events) -> _Lines:
    for empire, report in events.reports.items():
        if scans := report["deep_scans"]:
            echoes = {f"{hp} HP in {sector}": 0 for found in scans.values() for sector, hp in found.items()}
            yield (
                "Deep scans",
                empire,
                f"scans from {', '.join(scans)}: {', '.join(echoes) or 'nothing'}.",
                [],
            )


def _combats(events: Events) -> _Lines:
    for combat in events.combats:
        log, rounds = combat.log, combat.log["rounds"]
        known = combat.enemy_fleet is not None
        enemy = f"{log['enemy']} fleet {combat.enemy_fleet}" if known else f"a fleet of {log['enemy']}"
        dealt, taken = (sum(round_[key] for round_ in rounds) for key in ("dealt", "taken"))
        text = (
            f"fleet {log['fleet']} {_RESULTS[log['result']]} {enemy} at {events.before.place(log['sector'])}"
        )
        text += f": {dealt} HP dealt, {taken} taken in {counted(len(rounds), 'round')}."
        for side in ((combat.empire, log["fleet"]), (log["enemy"], combat.enemy_fleet)):
            text += f" {side[0]} fleet {side[1]} is destroyed." if side in events.losses else ""
        yield "Combats", combat.empire, text, _rounds(combat)


def _rounds(combat: Combat) -> list[list[str]]:
    def units(counts: list[int]) -> str:
        return (
            " ".join(f"{count}{letter}" for count, letter in zip(counts, "ERB", strict=True) if count)
            or "none"
        )

    rows = [
        [
            str(number),
            units(round_["fielded"]),
            units(round_["faced"]),
            str(round_["dealt"]),
            str(round_["taken"]),
        ]
        for number, round_ in enumerate(combat.log["rounds"], 1)
    ]
    return [["Round", combat.empire, combat.log["enemy"], "Dealt", "Taken"], *rows]


def _captures(events: Events) -> _Lines:
    for sector, empire in events.conquests.items():
        loser = events.before.systems[sector]["owner"]
        yield (
            "Captures",
            empire,
            f"takes {events.before.place(sector)}{f' from {loser}' if loser else ''}.",
            [],
        )
    for prize, old in events.prizes.items():
        dark = f"{old[0]} fleet {old[1]}" if old else "a dark fleet"
        yield (
            "Captures",
            prize[0],
            f"captures {dark} at {events.last_sector(prize)}, now its fleet {prize[1]}.",
            [],
        )


def _builds(events: Events) -> _Lines:
    for (empire, sector), numbers in sorted(
        events.built.items(), key=lambda built: events.before.seats[built[0][0]]
    ):
        yield "Builds", empire, f"builds {_fleets(numbers)} at {events.before.place(sector)}.", []


def _eliminations(events: Events) -> _Lines:
    for empire in events.after.position["empires"]:
        if empire["out"] == events.before.position["month"]:
            yield "Out", empire["name"], "is out.", []


def _fleets(numbers: list[int]) -> str:
    return f"fleet{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"

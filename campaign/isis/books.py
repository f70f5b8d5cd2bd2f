"""A position from a game master's tables, and an edit to one piece."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...display.isis.frames import seat_names
from ...engine.inputs import InputError, Json, validate
from ...engine.isis.constants import ROUNDS
from ...engine.isis.position import FleetEntry, SystemEntry, default_plan
from ..desk import Books
from ..lexicon import Lexicon, names_of, seat_lexicon
from ..sheets import Layout, Row, amendment, owner_in, read_tables
from ..words import lines_of
from .pieces import Pieces, fleet_name
from .plans import checked_plan, read_plan

_CARGO, _STOCK, _INCOME, _UNITS = tuple("erb"), tuple("erbp"), ("+e", "+r", "+b", "+p"), tuple("erbm")
_OWNER = ("authority",)
_LAYOUTS = (
    Layout("systems", ("authority", "name", *_STOCK), ("sector", *_INCOME), _OWNER, (*_INCOME, *_STOCK)),
    Layout("fleets", ("authority", "fleet", "sector", "hp", *_UNITS), ("no",), _OWNER, _UNITS),
    Layout("battle plans", ("authority", "fleet", "round", *_UNITS), (), ("authority", "fleet"), _UNITS),
    Layout("standings", ("authority", "score"), ("systems", "out")),
)
_SYNONYMS = {
    "energel": "e",
    "rahtium": "r",
    "bellevidium": "b",
    "mettle": "m",
    "psycho potential": "p",
    "+psycho potential": "+p",
    "potential": "p",
    "pp": "p",
    "owner": "authority",
    "empire": "authority",
    "system": "name",
    "star system": "name",
    "system name": "name",
    "fleet name": "fleet",
    "number": "no",
    "out since": "out",
} | {form.format(letter): f"+{letter}" for letter in _STOCK for form in ("{} income", "income {}")}


def from_books(position: Json, books: Books) -> Json:
    if books.to_play:
        raise InputError("in Isis Space all empires play at once, so none is named to play")
    rows = defaultdict(list)
    for row in read_tables(books.tables, _LAYOUTS, _SYNONYMS):
        rows[row.kind].append(row)
    seats = seat_lexicon(seat_names(position))
    position["month"] = books.date or position["month"]
    if rows["systems"]:
        _read_systems(position, rows["systems"], seats)
    if rows["fleets"]:
        _read_fleets(position, rows["fleets"], seats)
    _read_plans(position, rows["battle plans"], seats)
    for row in rows["standings"]:
        with row.blamed():
            _set_empire(
                position["empires"][seat_names(position).index(row.read("authority", seats.find))], row
            )
    return position


def amend(position: Json, named: Json, piece: str, values: dict[str, str]) -> Json:
    """`named` is the position with its fleets' names. A fleet is `EMPIRE fleet N` or `EMPIRE NAME`."""
    pieces: list[tuple[str, tuple[str, int]]] = []
    for kind in ("systems", "empires"):
        pieces += [(entry["name"], (kind, index)) for index, entry in enumerate(position[kind])]
    for index, fleet in enumerate(named["fleets"]):
        names = {f"fleet {fleet['number']}", fleet_name(fleet)}
        pieces += [(f"{fleet['empire']} {name}", ("fleets", index)) for name in sorted(names)]
    kind, index = Lexicon("system, empire or fleet", pieces).find(piece)
    known = {
        "systems": ("authority", *_STOCK, *_INCOME),
        "empires": ("score",),
        "fleets": ("sector", "hp", *_UNITS, "plan"),
    }
    entry, row = position[kind][index], amendment(piece, values, known[kind], _SYNONYMS)
    with row.blamed():
        if kind == "systems":
            _set_system(entry, row, seat_lexicon(seat_names(position)))
        elif kind == "empires":
            _set_empire(entry, row)
        elif "hp" in row.cells and row.number("hp") == 0:
            del position[kind][index]
        else:
            _set_fleet(entry, row)
    return position


def _read_systems(position: Json, rows: Sequence[Row], seats: Lexicon[str]) -> None:
    """A row with a sector may add a system to the scenario's."""
    systems = {system["name"]: system for system in position["systems"]}
    names, unlisted, listed = names_of("system", systems), dict(systems), set[str]()
    for row in rows:
        with row.blamed():
            name = row.read("name", str)
            if "sector" in row.cells and not names.knows(name):
                row.require(*_INCOME)
                system = {"name": name, "income": [0] * 4, "stock": [0] * 4}
                position["systems"].append(system)
            else:
                system = systems[row.read("name", names.find)]
            if system["name"] in listed:
                raise InputError(f"{system['name']!r} is listed twice")
            listed.add(system["name"])
            unlisted.pop(system["name"], None)
            row.require("authority", *_STOCK)
            _set_system(system, row, seats)
    if owned := [name for name, system in unlisted.items() if system["owner"]]:
        raise InputError(
            f"{rows[-1].place}: the table ends without {owned[0]!r}; list all that have had an owner"
        )


def _set_system(system: Json, row: Row, seats: Lexicon[str]) -> None:
    if "authority" in row.cells:
        system["owner"] = row.read("authority", lambda cell: owner_in(seats, cell))
    system["sector"] = row.cells.get("sector") or system["sector"]
    system["income"], system["stock"] = (
        _numbers(row, _INCOME, system["income"]),
        _numbers(row, _STOCK, system["stock"]),
    )
    system["sector"] = validate(SystemEntry, system).sector


def _read_fleets(position: Json, rows: Sequence[Row], seats: Lexicon[str]) -> None:
    """The table replaces all fleets. `7th Assault` is fleet 7, unless a column gives the numbers."""
    fleets: list[Json] = []
    for row in rows:
        with row.blamed():
            row.require("fleet", "sector", "hp", *_UNITS)
            empire, name = row.read("authority", seats.find), row.cells["fleet"]
            own = [fleet for fleet in fleets if fleet["empire"] == empire]
            if names_of("fleet", (fleet["name"] for fleet in own)).knows(name):
                raise InputError(f"{empire!r} has two fleets named {name!r}")
            ordinal = re.match(r"(?:fleet ?)?([1-9][0-9]{0,5})(?:st|nd|rd|th)?\b", name, re.IGNORECASE)
            number = row.number("no") if "no" in row.cells else int(ordinal[1]) if ordinal else 0
            if "no" not in row.cells and any(fleet["number"] == number for fleet in own):
                number = 0
            fleet = {
                "empire": empire,
                "number": number or 1,
                "name": name,
                "cargo": [0] * 3,
                "plan": default_plan(),
            }
            _set_fleet(fleet, row)
            fleets.append(fleet | {"number": number})
    for empire in position["empires"]:
        own = [fleet for fleet in fleets if fleet["empire"] == empire["name"]]
        empire["next_fleet"] = max([empire["next_fleet"], *(fleet["number"] + 1 for fleet in own)])
        for fleet in own:
            if not fleet["number"]:
                fleet["number"] = empire["next_fleet"]
                empire["next_fleet"] += 1
            if fleet["name"].lower() in (str(fleet["number"]), f"fleet {fleet['number']}"):
                del fleet["name"]
    plans = {(fleet["empire"], fleet["number"]): fleet["plan"] for fleet in position["fleets"]}
    position["fleets"] = [
        fleet | {"plan": plans.get((fleet["empire"], fleet["number"]), fleet["plan"])} for fleet in fleets
    ]


def _set_fleet(fleet: Json, row: Row) -> None:
    fleet |= {
        key: row.number(column) for key, column in (("hp", "hp"), ("mettle", "m")) if column in row.cells
    }
    fleet |= {
        "sector": row.cells.get("sector") or fleet["sector"],
        "cargo": _numbers(row, _CARGO, fleet["cargo"]),
    }
    if "plan" in row.cells:
        fleet["plan"] = read_plan(
            [word.text for line in lines_of(row.cells["plan"]) for word in line.words] or [""]
        )
    fleet["sector"] = validate(FleetEntry, fleet).sector


def _read_plans(position: Json, rows: Sequence[Row], seats: Lexicon[str]) -> None:
    pieces = {empire: Pieces(position, empire) for empire in seat_names(position)}
    plans: dict[tuple[str, int], dict[int, Row]] = defaultdict(dict)
    for row in rows:
        with row.blamed():
            empire, round_ = row.read("authority", seats.find), row.number("round")
            rounds = plans[empire, row.read("fleet", pieces[empire].own_fleet)]
            if rounds.setdefault(round_, row) is not row or not 1 <= round_ <= ROUNDS:
                raise InputError(
                    f"round: {row.cells['fleet']!r} needs rounds 1 to {ROUNDS}, each once (got {round_})"
                )
    for fleet in position["fleets"]:
        if rounds := plans.get((fleet["empire"], fleet["number"])):
            plan = []
            for round_ in sorted(rounds):
                with rounds[round_].blamed():
                    plan.append(_numbers(rounds[round_], _UNITS, [0] * len(_UNITS)))
            with rounds[min(rounds)].blamed():
                if len(plan) < ROUNDS:
                    raise InputError(
                        f"the plan of {fleet_name(fleet)!r} has {len(plan)} of its {ROUNDS} rounds"
                    )
                fleet["plan"] = checked_plan(plan)


def _set_empire(empire: Json, row: Row) -> None:
    empire["score"] = row.number("score")
    if out := row.cells.get("out"):
        empire["out"] = row._replace(cells={"out": out.lower().removeprefix("month")}).number("out")


def _numbers(row: Row, columns: Sequence[str], otherwise: Sequence[int]) -> list[int]:
    return [
        row.number(column) if column in row.cells else old
        for column, old in zip(columns, otherwise, strict=True)
    ]

"""A position from a game master's tables, and an edit to one province or faction."""

from collections.abc import Sequence

from ...display.jaehadar.frames import seat_names
from ...engine.inputs import InputError, Json
from ...engine.jaehadar.constants import CAPITAL_CLOCK
from ..desk import Books
from ..lexicon import Lexicon, names_of, seat_lexicon
from ..sheets import Layout, Row, amendment, owner_in, read_tables

_LAYOUTS = (
    Layout("provinces", ("faction", "province", "divisions"), ("region",), ("faction",)),
    Layout("factions", ("faction", "capital"), ("turns left", "provinces", "divisions", "income")),
)
_SYNONYMS: dict[str, str] = dict.fromkeys(("owner", "authority", "team"), "faction")
_SYNONYMS |= dict.fromkeys(("territory", "turf", "name"), "province")
_SYNONYMS |= dict.fromkeys(("army", "armies", "troops", "command points", "points"), "divisions")


def from_books(position: Json, books: Books) -> Json:
    seats, provinces = seat_lexicon(seat_names(position)), names_of("province", position["provinces"])
    rows = read_tables(books.tables, _LAYOUTS, _SYNONYMS)
    position["round"] = books.date or position["round"]
    if listed := [row for row in rows if row.kind == "provinces"]:
        _read_provinces(position, listed, seats, provinces)
    for row in (row for row in rows if row.kind == "factions"):
        with row.blamed():
            _set_faction(
                position["factions"][seat_names(position).index(row.read("faction", seats.find))],
                row,
                provinces,
            )
    _settle_factions(position, None)
    left = [faction["name"] for faction in position["factions"] if not faction["out"]]
    if books.to_play:
        position["turn"] = seats.find(books.to_play)
    elif left and position["turn"] not in left:
        position["turn"] = left[0]
    return position


def amend(position: Json, piece: str, values: dict[str, str]) -> Json:
    provinces, seats = names_of("province", position["provinces"]), seat_names(position)
    pieces: list[tuple[str, str | int]] = [(name, name) for name in position["provinces"]]
    found = Lexicon("province or faction", pieces + [(name, seat) for seat, name in enumerate(seats)]).find(
        piece
    )
    known = ("faction", "divisions") if isinstance(found, str) else ("capital", "turns left")
    row = amendment(piece, values, known, _SYNONYMS)
    with row.blamed():
        if isinstance(found, str):
            _set_province(position["provinces"][found], row, seat_lexicon(seats))
        else:
            _set_faction(position["factions"][found], row, provinces)
    _settle_factions(position, CAPITAL_CLOCK)
    return position


def _read_provinces(
    position: Json, rows: Sequence[Row], seats: Lexicon[str], provinces: Lexicon[str]
) -> None:
    unlisted = dict(position["provinces"])
    for row in rows:
        with row.blamed():
            name = row.read("province", provinces.find)
            if name not in unlisted:
                raise InputError(f"{name!r} is listed twice")
            row.require("faction", "divisions")
            _set_province(unlisted.pop(name), row, seats)
    if owned := [name for name, province in unlisted.items() if province["owner"]]:
        raise InputError(
            f"{rows[-1].place}: the table ends without {owned[0]!r}; list all that have had an owner"
        )


def _set_province(province: Json, row: Row, seats: Lexicon[str]) -> None:
    if "faction" in row.cells:
        province["owner"] = row.read("faction", lambda cell: owner_in(seats, cell))
    if "divisions" in row.cells:
        province["divisions"] = row.number("divisions")
    if province["owner"] and not province["divisions"]:
        raise InputError("divisions: a faction's province holds at least 1")


def _set_faction(faction: Json, row: Row, provinces: Lexicon[str]) -> None:
    if "capital" in row.cells:
        faction["capital"] = row.read("capital", provinces.find)
    if "turns left" in row.cells:
        faction["turns_left"] = row.number("turns left")


def _settle_factions(position: Json, new_clock: int | None) -> None:
    """Who is out, and whose clock runs, follow from the provinces. How long a clock has run does not."""
    factions, provinces = position["factions"], position["provinces"]
    for faction in factions:
        name, holder = faction["name"], provinces[faction["capital"]]["owner"]
        if all(province["owner"] != name for province in provinces.values()):
            faction["out"] = faction["out"] or 1 + sum(bool(other["out"]) for other in factions)
        faction["turns_left"] = (
            None if faction["out"] or holder == name else faction["turns_left"] or new_clock
        )
        if not (faction["out"] or holder == name or faction["turns_left"]):
            raise InputError(
                f"{name!r} does not hold {faction['capital']!r}, its capital; "
                "add a table with the headings Faction, Capital and Turns left"
            )

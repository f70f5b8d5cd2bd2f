"""The names by which one empire's orders know its fleets and the systems."""

from collections.abc import Collection
from functools import cached_property

from ...engine.inputs import InputError, Json
from ..lexicon import Lexicon

Piece = int | str  # a fleet's number, or a system's name


def fleet_name(fleet: Json) -> str:
    name = fleet.get("name")
    return name if isinstance(name, str) and name.strip() else f"fleet {fleet['number']}"


class Pieces:
    def __init__(self, position: Json, empire: str, keywords: Collection[str] = ()) -> None:
        self._empire, self._keywords = empire, keywords
        self.fleets = {
            fleet["number"]: dict(fleet) for fleet in position["fleets"] if fleet["empire"] == empire
        }
        self.systems = {system["name"]: system for system in position["systems"]}
        self._former_names: dict[str, Piece] = {}

    @cached_property
    def lexicon(self) -> Lexicon[Piece]:
        """`7` and `fleet 7` always name that fleet."""
        names: list[tuple[str, Piece]] = [
            (fleet_name(fleet), number) for number, fleet in self.fleets.items()
        ]
        numbered = [(form.format(number), number) for number in self.fleets for form in ("{}", "fleet {}")]
        systems = [(name, name) for name in self.systems]
        return Lexicon(
            "fleet or system", names + systems, [*numbered, *self._former_names.items()], self._keywords
        )

    def is_own(self, piece: Piece) -> bool:
        return (
            piece in self.fleets if isinstance(piece, int) else self.systems[piece]["owner"] == self._empire
        )

    def own(self, text: str) -> Piece:
        if not self.is_own(piece := self.lexicon.find(text)):
            raise InputError(f"{piece!r} is not your system")
        return piece

    def own_fleet(self, text: str) -> int:
        if not isinstance(piece := self.lexicon.find(text), int):
            raise InputError(f"{piece!r} is a system, and this needs a fleet")
        return piece

    def sector_of(self, piece: Piece) -> str:
        return (self.fleets[piece] if isinstance(piece, int) else self.systems[piece])["sector"]

    def port_of(self, fleet: Piece) -> str:
        sector = self.sector_of(fleet)
        for name, system in self.systems.items():
            if system["sector"] == sector and self.is_own(name):
                return name
        raise InputError(f"you have no system at {sector}; name the other fleet")

    def rename(self, number: int, name: str) -> None:
        """Until the message ends, the old name serves too."""
        taken = self.lexicon.knows(name) and self.lexicon.find(name, abbreviated=False) != number
        if taken or name.lower().removeprefix("fleet").strip().isdecimal():
            raise InputError(f"{name!r} already names another piece, or is a fleet's number")
        self._former_names[fleet_name(self.fleets[number])] = number
        self.fleets[number]["name"] = name
        del self.lexicon

    def name_of(self, piece: Piece) -> str:
        """One that names this piece and no other."""
        if isinstance(piece, str):
            return piece
        name = fleet_name(self.fleets.get(piece, {"number": piece}))
        try:
            return name if self.lexicon.find(name, abbreviated=False) == piece else f"fleet {piece}"
        except InputError:
            return f"fleet {piece}"

"""An empire's orders in the adjudication format, and how they are written into a game's records."""

from collections.abc import Callable, Collection
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from ..inputs import (
    MAX_ORDERS,
    Count,
    Flag,
    Keyword,
    Model,
    Name,
    blame,
    entry_place,
    refuse_repeats,
    unknown,
)
from ..records import Array, zeros
from .constants import FLEET_SPELLS, MAX_CARGO, MAX_FLEETS, MAX_HP, NOWHERE, Spell
from .pieces import system_piece
from .position import Plan, Position, SectorName
from .state import Games, Order

RESOURCE_NAMES = ("energel", "rahtium", "bellevidium")
SPELL_NAMES = tuple(spell.name.lower() for spell in Spell)
_MAX_FLEET_NUMBER = 2**31 - 1


def _fleet_number(number: Any) -> int:
    # JSON makes text of the numbers that are keys.
    if isinstance(number, str) and number.strip().isdecimal() and len(number) < 20:
        number = int(number)
    if type(number) is not int or not 1 <= number <= _MAX_FLEET_NUMBER:
        raise ValueError("a fleet is named by its number, from 1")
    return number


def _piece(piece: Any) -> int | str:
    return piece if isinstance(piece, str) else _fleet_number(piece)


def _spell(name: Any) -> Spell:
    if name not in SPELL_NAMES:
        raise ValueError(unknown("spell", str(name), SPELL_NAMES))
    return Spell(SPELL_NAMES.index(name))


def _unrepeated_fleets(table: Any) -> Any:
    if isinstance(table, dict):
        refuse_repeats("fleet", list(table), lambda key: str(key).strip().lstrip("0"))
    return table


FleetNumber = Annotated[int, PlainValidator(_fleet_number)]
Piece = Annotated[int | str, PlainValidator(_piece)]
Resource = Annotated[Literal["energel", "rahtium", "bellevidium"], Keyword]
_Limited = Field(max_length=MAX_ORDERS)


class SpellOrder(Model):
    system: Name
    spell: Annotated[Spell, PlainValidator(_spell), Keyword]
    sector: SectorName | None = None
    fleet: FleetNumber | None = None
    giver: Piece | None = Field(None, alias="from")
    to: Piece | None = None
    resource: Resource | None = None

    @model_validator(mode="after")
    def _names_its_target(self) -> Self:
        needed = ["fleet"] if self.spell in FLEET_SPELLS else ["sector"]
        needed = ["from", "to", "resource"] if self.spell == Spell.FARDROP else needed
        targets = {"sector": self.sector, "fleet": self.fleet, "from": self.giver, "to": self.to}
        targets |= {"resource": self.resource}
        if [key for key, target in targets.items() if target is not None] != needed:
            raise ValueError(f"{SPELL_NAMES[self.spell]} names {', '.join(needed)} and nothing else")
        return self


class TransferOrder(Model):
    giver: Piece = Field(alias="from")
    to: Piece
    resource: Resource
    amount: Count


class RepairOrder(Model):
    fleet: FleetNumber
    hp: Count = MAX_HP


class FleetOrders(Model):
    scuttle: Flag = False
    power: Flag = True
    move: SectorName | None = None
    scan: Flag = False
    supply: Flag = True
    plan: Plan | None = None


class SystemOrders(Model):
    scan: Flag = False
    repair: Annotated[list[RepairOrder], _Limited] = Field(default_factory=list)
    build: Count = 0


class Orders(Model):
    spells: Annotated[list[SpellOrder], _Limited] = Field(default_factory=list)
    transfers: Annotated[list[TransferOrder], _Limited] = Field(default_factory=list)
    fleets: Annotated[dict[FleetNumber, FleetOrders], _Limited, BeforeValidator(_unrepeated_fleets)] = Field(
        default_factory=dict
    )
    systems: Annotated[dict[Name, SystemOrders], _Limited] = Field(default_factory=dict)


class Dispatch:
    """One seat's orders with every name resolved, so that writing them cannot fail halfway."""

    def __init__(self, position: Position, seat: int, orders: Orders) -> None:
        self._position, self._seat, self._fleets = position, seat, orders.fleets
        with blame("systems"):
            refuse_repeats("system", list(orders.systems), position.system_names.index)
            self._systems = {
                position.system_names.index(name): given for name, given in orders.systems.items()
            }
        repairs = ((system, repair) for system, given in self._systems.items() for repair in given.repair)
        self.lists = (
            self._records("spells", orders.spells, self._spell_row),
            self._records("transfers", orders.transfers, self._transfer_row),
            self._records("repair", list(repairs), lambda repair: self._repair_row(*repair)),
        )

    def _records(self, key: str, entries: list[Any], to_row: Callable[[Any], dict[str, int]]) -> Array:
        records = zeros(Order, len(entries))
        records["seat"] = self._seat
        for index, entry in enumerate(entries):
            with blame(f"{key}: {entry_place(index)}"):
                for field, value in to_row(entry).items():
                    records[index][field] = value
        return records

    def write(self, games: Games, index: int) -> None:
        """Give the orders in one game, whose lists have room for them."""
        empire, counts = games.empires[index, self._seat], games.state["order_counts"][index]
        if empire["out"]:
            return
        for kind, listed in enumerate(self.lists):
            games.orders[kind][index, counts[kind] :][: len(listed)] = listed
            counts[kind] += len(listed)
        for fleet in games.fleets[index, empire["first_fleet"] :][: empire["fleet_count"]]:
            if given := self._fleets.get(int(fleet["number"])):
                self._order_fleet(fleet, given)
        for number, given in self._systems.items():
            system = games.systems[index, number]
            if system["owner"] == self._seat:
                system["scan"], system["build"] = given.scan, min(given.build, MAX_FLEETS)

    def _order_fleet(self, fleet: Any, given: FleetOrders) -> None:
        fleet["scuttle"], fleet["go_dark"] = given.scuttle, not given.power
        fleet["scan"], fleet["withhold_supply"] = given.scan, not given.supply
        if given.move and (destination := self._position.index_of(given.move)) != NOWHERE:
            fleet["destination"] = destination
        if given.plan:
            fleet["plan"] = given.plan

    def _piece(self, piece: int | str | None) -> int:
        return (
            system_piece(self._position.system_names.index(piece)) if isinstance(piece, str) else piece or 0
        )

    def _spell_row(self, order: SpellOrder) -> dict[str, int]:
        return {
            "amount": 1,
            "spell": order.spell,
            "system": self._position.system_names.index(order.system),
            "sector": self._position.index_of(order.sector) if order.sector else NOWHERE,
            "giver": self._piece(order.giver),
            "receiver": order.fleet or self._piece(order.to),
            "resource": RESOURCE_NAMES.index(order.resource) if order.resource else 0,
        }

    def _transfer_row(self, order: TransferOrder) -> dict[str, int]:
        return {
            "giver": self._piece(order.giver),
            "receiver": self._piece(order.to),
            "resource": RESOURCE_NAMES.index(order.resource),
            "amount": min(order.amount, MAX_CARGO),  # one of two pieces in a sector is a fleet
        }

    def _repair_row(self, system: int, order: RepairOrder) -> dict[str, int]:
        amount = min(order.hp, MAX_HP)
        return {"system": system, "receiver": order.fleet, "amount": amount}


def room_for(dispatches: Collection[Dispatch]) -> list[int]:
    """The length of each list that holds them all."""
    return [sum(len(dispatch.lists[kind]) for dispatch in dispatches) for kind in range(3)]

"""Between acts, which are one order each, and an empire's orders in the adjudication format."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...engine.inputs import Json
from ...engine.isis.constants import MAX_CARGO, MAX_FLEETS, MAX_HP
from ..scribe import Act

SWITCHES = {"scuttle": False, "power": True, "scan": False, "supply": True}  # each as it is without an order
_TARGETS = ("sector", "fleet", "from", "to", "resource")
Place = tuple[str | int, ...]  # of an order: the keys that lead to it, as in the engine's notes


def as_orders(acts: Sequence[Act]) -> tuple[Json, dict[Place, Act]]:
    """The orders, and the act behind each."""
    orders: Json = {"spells": [], "transfers": [], "fleets": {}, "systems": {}}
    places: dict[Place, Act] = {}

    def append(listed: list[Json], place: Place, act: Act, entry: Json) -> None:
        places[*place, len(listed)] = act
        listed.append(entry)

    for act in acts:
        kind, piece = act["do"], act["piece"]
        if kind == "cast":
            for _ in range(act["times"]):
                entry = {"system": piece} | {key: act[key] for key in ("spell", *_TARGETS) if key in act}
                append(orders["spells"], ("spells",), act, entry)
        elif kind == "transfer":
            entry = {"from": piece, "to": act["to"], "resource": act["resource"]}
            append(orders["transfers"], ("transfers",), act, entry | {"amount": _or(act["value"], MAX_CARGO)})
        elif kind != "name":
            place = ("fleets" if isinstance(piece, int) else "systems", str(piece), kind)
            given = orders[place[0]].setdefault(place[1], {})
            if kind == "repair":
                append(
                    given.setdefault(kind, []),
                    place,
                    act,
                    {"fleet": act["fleet"], "hp": _or(act["value"], MAX_HP)},
                )
            elif act["value"] is not None or kind == "build":
                given[kind], places[place] = _or(act["value"], MAX_FLEETS), act
    return orders, places


def as_acts(orders: Json, seen: Json) -> Iterator[Act]:
    """From orders as the engine reads them back. Those that change nothing are left out."""
    for spell, casts in groupby(orders["spells"]):
        targets = {key: spell[key] for key in _TARGETS if key in spell}
        yield {
            "do": "cast",
            "piece": spell["system"],
            "spell": spell["spell"],
            **targets,
            "times": len(list(casts)),
        }
    for transfer in orders["transfers"]:
        goods = {"to": transfer["to"], "resource": transfer["resource"], "value": transfer["amount"]}
        yield {"do": "transfer", "piece": transfer["from"], **goods}
    for fleet in seen["fleets"]:
        given, unchanged = orders["fleets"].get(str(fleet["number"]), {}), SWITCHES | {"plan": fleet["plan"]}
        for kind in ("move", *unchanged):
            if kind in given and given[kind] != unchanged.get(kind):
                yield {"do": kind, "piece": fleet["number"], "value": given[kind]}
    for system, given in orders["systems"].items():
        if given.get("scan"):
            yield {"do": "scan", "piece": system, "value": True}
        for repair in given.get("repair", []):
            yield {
                "do": "repair",
                "piece": system,
                "fleet": repair["fleet"],
                "value": _under(repair["hp"], MAX_HP),
            }
        if given.get("build"):
            yield {"do": "build", "piece": system, "value": _under(given["build"], MAX_FLEETS)}


def _or(value: object, most: int) -> object:
    """An act's value is None for as much as can be."""
    return most if value is None else value


def _under(amount: int, most: int) -> int | None:
    return amount if amount < most else None

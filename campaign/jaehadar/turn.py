"""Plays a turn whose orders have conditions.

To test one, the engine plays the orders before it. The dice of a turn are the same however often it is begun.
"""

from collections.abc import Sequence

from ...engine.games import adjudicate
from ...engine.inputs import Json
from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.knowledge import as_seen_by
from ..desk import Dice
from ..scribe import Act

MAX_CONDITIONAL_ORDERS = 100
_LISTS = {"deploy": "deploy", "attack": "attacks", "move": "moves"}
_ALL = 2**31 - 1


def guessed(seen: Json) -> Json:
    """A copy of a fogged position, made whole with a garrison in each hidden province."""
    provinces = {
        name: province | {"divisions": GARRISON if province["divisions"] is None else province["divisions"]}
        for name, province in seen["provinces"].items()
    }
    return seen | {"provinces": provinces}


def play_turn(position: Json, acts: Sequence[Act], dice: Dice) -> tuple[Json, list[Json]]:
    """The engine's result, and a note for each act that was cut or skipped."""
    orders: Json = {listed: [] for listed in _LISTS.values()}
    given, notes = list[int](), list[Json]()
    for kind, listed in _LISTS.items():
        for index, act in enumerate(acts):
            if act["do"] != kind:
                continue
            provinces = _provinces_now(position, orders, dice, kind) if "if" in act or "leave" in act else {}
            if reason := _unmet(act, provinces, position["turn"]):
                notes.append({"act": index, "done": 0, "reason": reason})
            else:
                orders[listed].append(_order(act, provinces))
                given.append(index)
    result = _adjudicate(position, orders, dice)
    for index, entry in zip(
        given, (entry for entry in result["log"] if entry["order"] != "leftover"), strict=True
    ):
        got_all = "cut" in entry and entry["asked"] == _ALL
        if (reason := entry.get("cut") or entry.get("skipped")) and not got_all:
            notes.append({"act": index, "done": entry["divisions"], "reason": reason})
        if entry.get("asked") == _ALL:
            del entry["asked"]
            entry.pop("cut", None)
    return result, sorted(notes, key=lambda note: note["act"])


def _adjudicate(position: Json, orders: Json, dice: Dice) -> Json:
    return adjudicate({"position": position, "orders": orders, "seed": dice.seed, "dice": dice.rolls})


def _provinces_now(position: Json, orders: Json, dice: Dice, kind: str) -> Json:
    """As the faction sees them after the orders so far."""
    result = _adjudicate(position, orders | {"more": True}, dice)
    provinces = as_seen_by(result["position"], position["turn"])["provinces"]
    # The engine cannot pause before it places the points left over, nor between moves; its log tells of both.
    for entry in result["log"] if kind == "deploy" else []:
        if entry["order"] == "leftover":
            provinces[entry["to"]]["divisions"] -= entry["divisions"]
    for entry in _adjudicate(position, orders, dice)["log"] if orders["moves"] else []:
        if entry["order"] == "move" and entry["divisions"]:
            provinces[entry["from"]]["divisions"] -= entry["divisions"]
            provinces[entry["to"]]["divisions"] += entry["divisions"]
    return provinces


def _unmet(act: Act, provinces: Json, faction: str) -> str | None:
    for place, test, *number in act.get("if", []):
        owner, divisions = provinces[place]["owner"], provinces[place]["divisions"]
        if place == act.get("from") and number and owner != faction:
            return f"{place} was not yours"
        if not number and (owner == faction) != (test == "mine"):
            return f"{place} was {'' if owner == faction else 'not '}yours"
        if number and divisions is None:
            return f"the divisions in {place} could not be seen"
        if number and not (divisions >= number[0] if test == "at least" else divisions <= number[0]):
            return f"{place} had {divisions}"
    if "leave" in act and provinces[act["from"]]["owner"] == faction:
        divisions = provinces[act["from"]]["divisions"]
        return f"{act['from']} had only {divisions}" if divisions <= act["leave"] else None
    return None


def _order(act: Act, provinces: Json) -> list[str | int]:
    if act["do"] == "attack":
        return [act["from"], act["to"]]
    divisions = _ALL if act["divisions"] is None else act["divisions"]
    if "leave" in act:
        divisions = max((provinces[act["from"]]["divisions"] or 0) - act["leave"], 0)
    return [act["to"], divisions] if act["do"] == "deploy" else [act["from"], act["to"], divisions]

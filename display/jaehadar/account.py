"""A turn in words."""

from collections import Counter
from collections.abc import Iterator

from ...engine.inputs import Json
from ..entry import Entry
from .chart import Chart, describe_clock

_ROLLS_SHOWN = 12
_ROLL_HEADINGS = ["Attacker's roll", "Defender's roll", "Attackers left", "Defenders left"]


def tell(turn: Json, after: Json) -> str:
    """The all-seeing account of one turn of a History, given the position after it."""
    before = turn["position"]
    lines = [entry.text for entry in entries(turn, after)]
    return "\n  ".join([f"Round {before['round']}: {before['turn']}", *lines])


def entries(turn: Json, after: Json) -> list[Entry]:
    """The deployments summed, every other order as it came, and what the turn changed."""
    before = Chart(turn["position"])
    seat = before.seats[before.position["turn"]]
    deployed, told = Counter[str](), list[Entry]()
    for order in turn["log"]:
        if order["order"] in ("deploy", "leftover"):
            deployed[order["to"]] += order["divisions"]
        if "skipped" in order or "cut" in order:
            told.append(Entry("Cut or skipped", seat, _hitch(order), []))
        elif order["order"] == "attack":
            told.append(Entry("Attacks", seat, _battle(order), _rolls(order)))
        elif order["order"] == "move":
            told.append(
                Entry("Moves", seat, f"Moves {order['divisions']} from {order['from']} to {order['to']}", [])
            )
    places = ", ".join(f"{divisions} in {name}" for name, divisions in (+deployed).items())
    opening = [Entry("Deployment", seat, f"Deploys {places}", [])] if places else []
    return [*opening, *told, *_changes(before, Chart(after))]


def _hitch(order: Json) -> str:
    if order["order"] == "more":
        return f"Is not asked for more orders: {order['skipped']}"
    route = f"from {order['from']} to {order['to']}" if "from" in order else f"in {order['to']}"
    wish = " ".join(str(word) for word in (order["order"], order.get("asked"), route) if word is not None)
    if "cut" in order:
        return f"The order to {wish} is cut to {order['divisions']}: {order['cut']}"
    return f"The order to {wish} is skipped: {order['skipped']}"


def _battle(attack: Json) -> str:
    sides = f"{attack['divisions']} against {attack['defenders']} of {attack['defender'] or 'no faction'}"
    rolls = " ".join(f"{ours}:{theirs}" for ours, theirs in attack["rolls"][:_ROLLS_SHOWN])
    if len(attack["rolls"]) > _ROLLS_SHOWN:
        rolls += f" and {len(attack['rolls']) - _ROLLS_SHOWN} more"
    result = (
        f"taken with {attack['attackers_left']}" if attack["won"] else f"held with {attack['defenders_left']}"
    )
    return f"Attacks {attack['to']} from {attack['from']}, {sides}: {result}" + (
        f" (dice {rolls})" if rolls else ""
    )


def _rolls(attack: Json) -> list[list[str]]:
    attackers, defenders, table = attack["divisions"], attack["defenders"], [_ROLL_HEADINGS]
    for ours, theirs in attack["rolls"]:
        attackers, defenders = attackers - max(theirs - ours, 0), defenders - max(ours - theirs, 0)
        table.append([str(max(number, 0)) for number in (ours, theirs, attackers, defenders)])
    return table if attack["rolls"] else []


def _changes(before: Chart, after: Chart) -> Iterator[Entry]:
    for region in before.position["regions"]:
        was, now = before.holder(region), after.holder(region)
        for faction, verb in ((was, "loses"), (now, "gains")):
            if faction and was != now:
                yield Entry(
                    "Regions",
                    after.seats[faction],
                    f"{faction} {verb} {region['name']} (+{region['bonus']})",
                    [],
                )
    for seat, (was, now) in enumerate(
        zip(before.position["factions"], after.position["factions"], strict=True)
    ):
        if news := _fate(before, after, was, now):
            yield Entry("Out" if now["out"] else "Capitals", seat, f"{now['name']} {news}", [])


def _fate(before: Chart, after: Chart, was: Json, now: Json) -> str | None:
    if now["out"] and not was["out"]:
        if now["name"] != before.position["turn"]:
            return "loses its last province, and is out"
        return f"runs out of time; all that it has passes to {after.provinces[now['capital']]['owner']}"
    if now["turns_left"] == was["turns_left"]:
        return None
    if not now["turns_left"]:
        return f"holds its capital, {now['capital']}, again"
    return f"{'has' if was['turns_left'] else 'loses its capital, and has'} {describe_clock(now)}"

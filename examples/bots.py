"""A short bot for each game. From this folder: `starseat match isis/skirmish py:bots:Settler random`."""

from typing import Any

Json = dict[str, Any]


class Settler:
    """Isis Space: each fleet refuels, and walks to the nearest system that is not its empire's."""

    def orders(self, message: Json) -> Json:
        position, me = message["position"], message["seat"]
        own = {system["sector"]: system["name"] for system in position["systems"] if system["owner"] == me}
        goals = [system["sector"] for system in position["systems"] if system["owner"] != me]
        board = enumerate(position["board"], 1)
        safe = [f"{chr(65 + x)}{y}" for y, row in board for x, kind in enumerate(row) if kind == "."]
        orders: Json = {
            "transfers": [],
            "fleets": {},
            "systems": {name: {"build": 1} for name in own.values()},
        }
        for fleet in position["fleets"]:
            here, number = fleet["sector"], fleet["number"]
            if here in own:
                orders["transfers"].append(
                    {"from": own[here], "to": number, "resource": "energel", "amount": 6}
                )
            goal = min(goals, key=lambda sector: apart(here, sector))
            steps = [sector for sector in safe if apart(here, sector) <= 2]
            orders["fleets"][number] = {"move": min(steps, key=lambda step: apart(step, goal), default=here)}
        return orders


def apart(one: str, other: str) -> int:
    """The square of the distance between two sectors."""
    return (ord(one[0]) - ord(other[0])) ** 2 + (int(one[1:]) - int(other[1:])) ** 2


class Bully:
    """Jae'Hadar: puts every point where its lead is greatest, and attacks at better than two to one."""

    def orders(self, message: Json) -> Json:
        position, me, points = message["position"], message["seat"], message["points"]
        owner = {name: province["owner"] for name, province in position["provinces"].items()}
        size = {name: province["divisions"] for name, province in position["provinces"].items()}
        sides = [side for border in position["borders"] for side in (border, border[::-1])]
        fronts = [(source, target) for source, target in sides if owner[source] == me != owner[target]]
        source, target = max(fronts, key=lambda front: size[front[0]] - 2 * size[front[1]])
        orders: Json = {"deploy": [[source, points]]}
        # Without its capital a faction may not attack just anywhere, so it would ask for `more` in vain.
        at_home = all(
            faction["turns_left"] is None for faction in position["factions"] if faction["name"] == me
        )
        if size[source] + points > 2 * size[target]:
            orders |= {"attacks": [[source, target]], "more": at_home}
        return orders

"""The log of a turn: what came of each order, with every roll of every battle."""

from typing import Any

import numpy as np

from ..inputs import Json
from .constants import NOBODY
from .dice import rolled
from .position import Position
from .state import Games, Hitch, OrderKind

_REASONS = {
    Hitch.GAME_OVER: "the game was over",
    Hitch.FOREIGN_SOURCE: "{source} was not the faction's",
    Hitch.FOREIGN_TARGET: "{target} was not the faction's",
    Hitch.TOO_FEW_POINTS: "there were too few points left",
    Hitch.TOO_FEW_DIVISIONS: "{source} had too few divisions, as one must stay",
    Hitch.OWN_TARGET: "{target} was already the faction's",
    Hitch.NOT_BORDERING: "{source} does not border {target}",
    Hitch.NOT_NEARER: "{target} was no nearer the lost capital than a province already held",
    Hitch.AFTER_MOVES: "no attack may follow a move",
    Hitch.SAME_PROVINCE: "a move needs two provinces",
    Hitch.NOT_JOINED: "no way led from {source} to {target} through the faction's own provinces",
}


def read_log(opening: Position, games: Games, index: int) -> list[Json]:
    """An entry for each order of a game's last step."""
    provinces, entries = opening.province_names.names, []
    for order in games.orders[index, : games.state["order_count"][index]]:
        kind, source, target = (
            OrderKind(order["kind"]),
            provinces[order["source"]],
            provinces[order["target"]],
        )
        entry: Json = {"order": kind.name.lower()}
        entry |= {"from": source} if kind in (OrderKind.ATTACK, OrderKind.MOVE) else {}
        entry |= {"to": target, "divisions": int(order["divisions"])}
        if order["hitch"]:
            entry |= {} if kind == OrderKind.ATTACK else {"asked": int(order["asked"])}
            reason = _REASONS[Hitch(order["hitch"])].format(source=source, target=target)
            entry["cut" if order["divisions"] else "skipped"] = reason
        elif kind == OrderKind.ATTACK:
            entry |= _battle(opening, order) | {"rolls": _rolls(games, index, order)}
        entries.append(entry)
    return entries


def _battle(opening: Position, order: Any) -> Json:
    defender = None if order["defender"] == NOBODY else opening.factions[order["defender"]].name
    counts = {key: int(order[key]) for key in ("defenders", "attackers_left", "defenders_left")}
    return {"defender": defender, **counts, "won": counts["attackers_left"] > 0}


def _rolls(games: Games, index: int, order: Any) -> list[list[int]]:
    numbers = order["first_roll"] + np.arange(order["rolls"])
    if len(games.dice):
        return games.dice[numbers].tolist()
    return np.column_stack(rolled(games.state["dice_key"][index : index + 1], numbers)).tolist()


def as_case(log: list[Json]) -> Json:
    """The `orders`, as they were carried out, and the `dice` with which `adjudicate` plays a turn again."""
    done = {kind: [] for kind in ("deploy", "leftover", "attack", "move")}
    for entry in log:
        if entry["divisions"]:
            done[entry["order"]].append(entry)
    orders = {
        "deploy": [[entry["to"], entry["divisions"]] for entry in done["deploy"]],
        "attacks": [[entry["from"], entry["to"]] for entry in done["attack"]],
        "moves": [[entry["from"], entry["to"], entry["divisions"]] for entry in done["move"]],
    }
    return {"orders": orders, "dice": [roll for entry in done["attack"] for roll in entry["rolls"]]}

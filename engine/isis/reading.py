"""From records back to the adjudication format."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..inputs import Json
from ..records import Array
from .board import SYMBOLS, column_and_row
from .constants import FLEET_SPELLS, NOBODY, NOWHERE, Spell
from .fog import fogged
from .orders import RESOURCE_NAMES, SPELL_NAMES
from .pieces import system_piece
from .position import Position
from .state import REPAIRS, SPELLS, TRANSFERS, FindingKind, Games

RESULTS = {1: "won", 0: "drawn", -1: "lost"}
_SYMBOLS = np.array(list(SYMBOLS))
_FLEET_STATE = ("hp", "cargo", "mettle", "plan")


def _rows(records: Array, *fields: str) -> Iterator[tuple[Any, ...]]:
    """Plain values. Reading a field of all records costs about as much as reading it of one."""
    return zip(*(records[field].tolist() for field in fields), strict=True)


class Reader:
    """Reads one game of a batch. The position that the game began from gives the names."""

    def __init__(self, opening: Position, games: Games, index: int) -> None:
        self._opening, self._games, self._index = opening, games, index
        self._state, self._empires = games.state[index], games.empires[index]
        self._sectors = games.sectors[index % len(games.sectors)]
        self._fleets = games.fleets[index, : self._state["fleet_count"]]
        self._names = opening.empire_names.names

    def position(self) -> Json:
        return self._position_with(self._fleets)

    def _position_with(self, fleets: Array) -> Json:
        # Of the opening's fleets, only the keys that the rules do not read are still wanted.
        plain = {index for index, fleet in enumerate(self._opening.fleets) if not fleet.model_extra}
        position = self._opening.model_dump(exclude={"fleets": plain})
        position["month"] = int(self._state["month"])
        symbols, width = "".join(_SYMBOLS[self._sectors["terrain"]].tolist()), self._opening.width
        position["board"] = [symbols[start : start + width] for start in range(0, len(symbols), width)]
        empires = _rows(self._empires, "next_fleet", "score", "out")
        for entry, (next_fleet, score, out) in zip(position["empires"], empires, strict=True):
            entry |= {"next_fleet": next_fleet, "score": score, "out": out or None}
        systems = _rows(self._games.systems[self._index], "sector", "stock", "owner")
        for entry, (sector, stock, owner) in zip(position["systems"], systems, strict=True):
            entry |= {"sector": self._opening.name_of(sector), "stock": stock}
            entry["owner"] = None if owner == NOBODY else self._names[owner]
        before = {(entry["empire"], entry["number"]): entry for entry in position["fleets"]}
        position["fleets"] = [
            before.get((fleet["empire"], fleet["number"]), {}) | fleet for fleet in self._entries(fleets)
        ]
        return position

    def ranks(self) -> dict[str, int] | None:
        return (
            dict(zip(self._names, self._empires["rank"].tolist(), strict=True))
            if self._state["over"]
            else None
        )

    def reports(self) -> Json:
        """For each empire that was not out when the last month began."""
        last_month = self._state["month"] - 1
        seats = (seat for seat, out in enumerate(self._empires["out"]) if out in (0, last_month))
        return {self._names[seat]: self.report(seat) for seat in seats}

    def report(self, seat: int) -> Json:
        empire = self._empires[seat]
        found: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        findings = self._games.findings[self._index, seat, : empire["finding_count"]]
        for kind, *finding in findings[["kind", "sector", "owner", "hp"]].tolist():
            found[kind].append(tuple(finding))
        name_of = self._opening.name_of
        echoes = {sector: hp for sector, _, hp in found[FindingKind.ECHO]}
        deep_scans = {
            name_of(origin): {
                name_of(sector): echoes[sector] for sector in self._sweep(origin) if sector in echoes
            }
            for origin, _, _ in sorted(found[FindingKind.DEEP_SCAN])
        }
        pulses = sorted((name_of(sector) for sector, _, _ in found[FindingKind.PULSE]), key=column_and_row)
        local_scans: Json = {name_of(sector): [] for sector, _, _ in sorted(found[FindingKind.LOCAL_SCAN])}
        own = self._fleets[self._fleets["seat"] == seat][["sector", "seat", "hp"]].tolist()
        for sector, owner, hp in sorted(
            own + found[FindingKind.FLEET], key=lambda fleet: (fleet[1], -fleet[2])
        ):
            local_scans.get(name_of(sector), []).append([self._names[owner], hp])
        battles = self._games.battles[self._index, seat, : empire["battle_count"]]
        return {
            "deep_scans": deep_scans,
            "pulses": pulses if deep_scans else None,
            "local_scans": local_scans,
            "combats": [self._battle(battle) for battle in battles],
        }

    def message(self, seat: int) -> Json:
        """All that a program in a seat is told."""
        name, position = self._names[seat], self._position_with(self._fleets[self._fleets["seat"] == seat])
        return {"seat": name, "position": fogged(position, name), "report": self.report(seat)}

    def all_orders(self) -> Json:
        """The orders given for the month about to be played, by the empires that are not out."""
        return {
            name: self._orders(seat)
            for seat, name in enumerate(self._names)
            if not self._empires[seat]["out"]
        }

    def _orders(self, seat: int) -> Json:
        systems = self._games.systems[self._index]
        given: Json = {"spells": [], "transfers": [], "fleets": {}, "systems": defaultdict(dict)}
        for fleet in self._fleets[self._fleets["seat"] == seat]:
            given["fleets"][str(fleet["number"])] = self._fleet_orders(fleet)
        for system, name in zip(systems, self._opening.system_names.names, strict=True):
            if system["owner"] == seat and (system["scan"] or system["build"]):
                given["systems"][name] = {"scan": bool(system["scan"]), "build": int(system["build"])}
        for order in self._listed(SPELLS, seat):
            given["spells"] += [self._spell(order) for _ in range(order["amount"])]
        for order in self._listed(TRANSFERS, seat):
            given["transfers"].append(self._handover(order) | {"amount": int(order["amount"])})
        for order in self._listed(REPAIRS, seat):
            repairs = given["systems"][self._system(order)].setdefault("repair", [])
            repairs.append({"fleet": int(order["receiver"]), "hp": int(order["amount"])})
        return given | {"systems": dict(given["systems"])}

    def _sector(self, record: Any) -> str:
        return self._opening.name_of(int(record["sector"]))

    def _system(self, order: Any) -> str:
        return self._opening.systems[order["system"]].name

    def _listed(self, kind: int, seat: int) -> Any:
        listed = self._games.orders[kind][self._index, : self._state["order_counts"][kind]]
        return listed[listed["seat"] == seat]

    def _sweep(self, origin: int) -> list[int]:
        return (
            sorted(set(self._sectors[origin]["sweep"].tolist())) if self._sectors[origin]["can_scan"] else []
        )

    def _entries(self, fleets: Array) -> Iterator[Json]:
        for seat, number, sector, *state in _rows(fleets, "seat", "number", "sector", *_FLEET_STATE):
            entry = {"empire": self._names[seat], "number": number, "sector": self._opening.name_of(sector)}
            yield entry | dict(zip(_FLEET_STATE, state, strict=True))

    def _battle(self, battle: Any) -> Json:
        rounds = [
            {field: battle[field][round_].tolist() for field in ("fielded", "faced", "dealt", "taken")}
            for round_ in range(battle["rounds"])
        ]
        return {
            "sector": self._sector(battle),
            "fleet": int(battle["fleet"]),
            "enemy": self._names[battle["enemy"]],
            "result": RESULTS[battle["result"]],
            "rounds": rounds,
        }

    def _fleet_orders(self, fleet: Any) -> Json:
        given: Json = {"plan": fleet["plan"].tolist()}
        if fleet["destination"] != fleet["sector"]:
            given["move"] = self._opening.name_of(int(fleet["destination"]))
        given |= {key: True for key in ("scuttle", "scan") if fleet[key]}
        return given | {
            key: False for key, flag in (("power", "go_dark"), ("supply", "withhold_supply")) if fleet[flag]
        }

    def _handover(self, order: Any) -> Json:
        giver, receiver = (
            piece if piece > 0 else self._opening.systems[system_piece(piece)].name
            for piece in (int(order["giver"]), int(order["receiver"]))
        )
        return {"from": giver, "to": receiver, "resource": RESOURCE_NAMES[order["resource"]]}

    def _spell(self, order: Any) -> Json:
        given = {"system": self._system(order), "spell": SPELL_NAMES[order["spell"]]}
        if order["spell"] == Spell.FARDROP:
            return given | self._handover(order)
        if order["spell"] in FLEET_SPELLS:
            return given | {"fleet": int(order["receiver"])}
        return given | {"sector": "Z26" if order["sector"] == NOWHERE else self._sector(order)}

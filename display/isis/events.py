"""What really happened in a month, worked out from its orders, its reports and the positions around it.

Given only one seat's share of those, it finds only what that seat knows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...engine.inputs import Json
from ...engine.isis.constants import ENERGEL, HAZARD_DAMAGE, MAX_HP, POTENTIAL, SPELL_COSTS, Spell, Terrain
from ...engine.isis.orders import SPELL_NAMES
from .chart import Chart

FleetKey = tuple[str, int]  # its empire and number
Fate = Literal["imploded", "scuttled", "hazard", "combat", "captured", "unknown"]


class Move(NamedTuple):
    empire: str
    origin: str
    target: str
    jump: bool


class Loss(NamedTuple):
    fate: Fate
    sector: str  # where the fleet was last known to be


@dataclass
class Cast:
    """A spell that was paid for."""

    empire: str
    spell: Spell
    order: Json
    sectors: tuple[str, ...]
    cancelled: bool = False


class Combat(NamedTuple):
    empire: str
    log: Json  # from that empire's report
    enemy_fleet: int | None


class Events:
    def __init__(self, turn: Json, after: Json) -> None:
        self.before, self.after = Chart(turn["position"]), Chart(after)
        self.reports: Json = turn["reports"]
        playing = (empire["name"] for empire in turn["position"]["empires"] if not empire["out"])
        self._orders: Json = {
            name: turn["orders"].get(name, {}) for name in playing if name not in self.before.hidden
        }
        self._old, self._new = _fleets(turn["position"]), _fleets(after)
        self.combats = list(self._combats())
        self.casts = list(self._paid_spells())
        self._apply_dispells()
        self.losses: dict[FleetKey, Loss] = {}
        self.prizes: dict[FleetKey, FleetKey | None] = {}  # captured fleets, and what each was before
        self.built: dict[tuple[str, str], list[int]] = defaultdict(list)  # by empire and sector
        self._trace_fleets()
        self.moves: dict[Move, list[int]] = defaultdict(list)
        for key, fleet in self._old.items():
            origin, target = fleet["sector"], self.last_sector(key)
            if origin != target:
                move = Move(key[0], origin, target, target not in self.before.adjacent(origin))
                self.moves[move].append(key[1])
        self.conquests = {
            sector: system["owner"]
            for sector, system in self.after.systems.items()
            if system["owner"] != self.before.systems[sector]["owner"]
        }

    def last_sector(self, key: FleetKey) -> str:
        return self._new[key]["sector"] if key in self._new else self.losses[key].sector

    def _combats(self) -> Iterator[Combat]:
        """Each once. Both sides' reports list the combats between them in the same order."""
        logs: dict[tuple[str, str, str], list[Json]] = defaultdict(list)
        for empire, report in self.reports.items():
            for log in report.get("combats", []):
                logs[empire, log["enemy"], log["sector"]].append(log)
        for (empire, enemy, sector), own in logs.items():
            if (enemy, empire, sector) not in logs:
                yield from (Combat(empire, log, None) for log in own)
            elif self.before.seats[empire] < self.before.seats[enemy]:
                pairs = zip(own, logs[enemy, empire, sector], strict=False)
                yield from (Combat(empire, log, other["fleet"]) for log, other in pairs)

    def _paid_spells(self) -> Iterator[Cast]:
        for empire, orders in self._orders.items():
            owned = [system for system in self.before.systems.values() if system["owner"] == empire]
            potential = {system["name"]: system["stock"][POTENTIAL] for system in owned}
            pieces: dict[str | int, str] = {system["name"]: system["sector"] for system in owned}
            pieces |= {key[1]: fleet["sector"] for key, fleet in self._old.items() if key[0] == empire}
            for order in orders.get("spells", []):
                spell = Spell(SPELL_NAMES.index(order["spell"]))
                named = [order[key] for key in ("fleet", "from", "to") if key in order]
                sectors = [pieces.get(piece, "") for piece in named] or [order["sector"]]
                on_board = all(
                    self.before.terrain.get(sector, Terrain.EDGE) != Terrain.EDGE for sector in sectors
                )
                if (
                    on_board
                    and len(set(named)) == len(named)
                    and potential.get(order["system"], 0) >= SPELL_COSTS[spell]
                ):
                    potential[order["system"]] -= SPELL_COSTS[spell]
                    if spell == Spell.SHIELD:
                        sectors = [self._arrival((empire, order["fleet"]))]
                    yield Cast(empire, spell, order, tuple(sectors))

    def _apply_dispells(self) -> None:
        dispells = dict.fromkeys(self.before.by_well(), Spell.MAJOR_DISPELL)
        for cast in self.casts:
            if cast.spell in (Spell.MINOR_DISPELL, Spell.MAJOR_DISPELL):
                dispells[cast.sectors[0]] = max(cast.spell, dispells.get(cast.sectors[0], cast.spell))
        for cast in self.casts:
            cast.cancelled = any(cast.spell < dispells.get(sector, 0) for sector in cast.sectors)

    def _fleet_order(self, key: FleetKey) -> Json:
        return self._orders.get(key[0], {}).get("fleets", {}).get(str(key[1]), {})

    def _battlefield(self, key: FleetKey) -> str | None:
        logs = self.reports.get(key[0], {}).get("combats", [])
        return next((log["sector"] for log in logs if log["fleet"] == key[1]), None)

    def _arrival(self, key: FleetKey) -> str:
        """Where a fleet was after movement, if it lived or fought; else where it began."""
        return (
            self._new[key]["sector"]
            if key in self._new
            else self._battlefield(key) or self._old[key]["sector"]
        )

    def _hp_after_spells(self) -> Counter[FleetKey]:
        hp = Counter({key: fleet["hp"] for key, fleet in self._old.items()})
        seats, month = self.before.seats, self.before.position["month"]
        by_strength = sorted(hp, key=lambda key: (-hp[key], (seats[key[0]] - month + 1) % len(seats), key[1]))
        for cast in self.casts:
            if cast.spell == Spell.RESTORE and not cast.cancelled:
                hp[cast.empire, cast.order["fleet"]] += 1
            elif cast.spell == Spell.SPACIAL_IMPLOSION and not cast.cancelled:
                there = (key for key in by_strength if self._old[key]["sector"] in cast.sectors)
                hp.subtract([key for key in there if key[0] != cast.empire][:1])
        return hp

    def _trace_fleets(self) -> None:
        hp = self._hp_after_spells()
        newcomers = [key for key in self._new if key not in self._old]
        vanished = [key for key in self._old if key not in self._new]
        # A fleet that was sent into hazard is the last to be thought captured.
        for key in sorted(vanished, key=self._heads_for_hazard):
            origin = self._old[key]["sector"]
            if battlefield := self._battlefield(key):
                self.losses[key] = Loss("combat", battlefield)
            elif hp[key] <= 0:
                self.losses[key] = Loss("imploded", origin)
            elif self._fleet_order(key).get("scuttle") and self._old[key]["cargo"][ENERGEL]:
                self.losses[key] = Loss("scuttled", origin)
            elif self.before.hidden:
                self.losses[key] = Loss("unknown", origin)
            elif prize := self._as_prize(key, min(hp[key], MAX_HP), newcomers):
                self.losses[key], self.prizes[prize] = Loss("captured", origin), key
                newcomers.remove(prize)
            else:
                left = self.before.terrain[origin] == Terrain.OPEN
                self.losses[key] = Loss(
                    "hazard", self._fleet_order(key).get("move", origin) if left else origin
                )
        for key in reversed(newcomers):  # building comes after capture, so it gives the higher numbers
            if self._could_be_built(key):
                self.built[key[0], self._new[key]["sector"]].insert(0, key[1])
            else:
                self.prizes[key] = None

    def _heads_for_hazard(self, key: FleetKey) -> bool:
        order = self._fleet_order(key)
        return order.get("power", True) and self.before.terrain.get(order.get("move", "")) == Terrain.HAZARD

    def _as_prize(self, key: FleetKey, hp: int, newcomers: list[FleetKey]) -> FleetKey | None:
        """The new fleet that this one became, if it lay dark and was captured."""
        sector = self._old[key]["sector"]
        if self.before.terrain[sector] == Terrain.HAZARD:
            shields = [cast for cast in self.casts if cast.spell == Spell.SHIELD and not cast.cancelled]
            hp -= max(HAZARD_DAMAGE - sum((cast.empire, cast.order["fleet"]) == key for cast in shields), 0)
        alike = (new for new in newcomers if (self._new[new]["sector"], self._new[new]["hp"]) == (sector, hp))
        return next((new for new in alike if new[0] != key[0]), None)

    def _could_be_built(self, key: FleetKey) -> bool:
        fleet = self._new[key]
        yard = self.before.systems.get(fleet["sector"])
        if not yard or yard["owner"] != key[0] or fleet["hp"] < MAX_HP or any(fleet["cargo"]):
            return False
        ordered = self._orders[key[0]].get("systems", {}).get(yard["name"], {}).get("build", 0)
        return len(self.built.get((key[0], fleet["sector"]), [])) < ordered


def _fleets(position: Json) -> dict[FleetKey, Json]:
    return {(fleet["empire"], fleet["number"]): fleet for fleet in position["fleets"]}

"""An empire's orders in words."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from lark import ParseTree
from pydantic import BaseModel

from ...display.isis.account import spell_name
from ...display.isis.chart import Chart, amounts
from ...display.isis.events import Events
from ...engine.games import adjudicate
from ...engine.inputs import MAX_ORDERS, InputError, Json, Name, validate
from ...engine.isis.constants import FLEET_SPELLS, Spell
from ...engine.isis.orders import RESOURCE_NAMES, SPELL_NAMES
from ...engine.isis.recall import alone
from ..grammar import Grammar, has, number_of, parts, text_of, tokens_of
from ..lexicon import Lexicon
from ..scribe import Act, Scribe, explained
from ..words import quoted, whole_number
from .acts import SWITCHES, as_orders
from .pieces import Piece, Pieces
from .plans import plan_words, read_plan

_KEYWORDS = {
    "MOVE": "move moves go goes jump jumps",
    "HOLD": "hold holds stay stays",
    "SCAN": "scan scans",
    "POWER": "power",
    "SUPPLY": "supply",
    "SCUTTLE": "scuttle scuttles",
    "NO": "no don't dont withhold",
    "OFF": "off down",
    "DARK": "dark",
    "BUILD": "build builds",
    "FLEET": "fleet fleets",
    "PLAN": "plan",
    "NAME": "name rename",
    "REPAIR": "repair repairs",
    "CAST": "cast casts",
    "TRANSFER": "transfer transfers give gives send sends",
    "LOAD": "load loads",
    "UNLOAD": "unload unloads",
    "TIMES": "times",
    "WITH": "with",
    "AS": "as",
    "BY": "by",
    "HP": "hp",
}
_SHAPES = {"SECTOR": "[a-z][0-9]{1,3}", "UNITS": "([0-9]{1,9}[erb])+"}
_USAGE = "An order is a fleet or a system and then what it does, such as: fleet 1 move C5"
_SPELLS = Lexicon(
    "spell",
    [(spell_name(spell), spell) for spell in Spell],
    [
        ("Spatial Implosion", Spell.SPACIAL_IMPLOSION),
        ("Blessing from on High", Spell.BLESSING_FROM_HIGH),
        ("Black as Night", Spell.BLACK_LIKE_NIGHT),
    ],
)
_RESOURCES = Lexicon(
    "resource",
    [(name.title(), name) for name in RESOURCE_NAMES],
    [(name[0], name) for name in RESOURCE_NAMES],
)
_OF_FLEETS = ("move", "power", "supply", "scuttle", "plan", "name")
_OF_SYSTEMS = ("build", "repair", "cast")
_SWITCH_WORDS = {("power", True): "power on", ("power", False): "power off"}


class _Named(BaseModel):
    name: Name


class IsisScribe(Scribe):
    grammar = Grammar(Path(__file__).with_name("orders.lark"), _KEYWORDS, _SHAPES, _USAGE)

    def __init__(self, seen: Json, seat: str) -> None:
        super().__init__(seen, seat)
        self._pieces, self._chart = Pieces(seen, seat, self.grammar.keywords), Chart(seen)
        self._spelt: dict[Piece, str] = {}  # spelling a name searches all the others

    def understand(self, order: ParseTree) -> list[Act]:
        piece = self._pieces.own(text_of(order, "piece") or text_of(order, "giver"))
        actions = parts(order)[1:] if order.data == "order" else [order]
        acts = [{"piece": piece} | act for action in actions for act in self._action(action, piece)]
        for act in acts:
            if act["do"] in (_OF_SYSTEMS if isinstance(piece, int) else _OF_FLEETS):
                kind = "system" if isinstance(piece, int) else "fleet"
                raise InputError(
                    f"only a {kind} takes the order {act['do']!r}, and {self._name(piece)} is not one"
                )
        return acts

    def _action(self, action: ParseTree, piece: Piece) -> Iterator[Act]:
        match action.data.removesuffix("_first"):
            case "move" | "voyage":
                yield {
                    "do": "move",
                    "value": self._sector(text_of(action, "sector") or text_of(action, "target")),
                }
            case "hold" | "verb" if has(action, "HOLD"):
                yield {"do": "move", "value": None}
            case "switch" | "verb":
                kind = next(kind for kind in SWITCHES if has(action, kind.upper()))
                if has(action, "NO") and has(action, "OFF"):
                    raise InputError(f"write `{kind} on` or `{kind} off`")
                yield {"do": kind, "value": not (has(action, "NO") or has(action, "OFF"))}
            case "dark":
                yield {"do": "power", "value": False}
            case "build":
                yield {"do": "build", "value": number_of(action, "amount") if parts(action, "amount") else 1}
            case "plan":
                yield {"do": "plan", "value": read_plan(tokens_of(parts(action, "rows")[0]))}
            case "naming" | "name":
                label = text_of(action, "label") or text_of(action, "bare_label")
                yield {"do": "name", "value": validate(_Named, {"name": label}).name}
            case "repair":
                fleet = self._pieces.own_fleet(text_of(action, "target"))
                yield {"do": "repair", "fleet": fleet, "value": number_of(action, "amount")}
            case "cast" | "fardrop":
                yield self._cast(action)
            case _:
                yield from self._transfers(action, piece)

    def _cast(self, action: ParseTree) -> Act:
        spell, target = _SPELLS.find(text_of(action, "spell")), text_of(action, "target")
        times = number_of(parts(action, "times")[0], "count") if parts(action, "times") else 1
        if not times or times > MAX_ORDERS:
            raise InputError(f"a spell is cast 1 to {MAX_ORDERS:,} times")
        act = {"do": "cast", "spell": SPELL_NAMES[spell], "times": times}
        if (spell == Spell.FARDROP) != (action.data == "fardrop"):
            raise InputError(
                "Fardrop, and no other spell, is written: cast Fardrop RESOURCE from PIECE to PIECE"
            )
        if spell == Spell.FARDROP:
            giver, receiver = (self._pieces.own(text_of(action, end)) for end in ("giver", "receiver"))
            return act | {
                "from": giver,
                "to": receiver,
                "resource": _RESOURCES.find(text_of(action, "resource")),
            }
        if spell in FLEET_SPELLS:
            return act | {"fleet": self._pieces.own_fleet(target)}
        return act | {"sector": self._sector(target)}

    def _transfers(self, action: ParseTree, piece: Piece) -> Iterator[Act]:
        named = text_of(action, "receiver") or text_of(action, "giver")
        other = self._pieces.own(named) if named else self._pieces.port_of(piece)
        giver, receiver = (other, piece) if action.data == "load" else (piece, other)
        for lot in parts(parts(action, "goods")[0]):
            if has(lot, "UNITS"):
                goods = [
                    (letter, whole_number(units))
                    for units, letter in re.findall(r"(\d+)(\D)", tokens_of(lot)[0])
                ]
            else:
                goods = [(text_of(lot, "resource"), number_of(lot, "amount"))]
            for resource, amount in goods:
                yield {
                    "do": "transfer",
                    "piece": giver,
                    "to": receiver,
                    "resource": _RESOURCES.find(resource),
                    "value": amount,
                }

    def _sector(self, text: str) -> str:
        """A sector's name, or a system's."""
        name = text.upper().replace(" ", "")
        if name in self._chart.terrain:
            return name
        if re.fullmatch("[A-Z][0-9]+", name):
            raise InputError(
                f"{name} is off the board, which runs from A1 to {list(self._chart.terrain)[-1]}"
            )
        sectors = [(system["name"], sector) for sector, system in self._chart.systems.items()]
        return Lexicon("sector or system", sectors, keywords=self.grammar.keywords).find(text)

    def admit(self, act: Act, earlier: Sequence[Act]) -> None:
        if act["do"] == "name":
            self._pieces.rename(act["piece"], act["value"])
            self._spelt.clear()

    def phrase(self, act: Act) -> str:
        kind, value, piece = act["do"], act.get("value"), self._name(act["piece"])
        match kind:
            case "move":
                return f"{piece} move {value}" if value else f"{piece} hold"
            case "plan":
                return f"{piece} plan {plan_words(act['value'])}"
            case "name":
                return f"name fleet {act['piece']} as {quoted(act['value'])}"
            case "build":
                return f"{piece} build {'max' if value is None else value}"
            case "repair":
                return f"{piece} repair {self._name(act['fleet'])}" + (
                    "" if value is None else f" by {value} HP"
                )
            case "transfer":
                goods = f"{'all' if value is None else value} {act['resource'].title()}"
                return f"{piece} transfer {goods} to {self._name(act['to'])}"
            case "cast":
                return f"{piece} cast {self._spell(act)}" + (
                    f", {act['times']} times" if act["times"] > 1 else ""
                )
            case _:
                return f"{piece} {_SWITCH_WORDS.get((kind, act['value']), kind if value else f'no {kind}')}"

    def _spell(self, act: Act) -> str:
        name = spell_name(Spell(SPELL_NAMES.index(act["spell"])))
        if "resource" in act:
            return (
                f"{name} {act['resource'].title()} from {self._name(act['from'])} to {self._name(act['to'])}"
            )
        return f"{name} on {act['sector'] if 'sector' in act else self._name(act['fleet'])}"

    def _name(self, piece: Piece) -> str:
        if piece not in self._spelt:
            name, names = self._pieces.name_of(piece), self._pieces.lexicon.names()
            self._spelt[piece] = name if name == f"fleet {piece}" else self.grammar.spell(name, names)
        return self._spelt[piece]

    def topic(self, act: Act) -> Hashable | None:
        return None if act["do"] in ("cast", "transfer", "repair") else (act["do"], act["piece"])

    def can_stand(self, act: Act) -> bool:
        pieces = (act[key] for key in ("piece", "fleet", "from", "to") if key in act)
        return act["do"] != "name" and all(map(self._pieces.is_own, pieces))

    def forecast(self, acts: Sequence[Act]) -> list[str]:
        if sum(act.get("times", 0) for act in acts) > MAX_ORDERS:
            raise InputError(f"spells: at most {MAX_ORDERS:,} are cast in a month")
        turn = {"position": alone(self.seen), "orders": {self.seat: as_orders(acts)[0]}}
        result = adjudicate(turn)
        events = Events(turn | {"reports": result["reports"]}, result["position"])
        doomed = [number for (_, number), loss in events.losses.items() if loss.fate == "hazard"]
        cancelled = dict.fromkeys(self._spell(cast.order) for cast in events.casts if cast.cancelled)
        return [
            *self.explain(acts, result["notes"][self.seat]),
            *(
                f"{spell}: paid for, but the Daemon Well or your own Dispell cancels it."
                for spell in cancelled
            ),
            *(f"{self._name(number)} is destroyed by hazardous space." for number in doomed),
        ]

    def explain(self, acts: Sequence[Act], notes: Sequence[Json]) -> list[str]:
        """The engine's notes on these acts. One that asked for as much as can be is not cut by getting it."""
        places, lines = as_orders(acts)[1], list[str]()
        placed = [(places.get(tuple(note["order"])), note) for note in notes]
        failures = Counter(id(act) for act, _ in placed)
        for act, note in placed:
            if act is None:  # nobody ordered the fleet to be powered; it is usual
                lines.append(f"{self._name(int(note['order'][1]))} lay dark, as {note['reason']}.")
            elif act["do"] == "cast" and (failed := failures.pop(id(act), 0)):
                lines.append(explained(self.words(act), act["times"] - failed, note["reason"]))
            elif act["do"] != "cast" and not (
                act["value"] is None and (note["done"] or note["cause"] == "full")
            ):
                lines.append(explained(self.words(act), note["done"], note["reason"]))
        return lines

    def prompts(self) -> list[str]:
        fleets, systems = self._pieces.fleets, list(filter(self._pieces.is_own, self._pieces.systems))
        lines = [
            f"{self._name(name)}, at {system['sector']}: {amounts(system['stock'])}"
            for name, system in self._pieces.systems.items()
            if name in systems
        ]
        lines += [
            f"{self._name(number)}, at {fleet['sector']}: {fleet['hp']} HP, {amounts(fleet['cargo'])}"
            for number, fleet in fleets.items()
        ]
        lines.append("For example:")
        for number in list(fleets)[:1]:
            name, near = self._name(number), self._chart.adjacent(fleets[number]["sector"])
            lines += [
                f"{name} move {min(near, default='A1')}, scan",
                f"{name} load 5E 3R",
                f"{name} plan RBERB",
            ]
        for name in systems[:1]:
            lines += [
                f"always {self._name(name)} build 1",
                f"{self._name(name)} cast Mirage on {self._pieces.sector_of(name)}",
            ]
        return lines

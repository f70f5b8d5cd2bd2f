"""A faction's orders in words.

An act's `divisions` are None for all that there are. A condition is
`[place, "at least" or "at most", number]` or `[place, "mine" or "not mine"]`.
"""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from lark import ParseTree

from ...display.jaehadar.chart import Chart
from ...engine.inputs import InputError, Json
from ...engine.jaehadar.constants import GARRISON
from ..desk import Dice
from ..grammar import Grammar, has, number_of, parts, text_of
from ..lexicon import names_of
from ..scribe import Act, Scribe, explained
from .turn import MAX_CONDITIONAL_ORDERS, guessed, play_turn

_KEYWORDS = {
    "DEPLOY": "deploy place reinforce",
    "ATTACK": "attack attacks",
    "MOVE": "move moves send",
    "DIVISIONS": "divisions division points point",
    "THE": "the",
    "REST": "rest",
    "BUT": "but except",
    "ONLY": "only",
    "IF": "if",
    "REMAIN": "remain remains left survive",
    "ARE": "is are",
    "HAS": "has holds",
    "NOT": "not don't",
    "MINE": "mine ours taken",
    "I": "i we",
    "DO": "do",
    "HOLD": "hold own take took",
    "LEAST": "least",
    "MOST": "most",
    "MORE": "more",
    "FEWER": "fewer less",
    "THAN": "than",
}
_USAGE = "Orders are such as: deploy 3 in Ash; attack Birch from Ash; move 2 from Birch to Ash"
# Each way to bound a number, as `at least` or `at most` that number plus so much.
_BOUNDS = {
    "LEAST": ("at least", 0),
    ">=": ("at least", 0),
    "MORE": ("at least", 1),
    ">": ("at least", 1),
    "MOST": ("at most", 0),
    "<=": ("at most", 0),
    "FEWER": ("at most", -1),
    "<": ("at most", -1),
}
_SURE_WIN = [12, 2]


def _attacker(act: Act) -> str | None:
    """Where `at least 5 remain` counts. Of a move, it might as well mean after it."""
    return act["from"] if act["do"] == "attack" else None


class JaeHadarScribe(Scribe):
    grammar = Grammar(Path(__file__).with_name("orders.lark"), _KEYWORDS, {"COMPARISON": "[<>]=?"}, _USAGE)

    def __init__(self, seen: Json, seat: str) -> None:
        super().__init__(seen, seat)
        self._provinces = names_of("province", seen["provinces"], self.grammar.keywords)

    def understand(self, order: ParseTree) -> list[Act]:
        action, *conditions = parts(order)
        act: Act = {"do": str(action.data), "to": self._provinces.find(text_of(action, "target"))}
        if act["do"] != "deploy":
            act["from"] = self._provinces.find(text_of(action, "source"))
        if act["do"] != "attack":
            act["divisions"] = number_of(action, "amount")
        for spare in parts(action, "spare"):
            if (kept := number_of(spare, "count") or 0) > GARRISON:
                act["leave"] = kept
        if conditions:
            act["if"] = [self._condition(condition, _attacker(act)) for condition in conditions]
        return [act]

    def _condition(self, condition: ParseTree, attacker: str | None) -> list[str | int]:
        place = self._provinces.find(named) if (named := text_of(condition, "place")) else attacker
        if place is None:
            raise InputError("say where the divisions are counted, as in: if Ash has at least 5")
        if condition.data == "holding":
            return [place, "not mine" if has(condition, "NOT") else "mine"]
        [bound] = parts(condition, "bound")
        way = next((way for way in _BOUNDS if has(bound, way)), text_of(condition, "bound"))
        words, shift = _BOUNDS[way]
        if (number := (number_of(condition, "count") or 0) + shift) < 0:
            raise InputError("no province has fewer than 0 divisions")
        return [place, words, number]

    def admit(self, act: Act, earlier: Sequence[Act]) -> None:
        if act["do"] == "attack" and any(
            other["do"] == "move" and not other.get("always") for other in earlier
        ):
            raise InputError("no attack may follow a move; put the moves last")

    def phrase(self, act: Act) -> str:
        target, source = self._spell(act["to"]), "from" in act and self._spell(act["from"])
        amount = "all" if act.get("divisions") is None else act["divisions"]
        amount = f"all but {act['leave']}" if "leave" in act else amount
        order = {
            "deploy": f"deploy {amount} in {target}",
            "attack": f"attack {target} from {source}",
            "move": f"move {amount} from {source} to {target}",
        }[act["do"]]
        conditions = " and ".join(self._proviso(condition, _attacker(act)) for condition in act.get("if", []))
        return f"{order} only if {conditions}" if conditions else order

    def _proviso(self, condition: list[Any], source: str | None) -> str:
        place, test, *number = condition
        if not number:
            return f"{self._spell(place)} is {test}"
        if place == source:
            return f"{test} {number[0]} remain"
        return f"{self._spell(place)} has {test} {number[0]}"

    def _spell(self, province: str) -> str:
        return self.grammar.spell(province, self.seen["provinces"])

    def topic(self, act: Act) -> Hashable | None:
        return None

    def can_stand(self, act: Act) -> bool:
        return True

    def forecast(self, acts: Sequence[Act]) -> list[str]:
        """As if every attack were made, and won without loss."""
        if sum("if" in act or "leave" in act for act in acts) > MAX_CONDITIONAL_ORDERS:
            raise InputError(f"a turn has at most {MAX_CONDITIONAL_ORDERS} orders with `if` or `all but`")
        position = guessed(self.seen)
        for province in position["provinces"].values():
            province["divisions"] = province["divisions"] if province["owner"] == self.seat else GARRISON
        hopes = [{key: value for key, value in act.items() if key not in ("if", "leave")} for act in acts]
        rolls = [_SURE_WIN] * len(acts)
        result, outcomes = play_turn(position, hopes, Dice(0, rolls))
        # An order with a condition may be meant for when an attack fails.
        unconditional = [outcome for outcome in outcomes if "if" not in acts[outcome["act"]]]
        leftovers = [entry for entry in result["log"] if entry["order"] == "leftover"]
        return self.explain(acts, unconditional) + [
            f"{entry['divisions']} of your points are not deployed, and go to {entry['to']}."
            for entry in leftovers
        ]

    def explain(self, acts: Sequence[Act], outcomes: Sequence[Json]) -> list[str]:
        return [explained(self.words(acts[note["act"]]), note["done"], note["reason"]) for note in outcomes]

    def prompts(self) -> list[str]:
        chart, spell = Chart(self.seen), self._spell
        own = {name for name, province in chart.provinces.items() if province["owner"] == self.seat}
        fronts: dict[str, list[str]] = {name: [] for name in chart.provinces if name in own}
        for border in self.seen["borders"]:
            for source, target in (border, border[::-1]):
                if source in own and target not in own:
                    fronts[source].append(target)

        def garrison(name: str) -> str:
            return f"{spell(name)} ({chart.provinces[name]['divisions']})"

        points = self.seen["under_way"]["points"] if self.seen.get("under_way") else chart.income(self.seat)
        lines = [f"You have {points} points to deploy."]
        lines += [
            f"{garrison(name)} borders {', '.join(map(garrison, targets))}"
            for name, targets in fronts.items()
            if targets
        ]
        source, (target, *_) = next(
            (spell(name), list(map(spell, targets))) for name, targets in fronts.items() if targets
        )
        return [
            *lines,
            "For example:",
            f"deploy {points} in {source}",
            f"attack {target} from {source} only if at least 3 remain",
            f"move all but 2 from {target} to {source}",
        ]

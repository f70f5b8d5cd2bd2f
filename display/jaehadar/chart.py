"""A position, fogged or not, with the sums that every view of it shows."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from ...engine.inputs import Json
from ...engine.jaehadar.constants import BASE_INCOME
from ..style import Point, counted
from .layout import lay_out


class Chart:
    def __init__(self, position: Json) -> None:
        self.position = position
        self.provinces: dict[str, Json] = position["provinces"]
        self.seats = {faction["name"]: seat for seat, faction in enumerate(position["factions"])}
        self.capitals = {
            faction["capital"]: faction for faction in position["factions"] if not faction["out"]
        }
        self.region_of = {name: region for region in position["regions"] for name in region["provinces"]}

    @cached_property
    def places(self) -> Mapping[str, Point]:
        return lay_out(list(self.region_of), self.position["borders"], self.position.get("coordinates"))

    @cached_property
    def planets(self) -> dict[str, list[Json]]:
        """The regions of each planet. A region that names none is a planet of its own."""
        planets = defaultdict(list)
        for region in self.position["regions"]:
            planets[_planet(region)].append(region)
        return dict(planets)

    def is_lane(self, one: str, other: str) -> bool:
        return _planet(self.region_of[one]) != _planet(self.region_of[other])

    def heading(self) -> str:
        played, limit = self.position["round"], self.position["round_limit"]
        return f"After round {limit}" if played > limit else f"Round {played} of {limit}"

    def is_to_play(self, faction: Json) -> bool:
        going_on = len(self.capitals) > 1 and self.position["round"] <= self.position["round_limit"]
        return going_on and faction["name"] == self.position["turn"]

    def holder(self, region: Json) -> str | None:
        """Who holds all of it."""
        owners = {self.provinces[name]["owner"] for name in region["provinces"]}
        return owners.pop() if len(owners) == 1 else None

    def held_by(self, faction: str) -> list[Json]:
        return [province for province in self.provinces.values() if province["owner"] == faction]

    def income(self, faction: str) -> int:
        bonuses = sum(
            region["bonus"] for region in self.position["regions"] if self.holder(region) == faction
        )
        return BASE_INCOME + len(self.held_by(faction)) // self.position["provinces_per_point"] + bonuses

    def divisions(self, faction: str) -> int | None:
        """None if some are hidden."""
        divisions = [province["divisions"] for province in self.held_by(faction)]
        return None if None in divisions else sum(divisions)

    def standing(self, faction: Json) -> str:
        if faction["out"]:
            return "out"
        name, divisions = faction["name"], self.divisions(faction["name"])
        army = "" if divisions is None else f", {counted(divisions, 'division')}"
        return f"income {self.income(name)}, {counted(len(self.held_by(name)), 'province')}{army}"


def _planet(region: Json) -> str:
    return str(region.get("planet") or region["name"])


def describe_clock(faction: Json) -> str:
    return f"{counted(faction['turns_left'], 'turn')} to retake {faction['capital']}"


def divisions_label(province: Json) -> str:
    return "?" if province["divisions"] is None else str(province["divisions"])

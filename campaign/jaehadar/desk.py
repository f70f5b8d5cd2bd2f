"""The Jae'Hadar System Conflict behind the campaign's `Desk`. A turn is one faction's."""

from copy import deepcopy

from PIL import Image

from ...display.entry import Entry
from ...display.jaehadar import picture
from ...display.jaehadar.chart import Chart
from ...display.jaehadar.frames import seat_names
from ...engine.games import Scenario
from ...engine.inputs import Json
from ...engine.jaehadar.knowledge import as_seen_by
from ...engine.jaehadar.log import as_case
from ...envs.batch import Batch
from ..desk import Dice, Step
from ..document import Block, Bullets, tabled
from ..scribe import Act
from . import books, bots
from .scribe import JaeHadarScribe
from .turn import play_turn

CALENDAR = "round"
scribe, ask_bot, from_books = JaeHadarScribe, bots.ask_bot, books.from_books


def opening(scenario: Scenario, batch: Batch) -> Step:
    return Step(1, batch.position(0))


def seats_due(position: Json) -> list[str]:
    return [position["turn"]]


def seen_by(step: Step, reader: str | None) -> Json:
    return step.position if reader is None else as_seen_by(step.position, reader)


def play(step: Step, acts: dict[str, list[Act]], dice: Dice) -> Step:
    result, notes = play_turn(step.position, acts[step.position["turn"]], dice)
    record = {"position": step.position, **as_case(result["log"]), "log": result["log"], "notes": notes}
    return Step(step.turn + 1, result["position"], ranks=result["ranks"], record=record)


def news(entries: list[Entry]) -> list[Block]:
    """A faction's hitches have a section of their own."""
    lines = [entry.text for entry in entries if entry.topic != "Cut or skipped"]
    return [Bullets(lines)] if lines else []


def hitches(step: Step, scribe: JaeHadarScribe) -> list[str]:
    return scribe.explain(step.acts[scribe.seat], step.record["notes"])


def sightings(step: Step, reader: str) -> list[Block]:
    return []


def tables(step: Step, reader: str | None) -> list[Block]:
    chart = Chart(seen_by(step, reader))
    factions = [
        (
            name := faction["name"],
            faction["capital"],
            faction["turns_left"] or "",
            len(chart.held_by(name)),
            _known(chart.divisions(name)),
            chart.income(name),
        )
        for faction in chart.position["factions"]
        if not faction["out"]
    ]
    regions = [
        (chart.holder(region), region["name"], region["bonus"]) for region in chart.position["regions"]
    ]
    regions = sorted((row for row in regions if row[0]), key=lambda row: chart.seats[row[0]])
    provinces = [
        (province["owner"] or "none", name, chart.region_of[name]["name"], _known(province["divisions"]))
        for name, province in chart.provinces.items()
    ]
    provinces.sort(key=lambda row: chart.seats.get(row[0], len(chart.seats)))
    return [
        *tabled(
            "Factions", ["Faction", "Capital", "Turns left", "Provinces", "Divisions", "Income"], factions
        ),
        *tabled("Bonuses", ["Faction", "Region", "Command points"], regions, grouped=1),
        *tabled("Provinces", ["Faction", "Province", "Region", "Divisions"], provinces, grouped=1),
    ]


def _known(divisions: int | None) -> int | str:
    return "?" if divisions is None else divisions


def still(step: Step, reader: str | None) -> Image.Image:
    return picture.draw(seen_by(step, reader))


def amended(step: Step, piece: str, values: dict[str, str]) -> Json:
    return books.amend(deepcopy(step.position), piece, values)


def fixtures(position: Json) -> Json:
    return {
        "round, or whose turn it is": [position["round"], position["turn"]],
        "factions' names": seat_names(position),
        "map": [position.get(key) for key in ("regions", "borders", "coordinates")],
        "fog": bool(position.get("fog")),
    }

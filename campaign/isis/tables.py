"""The original game's tables, from a position and reports that hold only what their reader may know."""

from ...display.isis.chart import Chart
from ...engine.inputs import Json
from ..document import Block, Heading, Paragraph, tabled
from .pieces import fleet_name

_NO_OWNER = "none"


def holdings(seen: Json) -> list[Block]:
    chart, fleets = Chart(seen), seen["fleets"]
    standings = [
        (
            empire["name"],
            chart.systems_held(empire["name"]),
            empire["score"],
            f"month {empire['out']}" if empire["out"] else "",
        )
        for empire in seen["empires"]
    ]
    systems = [
        (
            system["owner"] or _NO_OWNER,
            system["name"],
            system["sector"],
            *system["income"],
            *(system["stock"] or []),
        )
        for system in sorted(
            seen["systems"], key=lambda system: chart.seats.get(system["owner"], len(chart.seats))
        )
    ]
    headings = ["Authority", "Name", "Sector", "+E", "+R", "+B", "+P", "E", "R", "B", "P"]
    width = max(map(len, systems))  # the public knows no stock
    systems = [(*row, *"?" * (width - len(row))) for row in systems]
    states = [
        (
            fleet["empire"],
            fleet_name(fleet),
            fleet["number"],
            fleet["sector"],
            fleet["hp"],
            *fleet["cargo"],
            fleet["mettle"],
        )
        for fleet in fleets
    ]
    plans = [
        (fleet["empire"], fleet_name(fleet), number, *row)
        for fleet in fleets
        for number, row in enumerate(fleet["plan"], 1)
    ]
    return [
        *tabled("Standings", ["Authority", "Systems", "Score", "Out since"], standings),
        *tabled("Star systems", headings[:width], systems, grouped=1),
        *tabled(
            "Fleets", ["Authority", "Fleet", "No.", "Sector", "HP", "E", "R", "B", "M"], states, grouped=1
        ),
        *tabled("Battle plans", ["Authority", "Fleet", "Round", "E", "R", "B", "M"], plans, grouped=2),
    ]


def scans(report: Json, whose: str = "") -> list[Block]:
    local = [
        (sector, *fleet)
        for sector, fleets in report["local_scans"].items()
        for fleet in fleets or [("no fleet", "")]
    ]
    deep = [
        (origin, *echo)
        for origin, found in report["deep_scans"].items()
        for echo in found.items() or [("nothing", "")]
    ]
    blocks = tabled(f"Local sector scans{whose}", ["Sector", "Authority", "HP"], local, grouped=1)
    blocks += tabled(f"Deep space scans{whose}", ["Origin", "Sector", "Total HP"], deep, grouped=1)
    if report["pulses"] is not None:
        blocks += [
            Heading(f"Deep space scan pulses{whose}"),
            Paragraph(", ".join(report["pulses"]) or "None."),
        ]
    return blocks

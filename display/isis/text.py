"""A position as plain text."""

from string import ascii_uppercase

from ...engine.inputs import Json
from ...engine.isis.board import SYMBOLS, column_and_row, sector_name
from ..style import seat_letters
from .chart import Chart, describe_fleet, describe_system

_CELL = 6
_KEY = "~ hazard   # Edge   @ Daemon Well   *A system of A   a3 three fleets of A   ++ several empires"


def draw(position: Json, report: Json | None = None) -> str:
    """The position may be a seat's fogged one; its `report` adds what the seat's scans found."""
    chart = Chart(position, report)
    letters = dict(zip(chart.seats, seat_letters(list(chart.seats)), strict=True))
    key = _KEY + ("   ?25 HP on a deep scan   ! pulse" if report else "")
    empires = [
        f"  {letters[empire['name']]}  {empire['name']}: {chart.standing(empire)}"
        for empire in position["empires"]
    ]
    systems = [f"  {sector:<4}{describe_system(system)}" for sector, system in chart.systems.items()]
    fleets = [
        f"  {sector:<4}{describe_fleet(empire, fleet)}"
        for sector, forces in sorted(chart.forces().items(), key=lambda entry: column_and_row(entry[0]))
        for empire, force in forces.items()
        for fleet in force
    ]
    lines = [chart.heading(), "", *_board(chart, letters), "", key]
    lists = {"Empires": empires, "Systems": systems, "Fleets": fleets, "Deep scans": _scans(chart)}
    for title, entries in lists.items():
        lines += ["", title, *entries] if entries else []
    return "\n".join(line.rstrip() for line in lines)


def _board(chart: Chart, letters: dict[str, str]) -> list[str]:
    """On a hex grid a row takes two lines, so that columns B, D, F... sit lower."""
    cells = _cells(chart, letters)
    lines = ["    " + "".join(letter.ljust(_CELL) for letter in ascii_uppercase[: chart.width])]
    for row in range(chart.height):
        for half in range(1 + chart.is_hex):
            shown = (
                cells[sector_name(column, row)] if not chart.is_hex or column % 2 == half else ""
                for column in range(chart.width)
            )
            lines.append(f"{'' if half else row + 1:>2}  " + "".join(cell.ljust(_CELL) for cell in shown))
    return lines


def _cells(chart: Chart, letters: dict[str, str]) -> dict[str, str]:
    cells = {sector: SYMBOLS[terrain] for sector, terrain in chart.terrain.items()}
    if chart.position["well"]:
        cells[chart.position["well"]] = "@"
    for sector, system in chart.systems.items():
        cells[sector] = "*" + letters.get(system["owner"], "")
    contents = dict.fromkeys(chart.pulses, "!") | {sector: f"?{hp}" for sector, hp in chart.echoes().items()}
    for sector, forces in chart.forces().items():
        (empire, fleets), *others = forces.items()
        contents[sector] = "++" if others else f"{letters[empire].lower()}{len(fleets)}"
    return {sector: cell + contents.get(sector, "") for sector, cell in cells.items()}


def _scans(chart: Chart) -> list[str]:
    lines = [
        f"  from {origin}: "
        + (", ".join(f"{hp} HP in {sector}" for sector, hp in found.items()) or "nothing")
        for origin, found in chart.deep_scans.items()
    ]
    return lines + ([f"  pulses: {', '.join(chart.pulses)}"] if chart.pulses else [])

"""A position as plain text."""

from ...engine.inputs import Json
from ..style import seat_letters
from .chart import Chart, describe_clock, divisions_label

_WIDTH = 100
_KEY = "A5 five divisions of A   -1 one neutral division   ? hidden   * a capital   > to play"


def draw(position: Json) -> str:
    """The position may be a seat's fogged one."""
    chart = Chart(position)
    letters = dict(zip(chart.seats, seat_letters(list(chart.seats)), strict=True))
    lines = [chart.heading(), ""]
    for faction in position["factions"]:
        clock = f"; {describe_clock(faction)}" if faction["turns_left"] else ""
        mark = ">" if chart.is_to_play(faction) else " "
        lines.append(
            f"{mark} {letters[faction['name']]}  {faction['name']}: {chart.standing(faction)}{clock}"
        )
    cells = {}
    for name, province in chart.provinces.items():
        army = letters.get(province["owner"], "-") + divisions_label(province)
        cells[name] = f"{army:<4} {name}{'*' if name in chart.capitals else ''}"
    width = max(map(len, cells.values())) + 2
    across = max(_WIDTH // width, 1)
    for region in position["regions"]:
        holder = chart.holder(region)
        lines += ["", f"{region['name']} (+{region['bonus']})" + (f", held by {holder}" if holder else "")]
        row = [cells[name].ljust(width) for name in region["provinces"]]
        lines += [
            "  " + "".join(row[start : start + across]).rstrip() for start in range(0, len(row), across)
        ]
    return "\n".join([*lines, "", _KEY])

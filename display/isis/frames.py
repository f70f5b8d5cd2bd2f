"""Isis Space for the viewer and the poster."""

from ...engine.inputs import Json
from ...engine.isis.fog import fogged
from ..frame import Frame, Stage, Standing
from . import marks, scene
from .account import entries
from .chart import Chart
from .events import Events


def seat_names(position: Json) -> list[str]:
    return [empire["name"] for empire in position["empires"]]


def stage(position: Json) -> Stage:
    chart = Chart(position)
    return Stage(
        "Isis Space", list(chart.seats), True, scene.size(chart), [*scene.backdrop(chart)], marks.key()
    )


def frame(turn: Json | None, after: Json, seat: str | None) -> Frame:
    """A seat's frame is made from that seat's own orders, report and fogged positions, and nothing else."""
    if seat is not None:
        after = fogged(after, seat)
    if turn is None:
        return still(Chart(after))._replace(heading="Opening")
    if seat is None:
        reports = turn["reports"].values()
        pulses = dict.fromkeys(sector for report in reports for sector in report["pulses"] or [])
        chart = Chart(after, {"pulses": list(pulses)})
    else:
        own = {
            key: {name: turn[key][name] for name in {seat} & set(turn[key])} for key in ("orders", "reports")
        }
        turn = own | {"position": fogged(turn["position"], seat)}
        chart = Chart(after, own["reports"].get(seat))
    events = Events(turn, after)
    shapes = [*scene.ground(chart), *scene.month(events), *scene.pieces(chart), *scene.omens(events)]
    return Frame(events.before.heading(), shapes, _standings(chart), _measures(chart), entries(events))


def still(chart: Chart) -> Frame:
    """A position, without the month that led to it."""
    shapes = [*scene.ground(chart), *scene.pieces(chart)]
    return Frame(chart.heading(), shapes, _standings(chart), _measures(chart), [])


def _standings(chart: Chart) -> list[Standing]:
    return [Standing(chart.standing(empire), bool(empire["out"])) for empire in chart.position["empires"]]


def _measures(chart: Chart) -> dict[str, list[int | None]]:
    return {
        "Systems": [chart.systems_held(empire) for empire in chart.seats],
        "Fleet HP": [chart.strength(empire) for empire in chart.seats],
    }

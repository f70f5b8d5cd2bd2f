"""The Jae'Hadar System Conflict for the viewer and the poster."""

from ...engine.inputs import Json
from ...engine.jaehadar.knowledge import as_seen_by, log_seen_by
from ..frame import Frame, Stage, Standing
from . import scene
from .account import entries
from .chart import Chart


def seat_names(position: Json) -> list[str]:
    return [faction["name"] for faction in position["factions"]]


def stage(position: Json) -> Stage:
    chart, has_fog = Chart(position), bool(position.get("fog"))
    backdrop = [*scene.backdrop(chart)]
    return Stage(
        "The Jae'Hadar System Conflict", list(chart.seats), has_fog, scene.size(chart), backdrop, scene.key()
    )


def frame(turn: Json | None, after: Json, seat: str | None) -> Frame:
    if seat is not None:
        after = as_seen_by(after, seat)
    if turn is None:
        return still(Chart(after))._replace(heading="Opening")
    if seat is not None:
        turn = {"position": as_seen_by(turn["position"], seat), "log": log_seen_by(turn, seat)}
    chart, before = Chart(after), turn["position"]
    shapes = [*scene.orders(chart, chart.seats[before["turn"]], turn["log"]), *scene.pieces(chart)]
    heading = f"Round {before['round']}: {before['turn']}"
    return Frame(heading, shapes, _standings(chart), _measures(chart), entries(turn, after))


def still(chart: Chart) -> Frame:
    """A position, without the turn that led to it."""
    return Frame(chart.heading(), [*scene.pieces(chart)], _standings(chart), _measures(chart), [])


def _standings(chart: Chart) -> list[Standing]:
    return [Standing(chart.standing(faction), bool(faction["out"])) for faction in chart.position["factions"]]


def _measures(chart: Chart) -> dict[str, list[int | None]]:
    return {
        "Provinces": [len(chart.held_by(faction)) for faction in chart.seats],
        "Income": [chart.income(faction) if chart.held_by(faction) else 0 for faction in chart.seats],
        "Divisions": [chart.divisions(faction) for faction in chart.seats],
    }

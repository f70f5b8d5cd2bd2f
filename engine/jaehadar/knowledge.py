"""What a seat knows: everything, but under fog only the divisions in and beside its own provinces."""

from ..inputs import Json
from ..kernel import kernel
from .board import links_of
from .state import Game


@kernel
def in_sight(game: Game, seat: int, province: int) -> bool:
    seen = game.provinces[province].owner == seat
    for link in links_of(game, province):
        seen |= game.provinces[link.province].owner == seat
    return seen


def as_seen_by(position: Json, faction: str) -> Json:
    """A stored position as one faction sees it: under fog, hidden divisions are null."""
    if not position.get("fog"):
        return position
    own = {name for name, province in position["provinces"].items() if province["owner"] == faction}
    seen = own.union(*(border for border in position["borders"] if own.intersection(border)))
    provinces = {
        name: province if name in seen else {"owner": province["owner"], "divisions": None}
        for name, province in position["provinces"].items()
    }
    return position | {"provinces": provinces}


def log_seen_by(turn: Json, faction: str) -> list[Json]:
    """Of a recorded turn under fog, a faction knows its own orders and the battles that it fought."""
    if not turn["position"].get("fog") or turn["position"]["turn"] == faction:
        return turn["log"]
    return [entry for entry in turn["log"] if entry.get("defender") == faction]

"""One month from a case to its result, on the kernels that play the batch."""

from typing import Annotated

from pydantic import Field

from ..inputs import Json, Model, Name, blame, refuse_repeats, validate
from .constants import MAX_EMPIRES
from .loading import FIRST_GAME, load_position
from .month import play_month
from .notes import notes_on
from .orders import Dispatch, Orders, room_for
from .position import Position, check_position
from .reading import Reader


class Case(Model):
    position: Position
    orders: Annotated[dict[Name, Orders], Field(max_length=MAX_EMPIRES)] = Field(default_factory=dict)
    # So that a result, with new orders added, is the next case.
    reports: object = None
    ranks: object = None
    notes: object = None


def adjudicate(content: Json) -> Json:
    case = validate(Case, content)
    with blame("position"):
        position = check_position(case.position)
    dispatches = []
    with blame("orders"):
        refuse_repeats("empire", list(case.orders), position.empire_names.index)
        for name, orders in case.orders.items():
            with blame(name):
                dispatches.append(Dispatch(position, position.empire_names.index(name), orders))
    games = load_position(position, orders=room_for(dispatches))
    for dispatch in dispatches:
        dispatch.write(games, 0)
    counts = games.state["order_counts"][0].copy()
    play_month(FIRST_GAME, games)
    reader = Reader(position, games, 0)
    given = {position.empire_names.index(name): orders for name, orders in case.orders.items()}
    notes = {
        empire.name: notes_on(position, seat, given.get(seat, Orders()), games, counts)
        for seat, empire in enumerate(position.empires)
        if not empire.out
    }
    return {
        "position": reader.position(),
        "reports": reader.reports(),
        "ranks": reader.ranks(),
        "notes": notes,
    }

"""One turn from a case to its result, on the kernels that play the batch."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ..inputs import Count, InputError, Json, Model, between, blame, validate
from .dice import FACES
from .loading import FIRST_GAME, load_position
from .log import read_log
from .orders import Orders, dispatch
from .position import Position, check_position
from .reading import Reader
from .turn import play_orders

Sum = Annotated[int, between(2, 2 * FACES)]


class Case(Model):
    position: Position
    orders: Orders = Field(default_factory=Orders)
    dice: list[tuple[Sum, Sum]] | None = None
    seed: Count = 0
    # So that a result, with new orders added, is the next case, and a recorded turn is a case too.
    rolls_used: object = None
    ranks: object = None
    log: object = None


def adjudicate(content: Json) -> Json:
    case = validate(Case, content)
    with blame("position"):
        position = check_position(case.position)
    with blame("orders"):
        given = dispatch(case.orders, position.province_names)
    games = load_position(position, given.room)._replace(
        dice=np.array(case.dice or [], np.int8).reshape(-1, 2)
    )
    games.state["dice_key"] = np.random.SeedSequence(case.seed).generate_state(1, np.uint64)
    play_orders(FIRST_GAME, games, given.listed, given.more)
    rolls = int(games.state["rolls"][0])
    if case.dice is not None and rolls > len(case.dice):
        raise InputError(f"dice: too few; a battle was still undecided after the {len(case.dice):,} given")
    reader, log = Reader(position, games, 0), read_log(position, games, 0)
    return {"position": reader.position(), "rolls_used": rolls, "ranks": reader.ranks(), "log": log}

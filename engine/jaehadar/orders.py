"""A faction's orders in the adjudication format, and their form for the kernels."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ..inputs import MAX_ORDERS, Count, Flag, Model, Name, Names, blame, entry_place
from ..records import Array
from .state import OrderKind

_ALL_THERE_CAN_BE = 2**31 - 1
_Limited = Field(max_length=MAX_ORDERS)


class Orders(Model):
    deploy: Annotated[list[tuple[Name, Count]], _Limited] = Field(default_factory=list)
    attacks: Annotated[list[tuple[Name, Name]], _Limited] = Field(default_factory=list)
    moves: Annotated[list[tuple[Name, Name, Count]], _Limited] = Field(default_factory=list)
    more: Flag = False


class Dispatch(NamedTuple):
    """Orders with every name resolved, so that playing them cannot fail halfway."""

    listed: Array  # [orders, kind and source and target and divisions]
    more: bool

    @property
    def room(self) -> int:
        """For the notes on its orders, and on the points left over."""
        return len(self.listed) + 1


def dispatch(orders: Orders, provinces: Names) -> Dispatch:
    rows = []
    for key, kind, entries in (
        ("deploy", OrderKind.DEPLOY, [(to, to, divisions) for to, divisions in orders.deploy]),
        ("attacks", OrderKind.ATTACK, [(source, to, 0) for source, to in orders.attacks]),
        ("moves", OrderKind.MOVE, orders.moves),
    ):
        for index, (source, to, divisions) in enumerate(entries):
            with blame(f"{key}: {entry_place(index)}"):
                rows.append(
                    (kind, provinces.index(source), provinces.index(to), min(divisions, _ALL_THERE_CAN_BE))
                )
    return Dispatch(np.array(rows, np.int64).reshape(-1, 4), orders.more)

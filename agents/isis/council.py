"""The script's working notes for one seat's month."""

from typing import Annotated, NamedTuple

import numpy as np

from ...engine.records import Array, Bool, Float, Int16, Table
from ...engine.rng import Key
from .styles import Style


class Objective:
    """A system, as something to take or to keep."""

    worth: Float
    opposition: Float  # the strength that wins that worth half of the time
    patience: Float  # what is left of its worth to a fleet two months away
    committed: Float  # the strength of the fleets sent
    arriving: Float  # of those, the strength there after this month's moves


class Duty:
    """A fleet's part in the month."""

    strength: Float
    supplied: Float  # from 0 to 1
    cargo: Annotated[Array, np.int64, (3,)]  # after loading
    goal: Int16  # a system, or NOWHERE
    destination: Int16
    assigned: Bool


class Council(NamedTuple):
    style: Style
    luck: Key
    objectives: Table[Objective]
    duties: Table[Duty]
    appeal: Array  # [fleets, systems]
    unspent: Array  # [systems, 4]
    choices: Array  # the action

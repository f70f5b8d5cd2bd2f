"""What goes into a batch's step, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..engine.inputs import Json
from ..engine.records import Array


class Seen(NamedTuple):
    """What a step returns. The arrays are new at every step.

    An *actor* is a seat that is asked for an action: every seat if orders are simultaneous, else the one
    whose turn it is. After a game ends, its actors' rows already belong to the next game.
    """

    observation: Array  # float32 [games, actors, features]
    action_mask: Array  # int8 [games, actors, choices]
    seat: Array  # [games, actors]
    acting: Array  # bool [games, actors]: false for a seat that is out, whose action is ignored
    reward: Array  # float32 [games, seats]
    done: Array  # bool [games, seats]: this step put the seat out or ended its game; once a game
    over: Array  # bool [games]: this step ended the game
    ranks: Array  # [games, seats]: in the game that this step played; 0 where not yet settled
    masked_choices: Array  # [games, actors]: how many of this step's choices were replaced by the default


class Ended(NamedTuple):
    """The games that the last step ended, as they were before any restart."""

    games: Array  # their places in the batch, in order
    observation: Array  # [ended games, seats, features]
    action_mask: Array  # [ended games, seats, choices]
    turns: Array


@dataclass(frozen=True)
class WithOrders:
    """Actions, and complete orders for some seats. Not an array, as indexing would lose the orders."""

    actions: Array
    orders: Mapping[tuple[int, int], Json]

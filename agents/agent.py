"""What every agent is, and the two that need no knowledge of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from ..engine.inputs import Json
from ..engine.records import Array
from ..envs.batch import Batch
from ..envs.seen import WithOrders

Orders = dict[tuple[int, int], Json]  # complete orders, by game and seat


class Fault(NamedTuple):
    """An agent failed to give usable orders, and its seat took the default ones."""

    game: int  # the place in the batch
    number: int  # the game's number
    seat: int
    turn: int  # the month or round
    cause: str


class Agent(ABC):
    """Plays any number of seats of a batch at once, each from that seat's knowledge alone."""

    games_at_once: int | None = None  # the most that it should be given, if each costs a process

    def __init__(self, name: str, seed: int = 0) -> None:
        self.name, self.seed = name, seed
        self.faults: list[Fault] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:  # noqa: B027
        """End whatever it has started. It may still be used for new games."""

    def recall(self, batch: Batch, game: int, seat: int, messages: Iterable[Json]) -> None:  # noqa: B027
        """Before it joins a game under way, send a program the messages that the seat has had so far."""

    def act(self, batch: Batch) -> Any:
        """What every acting seat does, for `batch.step`: an array of actions, or a program's `WithOrders`."""
        actions = batch.default_actions()
        orders: Orders = {}
        self.decide(batch, batch.device.nonzero(batch.seen.acting), actions, orders)
        return WithOrders(actions, orders) if orders else actions

    @abstractmethod
    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        """Fill in `actions`, or add to `orders`, for these rows. A row is `game * batch.actors + actor`."""


def games_at_once(agents: Iterable[Agent], wanted: int) -> int:
    """How large a batch these agents should share."""
    return min([wanted, *(agent.games_at_once for agent in agents if agent.games_at_once)])


class Idle(Agent):
    """Takes the default of every choice."""

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        batch.by_row(actions)[rows] = 0


class Random(Agent):
    """Chooses evenly among what the mask allows."""

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        batch.sample_into(actions, rows, self.seed)

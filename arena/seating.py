"""Who sits where in each game of a batch."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np

from ..agents.agent import Agent, Fault, Orders
from ..engine.games import Scenario
from ..engine.inputs import InputError, Json
from ..engine.records import Array
from ..envs.batch import Batch, make_batch
from ..envs.seen import Seen

VACANT = -1  # a seat whose actions the caller supplies
OUT = -2


class Seating:
    def __init__(self, batch: Batch, agents: Sequence[Agent], places: Array) -> None:
        """`places[game, seat]` is an index into `agents`, or VACANT. Both may change between steps."""
        self.batch, self.agents, self.places = batch, list(agents), places
        self._games = np.arange(batch.games)[:, None]

    def rows_of(self, agent: int) -> Array:
        """The rows in which an agent is to act now."""
        return np.flatnonzero(self.to_act() == agent)

    def to_act(self) -> Array:
        """[rows]: the place of each row's seat, or OUT."""
        seen, get = self.batch.seen, self.batch.device.get
        places = self.places if self.batch.simultaneous else self.places[self._games, get(seen.seat)]
        return np.where(get(seen.acting), places, OUT).ravel()

    def step(self, actions: Array | None = None) -> Seen:
        """Let every agent decide, and play. `actions` holds those of the vacant seats."""
        return self.batch.step(*self.decide(actions))

    def decide(self, actions: Array | None = None) -> tuple[Array, Orders]:
        actions = self.batch.default_actions() if actions is None else actions
        orders: Orders = {}
        to_act = self.to_act()
        for index, agent in enumerate(self.agents):
            if len(rows := np.flatnonzero(to_act == index)):
                agent.decide(self.batch, self.batch.device.put(rows), actions, orders)
        return actions, orders

    def play_out(self) -> Array:
        """Play every game of a batch without autoreset to its end. Returns the ranks."""
        while self.batch.seen.acting.any():
            playing = self.batch.device.nonzero(self.batch.seen.acting.any(1))
            self.batch.step(*self.decide(), games=playing if len(playing) < self.batch.games else None)
        return self.batch.device.get(self.batch.seen.ranks)


def places_for(scenario: Scenario, agents: Sequence[Agent]) -> Array:
    """Each seat's agent, given one for each seat or one for all."""
    seats = len(scenario.seat_names)
    if len(agents) not in (1, seats):
        raise InputError(
            f"{scenario.name} has {seats} seats: name {seats} agents, or one for all (got {len(agents)})"
        )
    return np.arange(seats) % len(agents)


@contextmanager
def at_table(agents: Sequence[Agent]) -> Generator[list[Fault]]:
    """Closes the agents afterwards, and then fills the list with the faults that they made meanwhile."""
    faults: list[Fault] = []
    earlier = {agent: len(agent.faults) for agent in agents}
    with ExitStack() as stack:
        for agent in earlier:
            stack.enter_context(agent)
        yield faults
    faults += (fault for agent, count in earlier.items() for fault in agent.faults[count:])
    faults.sort(key=lambda fault: (fault.number, fault.game, fault.turn, fault.seat))


def complete_orders(agent: Agent, batch: Batch, game: int, seat: int) -> Json:
    """Any agent's orders for a seat that is to act, in the adjudication format. The batch is not changed.

    Where a turn is many choices, they are played on a copy, with the dice that the game itself will roll. So
    the orders do in this game what the agent would have done. A program's may ask for `more`.
    """
    places = np.full((batch.games, batch.seats), VACANT)
    places[game, seat] = 0
    if not len(Seating(batch, [agent], places).rows_of(0)):
        raise InputError(f"seat {seat} of game {game} is not to act")
    actions, orders = Seating(batch, [agent], places).decide()
    if orders:
        return orders[game, seat]
    trial = make_batch(batch.scenario, 1, autoreset=False)
    trial.restore(batch.clone(game))
    history = trial.watch(0)
    trial.step(actions[[game]])
    while not history.turns:
        Seating(trial, [agent], places[[game]]).step()
    given = history.turns[-1]["orders"]
    return given[batch.scenario.seat_names[seat]] if batch.simultaneous else given

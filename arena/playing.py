"""Plays given games to their end. Matches and tournaments both play through this."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..agents.agent import Agent, Fault, games_at_once
from ..engine.games import Scenario
from ..engine.records import Array
from ..envs.batch import make_batch
from .seating import Seating, at_table

_SEATS_AT_ONCE, _SEATS_AT_ONCE_ON_GPU = 2048, 32_768


class Outcomes(NamedTuple):
    ranks: Array  # [games, seats]
    turns: Array  # [games]
    faults: list[Fault]  # each one's `game` is an index into these arrays


def batch_size(agents: Sequence[Agent], seats: int, device: str = "cpu") -> int:
    return games_at_once(agents, (_SEATS_AT_ONCE if device == "cpu" else _SEATS_AT_ONCE_ON_GPU) // seats)


def play_games(
    scenario: Scenario,
    agents: Sequence[Agent],
    places: Array,
    maps: Array,
    seed: int,
    on_progress: Callable[[int], None] = lambda played: None,
    device: str = "cpu",
) -> Outcomes:
    """`places[game, seat]` is an index into `agents`; `maps[game]` is the game's number under the seed."""
    games, seats = places.shape
    outcomes = Outcomes(np.zeros((games, seats), np.int8), np.zeros(games, np.int16), [])
    with at_table(agents):
        for wave in np.array_split(np.arange(games), -(-games // batch_size(agents, seats, device))):
            earlier = {agent: len(agent.faults) for agent in agents}
            batch = make_batch(scenario, len(wave), seed, device=device, autoreset=False, in_place=True)
            batch.reset(numbers=maps[wave])
            first_turns = batch.turns()
            outcomes.ranks[wave] = Seating(batch, agents, places[wave]).play_out()
            outcomes.turns[wave] = batch.device.get(batch.turns() - first_turns)
            made = (fault for agent, count in earlier.items() for fault in agent.faults[count:])
            outcomes.faults.extend(fault._replace(game=int(wave[fault.game])) for fault in made)
            on_progress(int(wave[-1]) + 1)
    return outcomes

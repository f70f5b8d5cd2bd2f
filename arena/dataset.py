"""Agents' games as arrays of observations, masks, actions and rewards, for learning offline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..agents.agent import Agent, games_at_once
from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError, Json, blame
from ..engine.records import Array
from ..envs.batch import Batch, make_batch
from ..envs.layout import Block, Layout
from .dataset_file import COLUMNS, MAX_DATASET_BYTES, Header, read_dataset, write_dataset
from .seating import Seating, at_table, places_for

_GAMES_AT_ONCE = 64
MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row is one decision. Rows go by game, seat and time, so unless `done` the seat's next follows."""

    header: Header
    observation: Array
    action_mask: Array
    action: Array  # [rows, heads]; all 0 where `has_action` is false
    has_action: Array  # false where a program gave complete orders, which are in `orders`
    reward: Array  # all that the seat got from this decision up to its next
    done: Array
    game: Array
    seat: Array
    turn: Array
    agent: Array  # an index into `header.agents`
    rank: Array  # the seat's final one
    orders: dict[int, Json]  # by row

    def __len__(self) -> int:
        return len(self.done)

    @property
    def layout(self) -> Layout:
        """That of the Starseat which recorded it."""
        blocks = self.header.layout.items()
        return Layout(**{name: Block(tuple(block.shape), tuple(block.features)) for name, block in blocks})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with blame(path):
            header, columns, orders = read_dataset(Path(path))
        return cls(header, orders=orders, **columns)

    def save(self, path: str | Path) -> None:
        write_dataset(Path(path), self.header, {name: getattr(self, name) for name in COLUMNS}, self.orders)


def record_dataset(
    scenario: str | Path | Json | Scenario,
    agents: Sequence[Agent],
    games: int = 100,
    seed: int = 0,
    on_progress: Callable[[int], None] = lambda played: None,
    **rewards: Any,
) -> Dataset:
    """Play games with an agent for each seat, or one for all. Agents move on a seat with each game.

    `rewards` are `reward`, `shaping` and `shaping_discount`, as for a batch.
    """
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"a dataset has 1 to {MAX_GAMES:,} games (got {games})")
    scenario = load_scenario(scenario)
    places, at_once = places_for(scenario, agents), games_at_once(agents, _GAMES_AT_ONCE)
    waves: list[dict[str, Array]] = []
    with at_table(agents) as faults:
        for numbers in np.array_split(np.arange(games), -(-games // at_once)):
            batch = make_batch(scenario, len(numbers), seed, autoreset=False, **rewards)
            batch.reset(numbers=numbers)
            seated = places[(np.arange(batch.seats) - numbers[:, None]) % batch.seats]
            waves.append(_record_wave(Seating(batch, agents, seated)))
            played = int(numbers[-1]) + 1
            _check_size(sum(column.nbytes for wave in waves for column in wave.values()), played, games)
            on_progress(played)
    columns = {name: _joined([wave.pop(name) for wave in waves]) for name in list(waves[0])}
    orders = {row: given for row, given in enumerate(columns.pop("orders").tolist()) if given is not None}
    header = _header(make_batch(scenario, 1), agents, games, len(faults), rewards)
    return Dataset(header, orders=orders, **columns)


def _record_wave(seating: Seating) -> dict[str, Array]:
    batch, steps, rewards, size = seating.batch, [], [], 0
    latest, count = np.full((batch.games, batch.seats), -1), 0  # each seat's last row so far
    while (seen := batch.seen).acting.any():
        games, seats = seen.acting.nonzero()[0], seen.seat[seen.acting]
        actions, orders = seating.decide()
        given = np.array(
            [orders.get(key) for key in zip(games.tolist(), seats.tolist(), strict=True)], object
        )
        steps.append(
            {
                "observation": seen.observation[seen.acting],
                "action_mask": seen.action_mask[seen.acting],
                "action": batch.legal_choices(actions, orders)[0][seen.acting],
                "has_action": np.array([one is None for one in given]),
                "game": batch.numbers[games],
                "seat": seats,
                "turn": batch.turns()[games],
                "agent": seating.places[games, seats],
                "orders": given,
            }
        )
        size += steps[-1]["observation"].nbytes
        _check_size(size, batch.games, batch.games)
        latest[games, seats], count = count + np.arange(len(games)), count + len(games)
        rewards.append((latest[latest >= 0], batch.step(actions, orders).reward[latest >= 0]))
    wave = {name: np.concatenate([step.pop(name) for step in steps]) for name in list(steps[0])}
    wave["reward"] = np.bincount(*map(np.concatenate, zip(*rewards, strict=True)), minlength=count)
    wave["done"] = np.isin(np.arange(count), latest)
    wave["rank"] = batch.seen.ranks[wave["game"] - batch.numbers[0], wave["seat"]]
    order = np.lexsort((wave["seat"], wave["game"]))
    return {
        name: column[order].astype(COLUMNS.get(name, object), copy=False) for name, column in wave.items()
    }


def _check_size(size: int, played: int, games: int) -> None:
    """Judged by the games so far, so that the refusal is quick."""
    if size * games / played > MAX_DATASET_BYTES:
        raise InputError(
            f"{games:,} games would pass the limit of {MAX_DATASET_BYTES:,} bytes for a dataset; "
            f"record several of under {max(MAX_DATASET_BYTES * played // size, 1):,}, with different seeds"
        )


def _joined(parts: list[Array]) -> Array:
    """Lets go of each part once it is copied, so that the whole is never in memory twice."""
    whole, start = np.empty((sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype), 0
    while parts:
        part = parts.pop(0)
        whole[start : start + len(part)], start = part, start + len(part)
    return whole


def _header(batch: Batch, agents: Sequence[Agent], games: int, faults: int, rewards: Json) -> Header:
    blocks, reward = batch.layout.blocks.items(), rewards.get("reward", "rank")
    return Header.model_validate(
        {
            "game": batch.scenario.game,
            "scenario": batch.scenario.name,
            "encoding_version": batch.encoding_version,
            "games": games,
            "agents": [agent.name for agent in agents],
            "faults": faults,
            "reward": "function" if callable(reward) else reward,
            "shaping": rewards.get("shaping", 0.0),
            "heads": batch.heads.tolist(),
            "layout": {
                name: {"shape": [*map(int, block.shape)], "features": block.features}
                for name, block in blocks
            },
        }
    )

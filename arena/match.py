"""One agent against a table of another."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..agents.agent import Agent, games_at_once
from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError
from ..engine.records import Array
from ..envs.batch import make_batch
from ..envs.rewards import win_shares
from .seating import Seating, at_table

MAX_GAMES = 10_000_000
_SEATS_AT_ONCE = 2048
_Z_95 = 1.959964


@dataclass(frozen=True)
class MatchResult:
    games: int
    win_share: float  # the challenger's; a shared first place is split
    interval: tuple[float, float]  # 95%
    seat_shares: list[float]  # each seat's wins, whoever sat there
    ties: float  # the share of games with a shared first place
    mean_turns: float
    faults: int


def play_match(
    scenario: str | Path | Scenario,
    challenger: Agent,
    field: Agent,
    games: int = 1000,
    seed: int = 0,
    on_progress: Callable[[int], None] = lambda played: None,
) -> MatchResult:
    """Play each map with the challenger in each seat in turn, and `field` in all the others."""
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"a match has 1 to {MAX_GAMES:,} games (got {games})")
    scenario = load_scenario(scenario)
    seats = len(scenario.seat_names)
    maps, challenger_seats = np.divmod(np.arange(games), seats)
    shares, turns = np.zeros((games, seats), np.float32), 0
    at_once = games_at_once([challenger, field], _SEATS_AT_ONCE // seats)
    with at_table([challenger, field]) as faults:
        for wave in np.array_split(np.arange(games), -(-games // at_once)):
            batch = make_batch(scenario, len(wave), seed, autoreset=False)
            batch.reset(numbers=maps[wave])
            first_turns = batch.turns()
            places = (np.arange(seats) != challenger_seats[wave, None]).astype(np.int64)
            shares[wave] = win_shares(Seating(batch, [challenger, field], places).play_out())
            turns += int((batch.turns() - first_turns).sum())
            on_progress(int(wave[-1]) + 1)
    won = shares[np.arange(games), challenger_seats].astype(np.float64)
    return MatchResult(
        games=games,
        win_share=float(won.mean()),
        interval=share_interval(won, maps),
        seat_shares=shares.mean(axis=0, dtype=np.float64).tolist(),
        ties=float((shares.max(axis=1) < 1).mean()),
        mean_turns=turns / games,
        faults=len(faults),
    )


def share_interval(shares: Array, maps: Array) -> tuple[float, float]:
    """Wilson's 95% interval. Games on one map count for less as far as their results go together."""
    mean, games = float(shares.mean()), float(len(shares))
    variance = float((np.bincount(maps, shares - mean) ** 2).sum()) / games**2
    count = min(mean * (1 - mean) / variance, games) if variance > 0 else games
    pull = _Z_95**2 / count
    centre, spread = mean + pull / 2, (pull * mean * (1 - mean) + pull**2 / 4) ** 0.5
    return max(min((centre - spread) / (1 + pull), mean), 0.0), min(
        max((centre + spread) / (1 + pull), mean), 1.0
    )

"""One agent against a table of another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..agents.agent import Agent
from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError
from ..envs.rewards import win_shares
from .playing import play_games
from .shares import Verdict, anytime_interval, share_interval, verdict_of

MAX_GAMES = 10_000_000
MARGIN = 0.02
_FIRST_LOOK, _FIRST_LOOK_ON_GPU = 16, 4096  # maps: a GPU plays that many as quickly as a few


@dataclass(frozen=True)
class MatchResult:
    games: int
    win_share: float  # the challenger's; a shared first place is split
    interval: tuple[float, float]  # 95%
    seat_shares: list[float]  # each seat's wins, whoever sat there
    ties: float  # the share of games with a shared first place
    mean_turns: float
    faults: int
    verdict: Verdict | None = None  # on the challenger, by the sequential test


def play_match(
    scenario: str | Path | Scenario,
    challenger: Agent,
    field: Agent,
    games: int = 1000,
    seed: int = 0,
    on_progress: Callable[[int], None] = lambda played: None,
    *,
    sequential: bool = False,
    margin: float = MARGIN,
    device: str = "cpu",
) -> MatchResult:
    """Play each map with the challenger in each seat in turn, and `field` in all the others.

    A `sequential` match plays at most `games`. It stops once the challenger's share is clearly above an
    equal one, below it, or within `margin` of it, and its interval allows for having stopped there.
    """
    scenario = load_scenario(scenario)
    seats = len(scenario.seat_names)
    if not (least := seats if sequential else 1) <= games <= MAX_GAMES:
        raise InputError(f"this match takes {least} to {MAX_GAMES:,} games (got {games})")
    if not 0 <= margin < 0.5:
        raise InputError(f"the margin is a share of the wins, from 0 to below 0.5 (got {margin})")
    maps, challenger_seats = np.divmod(np.arange(games), seats)
    shares, won = np.zeros((games, seats), np.float32), np.zeros(games)
    played, turns, faults, interval, verdict = 0, 0, 0, None, None
    for end in _looks(games // seats, seats, device) if sequential else [games]:
        part = slice(played, end)
        places = (np.arange(seats) != challenger_seats[part, None]).astype(np.int8)
        outcomes = play_games(
            scenario,
            [challenger, field],
            places,
            maps[part],
            seed,
            lambda n, past=played: on_progress(past + n),
            device,
        )
        shares[part] = win_shares(outcomes.ranks)
        won[part] = shares[part][places == 0]
        played, turns, faults = end, turns + int(outcomes.turns.sum()), faults + len(outcomes.faults)
        if sequential:
            interval = anytime_interval(won[:played].reshape(-1, seats).mean(axis=1))
            if (verdict := verdict_of(interval, 1 / seats, margin)) != "undecided":
                break
    return MatchResult(
        games=played,
        win_share=float(won[:played].mean()),
        interval=interval or share_interval(won, maps),
        seat_shares=shares[:played].mean(axis=0, dtype=np.float64).tolist(),
        ties=float((shares[:played].max(axis=1) < 1).mean()),
        mean_turns=turns / played,
        faults=faults,
        verdict=verdict,
    )


def _looks(maps: int, seats: int, device: str) -> Iterator[int]:
    """After how many games to test: whole maps, and a quarter more each time, so that batches grow."""
    played, least = 0, _FIRST_LOOK if device == "cpu" else _FIRST_LOOK_ON_GPU
    while played < maps:
        played = min(played + max(played // 4, least), maps)
        yield played * seats

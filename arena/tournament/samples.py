"""Chooses games worth watching, and records them by playing them again."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
from PIL import Image

from ...engine.records import Array
from .field import Field
from .results import Results, ScenarioGames
from .standings import Sample, Standings

FOLDER = "replays"
_SPARE_TRIES = 4


def add_samples(
    folder: Path, field: Field, results: Results, standings: Standings, count: int
) -> dict[str, Image.Image]:
    """Writes up to `count` viewers and lists them in the standings. Returns a picture for each file."""
    ratings = {agent.name: agent.rating for agent in standings.agents}
    points = np.array([ratings[name] for name in results.agents])
    by_turns = zip_longest(*(_candidates(games, points, count) for games in results.scenarios))
    pictures, differing = dict[str, Image.Image](), 0
    for title, games, game in filter(None, chain.from_iterable(by_turns)):
        if len(pictures) == count or differing == _SPARE_TRIES:
            break
        names, number = [results.agents[agent] for agent in games.places[game]], int(games.maps[game])
        replay, ranks = field.record(games.name, names, number), games.ranks[game].tolist()
        if replay.history.ranks != dict(zip(games.seat_names, ranks, strict=True)):
            differing += 1
            continue
        file = f"{FOLDER}/sample-{len(pictures) + 1}.html"
        replay.save(folder / file)
        pictures[file] = replay.picture()
        standings.replays.append(
            Sample(title, file, games.name, number, names, ranks, int(games.turns[game]))
        )
    if differing:
        standings.warnings.append(
            "Some games ended otherwise when played again for a replay, and are not among the samples. "
            "A program with a clock or dice of its own does that."
        )
    return pictures


def _candidates(games: ScenarioGames, points: Array, count: int) -> Iterator[tuple[str, ScenarioGames, int]]:
    """The best first, and none twice."""
    rated, won = points[games.places], games.ranks == 1
    winner, best_loser = (np.where(seats, rated, points.min()).max(axis=1) for seats in (won, ~won))
    decided, atypical = won.sum(axis=1) == 1, np.abs(games.turns - games.turns.mean())
    kinds = (
        ("The leader beats its nearest rival", decided & (winner == points.max()), (atypical, -best_loser)),
        ("A game with faults", games.faults.any(axis=1), (-games.faults.sum(axis=1),)),
        ("The greatest upset", decided & (winner < best_loser), (atypical, winner - best_loser)),
        ("The longest game", games.turns > 0, (-rated.min(axis=1), -games.turns)),
        ("The quickest win", decided, (-rated.min(axis=1), games.turns)),
    )
    chosen = dict[int, str]()
    for title, fits, keys in kinds:
        for game in np.flatnonzero(fits)[np.lexsort([key[fits] for key in keys])[:1]].tolist():
            chosen.setdefault(game, title)
    for game in np.linspace(0, len(rated) - 1, count + _SPARE_TRIES).astype(int).tolist():
        chosen.setdefault(game, "Another game")
    return ((title, games, game) for game, title in chosen.items())

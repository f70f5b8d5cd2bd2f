"""How the cost of a step grows with the games, the board and the seats."""

from statistics import median

from starseat.envs import Batch

from .play import batch_of, moments_of, stepping
from .scenarios import GROWING, USUAL
from .table import Row, Table, Trial
from .timing import in_turns

_GAMES = 128


def with_games(trial: Trial, games: int) -> Row:
    # More than a thousand different games would only lengthen the wait for them.
    moments = moments_of(trial.scenario, min(games, 1024)) * max(games // 1024, 1)
    return {"µs a game": _microseconds(trial, batch_of(trial.scenario, moments))}


def with_size(trial: Trial) -> Row:
    batch = batch_of(trial.scenario, moments_of(trial.scenario, _GAMES))
    features, cost = batch.actors * batch.layout.size, _microseconds(trial, batch)
    return {"Features a step": features, "µs a game": cost, "ns a feature": 1000 * cost / features}


def _microseconds(trial: Trial, batch: Batch) -> float:
    return 1e6 / median(in_turns(trial, {"step": stepping(batch)})["step"])


TABLES = [
    Table(
        "Growth with the games",
        "A step of the batch on one core, under scripted play.",
        with_games,
        USUAL,
        [{"games": games} for games in (1, 32, 4096)],
    ),
    Table(
        "Growth with the board and the seats",
        f"The same, in a batch of {_GAMES}. There are two seats unless the name says otherwise. An empire "
        "starts with 4 fleets and has room for 24, or for 64.",
        with_size,
        list(GROWING),
    ),
]

"""Difficulty levels: how one is written, and the numbers that make it in each game."""

from typing import NamedTuple

from ..engine.games import game_module
from ..engine.inputs import InputError, unknown

EASY, NORMAL, HARD = LEVELS = ("easy", "normal", "hard")
THINKING_SECONDS, MAX_THINKING_SECONDS = 0.02, 60


class Level(NamedTuple):
    name: str = NORMAL
    seconds: float = THINKING_SECONDS  # for a whole turn; only HARD thinks

    def __str__(self) -> str:
        return self.name if self.seconds == THINKING_SECONDS else f"{self.name}:{self.seconds:g}"


class Tuning(NamedTuple):
    temperature: float  # below 1, likely choices get likelier
    hard_temperature: float  # the trials' noise already varies HARD's choices, so it may be lower
    lapses: float  # the share of its choices that EASY leaves at the default
    candidates: int  # the most that are tried in one guessed world
    pace: float  # a decision's trials for each second of a turn, times the features of a step
    follow_up: int  # how many more of the seat's decisions a trial plays before the critic judges it
    usual_gain: float  # the spread of true gains between choices; a noisier estimate is discounted
    price: float  # the gain in expected reward that adds 1 to a choice's logit


def tuning_of(game: str) -> Tuning:
    return game_module("agents", game, "tuning").TUNING


def read_level(text: str) -> Level:
    """`easy`, `normal`, `hard` or `hard:SECONDS`, in any letter case."""
    name, timed, time = (part.strip() for part in text.lower().partition(":"))
    if name not in LEVELS:
        raise InputError(unknown("level", name, LEVELS))
    if not timed:
        return Level(name)
    if name != HARD:
        raise InputError(f"only the level {HARD} takes a thinking time")
    try:
        seconds = float(f"{float(time):g}")  # as its name will show it
    except ValueError:
        seconds = 0.0
    if not 0 < seconds <= MAX_THINKING_SECONDS:
        raise InputError(
            f"the thinking time is a number of seconds above 0 and at most {MAX_THINKING_SECONDS} "
            f"(got {time[:40]!r})"
        )
    return Level(name, seconds)

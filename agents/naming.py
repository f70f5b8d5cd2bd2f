"""From an AGENT, as a user writes it, to an Agent."""

from pathlib import Path

from ..engine.games import GAMES
from ..engine.inputs import InputError, unknown
from .agent import Agent, Idle, Random
from .script import Script, styles_of

_PLAIN = {"idle": Idle, "random": Random}


def script_names(game: str) -> list[str]:
    """A game's scripted styles, `scripted` (the strongest) first."""
    return list(styles_of(game))


def make_agent(name: str | Path, seed: int = 0) -> Agent:
    """`idle`, `random`, a script's name, or a run's folder or checkpoint.

    An agent's luck comes from the batch's seed, the game and the seat; `seed` varies it further.
    """
    word = name.strip().lower() if isinstance(name, str) else ""
    scripts = [script for game in GAMES for script in script_names(game)]
    if word in _PLAIN:
        return _PLAIN[word](word, seed)
    if word in scripts:
        return Script(word, seed)
    if str(name) and Path(name).exists():
        from .learned import Learned  # torch takes seconds to import

        return Learned.load(Path(name), seed)
    raise InputError(
        unknown("agent", str(name), dict.fromkeys([*_PLAIN, *scripts])) + " (nor is it a file or folder)"
    )

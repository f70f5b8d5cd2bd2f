"""From an AGENT, as a user writes it, to an Agent."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from ..engine.games import GAMES
from ..engine.inputs import InputError, blame, unknown
from .agent import Agent, Idle, Random
from .level import EASY, HARD, Level, read_level
from .program import MOVE_SECONDS, START_SECONDS, Program, PythonBot
from .script import Script, styles_of
from .shipped import LEARNED, Shipped, at_level, weights_folder

_PLAIN = {"idle": Idle, "random": Random}


def script_names(game: str) -> list[str]:
    """A game's scripted styles, `scripted` (the strongest) first."""
    return list(styles_of(game))


def checkpoint_path(name: str, game: str) -> Path:
    """`learned` is the shipped policy; any other name is a path."""
    return weights_folder(game) if name.strip().lower() == LEARNED else Path(name)


def shipped_level(name: str | Path) -> Level | None:
    """The level that `learned` or `learned:LEVEL` asks for. None for any other name."""
    word, has_level, level = name.partition(":") if isinstance(name, str) else ("", "", "")
    if word.strip().lower() != LEARNED:
        return None
    with blame(str(name).strip()[:200]):
        return read_level(level) if has_level else Level()


def built_in_name(name: str | Path) -> str | None:
    """The usual spelling of an agent that comes with the package. No file of that name stands in for it."""
    if level := shipped_level(name):
        return Shipped(level).name
    word = name.strip().lower() if isinstance(name, str) else ""
    return word if word in _built_in_words() else None


def _built_in_words() -> list[str]:
    scripts = dict.fromkeys(script for game in GAMES for script in script_names(game))
    return [*_PLAIN, LEARNED, f"{LEARNED}:{EASY}", f"{LEARNED}:{HARD}", *scripts]


def names_code(name: str | Path) -> bool:
    """Whether `make_agent` would run code for this name. One found in a file needs the user's consent."""
    return isinstance(name, str) and name.strip().lower().startswith(("py:", "cmd:"))


def make_agent(
    name: str | Path,
    seed: int = 0,
    *,
    level: str | None = None,
    start_seconds: float = START_SECONDS,
    move_seconds: float = MOVE_SECONDS,
) -> Agent:
    """`idle`, `random`, a script, `learned[:LEVEL]`, a run or checkpoint, `py:module:Class` or `cmd:COMMAND`.

    An agent's luck comes from the batch's seed, the game and the seat; `seed` varies it further. A `level`,
    such as `hard:2`, is for a run's folder or a checkpoint, and the time limits are for `py:` and `cmd:`.
    """
    word = built_in_name(name)
    if level is not None and (word or names_code(name)):
        raise InputError(f"level: is for a run's folder or a checkpoint, not for {str(name)[:200]!r}")
    if names_code(name):
        with blame(str(name).strip()[:200]):
            return _program(str(name).strip(), seed, start_seconds=start_seconds, move_seconds=move_seconds)
    if shipped := shipped_level(name):
        return Shipped(shipped, seed)
    if word:
        return _PLAIN.get(word, Script)(word, seed)
    if not (str(name) and os.path.exists(name)):  # noqa: PTH110 (Path.exists raises for a very long name)
        raise InputError(unknown("agent", str(name), _built_in_words()) + " (nor is it a file or folder)")
    if level is not None:
        asked = read_level(level)
        return at_level(f"{Path(name)}:{asked}", Path(name), asked, seed)
    from .learned import Learned  # torch takes seconds to import

    return Learned.load(Path(name), seed)


def _program(name: str, seed: int, **limits: float) -> Program:
    kind, _, rest = name.partition(":")
    if "\0" in rest:
        raise InputError("holds a null character")
    if kind.lower() == "py":
        return PythonBot(name, *_module_and_class(rest), seed, **limits)
    try:
        command = shlex.split(rest)
    except ValueError as error:
        raise InputError(f"cannot be split into words: {str(error).lower()}") from None
    if not command:
        raise InputError("names no command; write it as cmd:COMMAND")
    if not shutil.which(command[0]):
        raise InputError(f"{command[0][:200]!r} is not an executable file, nor a command on the PATH")
    return Program(name, command, seed, **limits)


def _module_and_class(text: str) -> tuple[str, str]:
    module, _, class_name = (part.strip() for part in text.rpartition(":"))
    if module == "__main__":
        module = getattr(sys.modules[module], "__file__", "")
        if not module.endswith(".py"):
            raise InputError("a bot runs in a process of its own, so its class must be in a file")
    if module.endswith(".py") and class_name.isidentifier():
        if not os.path.isfile(module):  # noqa: PTH113
            raise InputError(f"there is no file {module[:200]!r}")
        return str(Path(module).absolute()), class_name
    if not all(word.isidentifier() for word in (*module.split("."), class_name)):
        raise InputError("write it as py:module:Class or py:FILE.py:Class")
    return module, class_name

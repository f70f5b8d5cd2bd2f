"""Makes a program of a Python bot: `host.py MODULE CLASS SEARCH_PATH...`

A line that holds a number begins a game, and is not answered. A string as an answer says what went wrong.
Only the standard library is imported, so a small bot starts at once.
"""

import importlib
import json
import os
import random
import sys
import traceback
from typing import Any

IMPORTING = "STARSEAT_IMPORTING_BOT"  # in the environment, while the bot's module runs


def find_class(module: str, name: str) -> Any:
    if module.endswith(".py"):
        folder, file = os.path.split(module)
        sys.path.insert(0, folder)
        module = file.removesuffix(".py")
    try:
        found = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        return f"there is no module {module!r} in the working folder or on Python's path"
    if not isinstance(found, type):
        return f"the module {module!r} has no class {name!r}"
    return found if callable(getattr(found, "orders", None)) else f"{name} has no method orders(message)"


def serve(module: str, name: str) -> None:
    # The bot's own `print` and `input` must not touch the conversation.
    messages, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.environ[IMPORTING] = module
    bot_class, bot = find_class(module, name), None
    del os.environ[IMPORTING]
    if isinstance(bot_class, str):
        print(json.dumps(bot_class), file=answers)
        return
    for message in map(json.loads, messages):
        if message is None:  # asks only whether the class was found
            print("{}", file=answers)
        elif isinstance(message, int):
            _seed_global_generators(message)
            bot = None
        else:
            try:
                bot = bot_class() if bot is None else bot
                answer = json.dumps(bot.orders(message), default=_plain)
            except Exception as error:
                traceback.print_exc()
                answer = json.dumps(f"raised {error!r}")
            print(answer, file=answers)


def _seed_global_generators(seed: int) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def _plain(value: Any) -> Any:
    """NumPy's and torch's numbers and arrays."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"orders cannot hold a {type(value).__name__}")
    return value.tolist()


if __name__ == "__main__":
    sys.path[:] = sys.argv[3:]
    serve(*sys.argv[1:3])

"""Finds games and scenarios by name. A game is a folder of that name in each layer."""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from ..configs import shipped
from .inputs import InputError, Json, blame, read_file, unknown

GAMES = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/adjudication.py")))
_VARIED = re.compile(r"(?:(?P<game>\w+)/)?varied(?P<numbers>(?:-[\w-]*)?)")


class Scenario(Protocol):
    """What is common to every game's scenarios."""

    @property
    def game(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def seat_names(self) -> tuple[str, ...]: ...


def game_module(layer: str, game: str, module: str) -> ModuleType:
    """One game's module in a layer, such as `starseat.envs.isis.batch`."""
    return import_module(f"starseat.{layer}.{game}.{module}")


def adjudicate(case: Json) -> Json:
    """Play one turn of any game: a position and orders in, the next position and reports out."""
    if not isinstance(case, dict) or not isinstance(case.get("position"), dict):
        raise InputError('a case must be an object that holds a "position" object')
    with blame("position"):
        game = _game_of(case["position"])
    return game_module("engine", game, "adjudication").adjudicate(case)


def load_scenario(source: str | Path | Json | Scenario, game: str | None = None) -> Scenario:
    """Load a shipped or a varied name, a TOML file, or a position (a JSON file or a dict).

    With `game`, a name needs no prefix, and another game's scenario is refused.
    """
    if isinstance(source, dict):
        scenario = _from_position(source, "position")
    elif isinstance(source, str | Path):
        scenario = _from_name(str(source), game)
    else:
        scenario = source
    if game not in (None, scenario.game):
        raise InputError(f"{scenario.name} is a scenario of {scenario.game}, not of {game}")
    return scenario


def draw_varied(name: str, game: str | None = None) -> Json | None:
    """The content of the scenario `GAME/varied-SEATS-NUMBER`. None for a name of any other kind."""
    match = _VARIED.fullmatch(name.lower())
    if not match or (game := match["game"] or game) not in GAMES or Path(name).is_file():
        return None
    variety = game_module("engine", game, "variety")
    with blame(name[:100]):
        if not (numbers := re.fullmatch(r"-([0-9]{1,20})-([0-9]{1,20})", match["numbers"])):
            raise InputError(
                f"write {game}/varied-SEATS-NUMBER, as in varied-3-17; NUMBER has 1 to 20 digits"
            )
        seats, number = map(int, numbers.groups())
        if seats not in variety.SEATS:
            raise InputError(f"{game} seats {variety.SEATS[0]} to {variety.SEATS[-1]}, not {seats}")
    return variety.draw_scenario(np.random.default_rng((seats, number)), seats)


def _from_name(name: str, game: str | None) -> Scenario:
    if varied := draw_varied(name, game):
        full_name = f"{varied['game']}/{Path(name.lower()).name}"
        return game_module("engine", varied["game"], "scenario").from_toml(varied, full_name)
    names = shipped("scenarios")
    known = next((key for key in (name.lower(), f"{game}/{name.lower()}") if key in names), None)
    path = names[known] if known else Path(name)
    if not path.suffix and not path.is_file():
        raise InputError(unknown("scenario", name, names))
    content = read_file(path)
    if path.suffix.lower() == ".json":
        return _from_position(content, name)
    with blame(name):
        return game_module("engine", _game_of(content), "scenario").from_toml(content, known or name)


def _from_position(content: Json, name: str) -> Scenario:
    # A case or a result wraps its position.
    position = content["position"] if isinstance(content.get("position"), dict) else content
    with blame(name):
        return game_module("engine", _game_of(position), "scenario").from_position(position, name)


def _game_of(content: dict[str, Any]) -> str:
    written = next((value for key, value in content.items() if str(key).lower() == "game"), None)
    if written is None:
        raise InputError(f"game: is missing; it must be one of {', '.join(GAMES)}")
    game = str(written).strip().lower().replace("'", "")
    if game not in GAMES:
        raise InputError(f"game: {unknown('game', str(written), GAMES)}")
    return game

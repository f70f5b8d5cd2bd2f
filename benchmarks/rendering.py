"""Text, pictures and replays."""

from starseat.arena import Replay
from starseat.engine.games import game_module

from .play import recorded
from .scenarios import LARGEST, UNTUNED, USUAL, by_game
from .table import Row, Table, Trial
from .timing import milliseconds

_TURNS = 10


def measure(trial: Trial) -> Row:
    replay = recorded(trial.scenario, _TURNS)
    position, file, page = replay.history.position, trial.folder / "game.replay", trial.folder / "game.html"
    text, picture = (game_module("display", replay.game, module).draw for module in ("text", "picture"))
    actions = {
        "Text": lambda: text(position),
        "Picture": lambda: picture(position),
        "Saving": lambda: replay.save(file),
        "Loading": lambda: Replay.load(file),
        "Viewer": lambda: replay.save(page),
    }
    row: Row = {name: milliseconds(trial, action) for name, action in actions.items()}
    return row | {"Viewer, kB": page.stat().st_size / 1000}


TABLES = [
    Table(
        "Rendering",
        f"Milliseconds to draw a position as `render` does; and to save a replay of {_TURNS} turns, to load "
        "it, and to write its viewer.",
        measure,
        by_game(USUAL, UNTUNED, LARGEST),
    )
]

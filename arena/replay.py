"""A recorded game: saved, reopened, drawn and checked."""

import io
import json
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from PIL import Image

from ..agents.agent import Agent
from ..display import viewer
from ..display.frame import frames_of
from ..display.poster import poster
from ..engine.games import Scenario, adjudicate, load_scenario
from ..engine.inputs import (
    InputError,
    Json,
    Names,
    blame,
    entry_place,
)
from ..engine.outputs import write_atomically
from ..envs.batch import make_batch
from ..envs.history import History
from .replay_file import FORMAT, FORMAT_VERSION, RULES_VERSION, Fault, pack, read_replay
from .seating import Seating, at_table, places_for


@dataclass
class Replay:
    game: str
    scenario: str
    agents: list[str]  # by seat
    history: History
    faults: list[Fault] = field(default_factory=list[Fault])
    version: int = FORMAT_VERSION
    rules_version: int = RULES_VERSION

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a replay, or a viewer that `save` wrote. Nothing in the file is run, and no turn is played."""
        with blame(path):
            content = read_replay(Path(path))
            history = History(content.pop("position"), content.pop("turns"), content.pop("ranks"))
            return cls(history=history, **content)

    @property
    def seat_names(self) -> list[str]:
        return frames_of(self.game).seat_names(self.history.position)

    def save(self, path: str | Path) -> None:
        """`.html` is the viewer, `.png` the last turn, `.json` plain JSON; any other name is compressed."""
        path = Path(path)
        match path.suffix.lower():
            case ".png":
                return self.save_picture(path)
            case ".html" | ".htm":
                with _blaming_the_record():
                    data = viewer.render(self._content(), pack(self._content())).encode()
            case suffix:
                data = pack(self._content(), compress=suffix != ".json")
        write_atomically(path, data)

    def picture(self, turn: int | None = None, seat: str | None = None) -> Image.Image:
        """A turn (from 1; 0 is the opening; by default the last), in full or as the named seat knew it."""
        turns, frames = self.history.turns, frames_of(self.game)
        turn = len(turns) if turn is None else turn
        if not 0 <= turn <= len(turns):
            raise InputError(f"the replay has turns 0 to {len(turns)} (got {turn})")
        with _blaming_the_record():
            stage = frames.stage(self.history.position)
            seat = None if seat is None else Names("seat", stage.seats).spelling(seat)
            played = turns[turn - 1] if turn else None
            return poster(stage, frames.frame(played, self.history.position_after(turn - 1), seat))

    def save_picture(self, path: str | Path, turn: int | None = None, seat: str | None = None) -> None:
        self.picture(turn, seat).save(png := io.BytesIO(), "PNG")
        write_atomically(Path(path), png.getvalue())

    def verify(self) -> None:
        """Play every turn again. Raises InputError at the first that the rules do not give."""
        if self.rules_version != RULES_VERSION:
            raise InputError(
                f"was played by rules version {self.rules_version}, and these are {RULES_VERSION}"
            )
        history = self.history
        for index, turn in enumerate(history.turns):
            with blame(f"turn {index + 1}"):
                result = adjudicate({key: turn[key] for key in ("position", "orders", "dice") if key in turn})
                ranks = history.ranks if index + 1 == len(history.turns) else None
                recorded = turn | {"position": history.position_after(index), "ranks": ranks}
                for key in ("position", "reports", "ranks"):
                    with blame(key):
                        _compare(recorded.get(key), result.get(key))

    def _content(self) -> Json:
        content = {"format": FORMAT} | vars(self) | vars(self.history)
        del content["history"]
        return content


def record_game(
    scenario: str | Path | Json | Scenario, agents: Sequence[Agent], seed: int, number: int = 0
) -> Replay:
    """Play game `number` of a seed, as a batch would, with an agent for each seat or one for all."""
    scenario = load_scenario(scenario)
    places = places_for(scenario, agents)
    batch = make_batch(scenario, 1, seed, autoreset=False)
    batch.reset(numbers=np.array([number]))
    history = batch.watch(0)
    with at_table(agents) as faults:
        Seating(batch, agents, places[None]).play_out()
    stored = [Fault(seat=fault.seat, turn=fault.turn, cause=fault.cause) for fault in faults]
    return Replay(scenario.game, scenario.name, [agents[place].name for place in places], history, stored)


def _compare(recorded: Any, played: Any) -> None:
    """Names the first place where they differ."""
    if recorded == played:
        return
    if isinstance(recorded, dict) and isinstance(played, dict):
        parts = ((repr(key)[:100], recorded.get(key), played.get(key)) for key in recorded | played)
    elif isinstance(recorded, list) and isinstance(played, list) and len(recorded) == len(played):
        parts = ((entry_place(index), *pair) for index, pair in enumerate(zip(recorded, played, strict=True)))
    else:
        parts = ()
    for place, *pair in parts:
        with blame(place):
            _compare(*pair)
    raise InputError(
        f"the replay has {json.dumps(recorded)[:80]}, but the rules give {json.dumps(played)[:80]}"
    )


@contextmanager
def _blaming_the_record() -> Generator[None]:
    """Loading checks each position's form. Whether turns agree with each other only shows when drawing."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"the replay's turns cannot be drawn ({error!r}); verify it to find the place"
        ) from error

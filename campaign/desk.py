"""All that a campaign asks of a game. `campaign/GAME/desk.py` is a module that fits `Desk`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, cast

from PIL import Image

from ..agents.agent import Agent
from ..display.entry import Entry
from ..engine.games import game_module
from ..engine.inputs import Json
from ..envs.batch import Batch
from .document import Block
from .scribe import Act, Scribe

PUBLIC = ""  # the reader who holds no seat; the game master, who sees all, is None


@dataclass
class Step:
    """The game as it stood at the opening, after a turn, or after an edit."""

    turn: int  # the next to resolve
    position: Json
    lore: Json = field(default_factory=dict)  # what else the game carries on: reports, menus
    ranks: dict[str, int] | None = None
    kind: Literal["opening", "turn", "edit"] = "opening"
    standing: dict[str, list[Act]] = field(default_factory=dict)
    # Of a turn.
    record: Json = field(default_factory=dict)  # as a replay holds it
    acts: dict[str, list[Act]] = field(default_factory=dict)  # those in force, by seat
    authors: dict[str, str] = field(default_factory=dict)  # of each seat's orders
    faults: dict[str, str] = field(default_factory=dict)
    rolls: list[list[int]] | None = None  # if the game master entered them
    first_turn: int = 0  # of those that one command resolved
    # Of an edit.
    reason: str = ""
    changes: list[str] = field(default_factory=list)

    def before_turn(self) -> "Step":
        """Enough of the step on which its turn began to put that turn's orders into words."""
        return Step(self.turn - 1, self.record["position"], self.lore)


class Dice(NamedTuple):
    seed: int
    rolls: list[list[int]] | None = None


class Books(NamedTuple):
    """A game master's own record of a game under way."""

    tables: Sequence[Path] = ()
    date: int | None = None  # the month or round
    to_play: str | None = None


Past = Callable[[], Iterator[Step]]  # the step on which each turn began, the present one first


class Desk(Protocol):
    CALENDAR: str  # the key of a position's month or round, and the word for it

    def opening(self, scenario: Any, batch: Batch) -> Step:
        """From one of the game's scenarios, and a batch of one game that has just been reset."""
        ...

    def seats_due(self, position: Json) -> list[str]:
        """Those that give orders for the next turn."""
        ...

    def seen_by(self, step: Step, reader: str | None) -> Json:
        """The position, as far as the reader knows it."""
        ...

    def scribe(self, seen: Json, seat: str) -> Scribe: ...

    def ask_bot(self, agent: Agent, past: Past, seat: str, luck: int, dice: Dice | None) -> list[Act]:
        """From that seat's knowledge alone. Without dice, the orders must suit whatever is rolled."""
        ...

    def play(self, step: Step, acts: dict[str, list[Act]], dice: Dice) -> Step:
        """The next step, with its turn, position, lore, ranks and record."""
        ...

    def news(self, entries: list[Entry]) -> list[Block]: ...

    def hitches(self, step: Step, scribe: Any) -> list[str]:
        """Why each of the seat's orders that was cut or skipped was so."""
        ...

    def sightings(self, step: Step, reader: str) -> list[Block]:
        """What a seat learnt in that turn alone. `tables` has it too."""
        ...

    def tables(self, step: Step, reader: str | None) -> list[Block]: ...

    def still(self, step: Step, reader: str | None) -> Image.Image:
        """The position, without the turn that led to it."""
        ...

    def from_books(self, position: Json, books: Books) -> Json:
        """The position, which gives the map, brought up to date in place. It is not yet checked."""
        ...

    def amended(self, step: Step, piece: str, values: dict[str, str]) -> Json:
        """The position with new values for one piece, not yet checked."""
        ...

    def fixtures(self, position: Json) -> Json:
        """What no edit may change, by name."""
        ...


def desk_of(game: str) -> Desk:
    return cast(Desk, game_module("campaign", game, "desk"))

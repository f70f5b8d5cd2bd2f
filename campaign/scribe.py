"""Turns one seat's words into acts and back. It is given only what that seat knows."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import ClassVar

from lark import ParseTree

from ..engine.inputs import Json
from .grammar import Grammar

Act = Json  # one order: `do` is its kind, and `always` marks a standing order


class Scribe(ABC):
    grammar: ClassVar[Grammar]

    def __init__(self, seen: Json, seat: str) -> None:
        self.seen, self.seat = seen, seat

    @abstractmethod
    def understand(self, order: ParseTree) -> list[Act]:
        """Raises InputError if this reading of a line means nothing."""

    @abstractmethod
    def admit(self, act: Act, earlier: Sequence[Act]) -> None:
        """Take note of an act that later lines may depend on. Raises InputError if it cannot follow these."""

    @abstractmethod
    def phrase(self, act: Act) -> str:
        """Words that `understand` reads as the same act."""

    @abstractmethod
    def topic(self, act: Act) -> Hashable | None:
        """The same for acts of which only one can hold; None for those that add up."""

    @abstractmethod
    def can_stand(self, act: Act) -> bool:
        """Whether the act can be a standing order now."""

    @abstractmethod
    def forecast(self, acts: Sequence[Act]) -> list[str]:
        """What the engine would cut or skip if nobody interfered. Raises InputError past a limit."""

    @abstractmethod
    def prompts(self) -> list[str]:
        """Lines for the comments of an order template."""

    def words(self, act: Act) -> str:
        if act["do"] == "cancel":
            return f"cancel standing order {act['number']}" if act["number"] else "cancel all standing orders"
        return "always " * act.get("always", False) + self.phrase(act)


def acts_in_force(
    scribe: Scribe, standing: Sequence[Act], given: Sequence[Act]
) -> tuple[list[Act], list[Act]]:
    """This turn's acts, and the standing orders for later. A turn's own order overrules a standing one."""
    cancelled = {act["number"] for act in given if act["do"] == "cancel"}
    given = [act for act in given if act["do"] != "cancel"]
    new, once = [act for act in given if act.get("always")], [act for act in given if not act.get("always")]
    kept = [act for number, act in enumerate(standing, 1) if not cancelled & {number, None}]
    kept = [act for act in _not_overruled(scribe, kept, new) if act not in new]
    return _not_overruled(scribe, [*given, *kept], once), [*kept, *new]


def _not_overruled(scribe: Scribe, acts: Sequence[Act], others: Sequence[Act]) -> list[Act]:
    topics = {scribe.topic(act) for act in others} - {None}
    return [act for act in acts if not (act.get("always") and scribe.topic(act) in topics)]


def explained(phrase: str, done: int, reason: str) -> str:
    return f"{phrase}: {f'cut to {done}' if done else 'skipped'}, as {reason}."

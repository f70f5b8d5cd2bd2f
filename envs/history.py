"""The record of one game, in the adjudication format."""

from dataclasses import dataclass, field

from ..engine.inputs import Json


@dataclass
class History:
    """Each turn holds the `position` before it, its `orders`, and what the game adds: reports, dice."""

    position: Json  # after the last turn played
    turns: list[Json] = field(default_factory=list[Json])
    ranks: dict[str, int] | None = None

    def add(self, turn: Json, position: Json, ranks: dict[str, int] | None) -> None:
        self.turns.append({"position": self.position} | turn)
        self.position, self.ranks = position, ranks

    def position_after(self, turn: int) -> Json:
        return self.turns[turn + 1]["position"] if turn + 1 < len(self.turns) else self.position

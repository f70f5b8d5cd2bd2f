"""From records back to the adjudication format."""

from ..inputs import Json
from .constants import NOBODY
from .knowledge import as_seen_by
from .position import Position
from .state import Games, Stage


class Reader:
    """Reads one game of a batch. The position that the game began from gives the map and the names."""

    def __init__(self, opening: Position, games: Games, index: int) -> None:
        self._opening, self._games, self._index = opening, games, index
        self._state, self._factions = games.state[index], games.factions[index]
        self._names = opening.faction_names.names

    def position(self) -> Json:
        position, state = self._opening.model_dump(exclude_unset=True, exclude={"under_way"}), self._state
        position["round"], position["turn"] = int(state["round"]), self._names[state["seat"]]
        for entry, (turns_left, out) in zip(
            position["factions"], self._factions[["turns_left", "out"]].tolist(), strict=True
        ):
            entry |= {"turns_left": turns_left or None, "out": out or None}
        provinces = self._games.provinces[self._index][["owner", "divisions"]].tolist()
        for entry, (owner, divisions) in zip(position["provinces"].values(), provinces, strict=True):
            entry |= {"owner": None if owner == NOBODY else self._names[owner], "divisions": divisions}
        stage, points = Stage(state["stage"]), int(state["points"])
        if not state["over"] and (stage != Stage.DEPLOY or points != self._factions["income"][state["seat"]]):
            position["under_way"] = {"stage": stage.name.lower(), "points": points}
        return position

    def ranks(self) -> dict[str, int] | None:
        if not self._state["over"]:
            return None
        return dict(zip(self._names, self._factions["rank"].tolist(), strict=True))

    def message(self, seat: int) -> Json:
        """What a program in the seat is told."""
        points = int(self._state["points"]) if seat == self._state["seat"] else 0
        return {
            "seat": self._names[seat],
            "position": as_seen_by(self.position(), self._names[seat]),
            "points": points,
        }

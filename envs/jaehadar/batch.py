"""A batch of Jae'Hadar games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.inputs import Json, validate
from ...engine.jaehadar.constants import MAX_FACTIONS, MAX_MORE_ANSWERS, NOWHERE
from ...engine.jaehadar.generator import draw_chart
from ...engine.jaehadar.loading import allocate, load_position
from ...engine.jaehadar.log import as_case, read_log
from ...engine.jaehadar.odds import odds_table
from ...engine.jaehadar.orders import Dispatch, Orders, dispatch
from ...engine.jaehadar.position import Position
from ...engine.jaehadar.reading import Reader
from ...engine.jaehadar.scenario import JaeHadarScenario
from ...engine.jaehadar.state import Games, Order
from ...engine.jaehadar.turn import play_orders, set_up
from ...engine.records import Array, copy_rows, zeros
from ..batch import Batch
from ..history import History
from .actions import choice_count
from .features import observation_layout
from .guessing import guess_divisions
from .observing import observe
from .ordering import play_choice

_TOO_MANY_ANSWERS = {"order": "more", "divisions": 0, "skipped": f"a turn has at most {MAX_MORE_ANSWERS:,}"}


class JaeHadarBatch(Batch):
    simultaneous = False
    encoding_version = 1

    def __init__(self, scenario: JaeHadarScenario, *arguments: Any, **options: Any) -> None:
        self._position, self._maps = scenario.opening, scenario.random_maps
        provinces = len(self._position.provinces)
        self.heads = np.array([choice_count(len(self._position.border_ends), provinces)])
        self.layout = self.state_layout = observation_layout(self._position)
        super().__init__(scenario, *arguments, **options)
        self._opening = load_position(self._position)
        # One choice makes at most a deployment, and an attack or a move from each province.
        self.arrays = allocate(self._position, self.games, self.games if self._maps else 1, provinces + 1)
        if not self._maps:
            self.arrays = self.arrays._replace(**{table: getattr(self._opening, table) for table in _MAP})
        self.aims = np.zeros((self.games, provinces), np.int16)
        self._map_keys = np.zeros(self.games, np.uint64)
        self._openings: dict[int, Position] = {}  # of random maps, once they are asked for
        self._logs: dict[int, list[Json]] = {}  # of the turns under way in watched games
        self._more_answers = np.zeros(self.games, np.int64)

    def turns(self) -> Array:
        return self.arrays.state["round"].astype(np.int64)

    def check_orders(self, seat: int, orders: Json) -> Dispatch:
        return dispatch(validate(Orders, orders), self._position.province_names)

    def position(self, game: int) -> Json:
        return self._reader(range(self.games)[game]).position()

    def message(self, game: int, seat: int) -> Json:
        self._checked_pairs(game, seat)
        return self._reader(game).message(seat)

    def watch(self, game: int) -> History:
        if game not in self._histories:
            self._logs[game] = []
        return super().watch(game)

    def _reader(self, game: int) -> Reader:
        return Reader(self._opening_of(game), self.arrays, game)

    def _opening_of(self, game: int) -> Position:
        if self._maps and game not in self._openings:
            self._openings[game] = self._maps.opening(
                draw_chart(self._maps.recipe, int(self._map_keys[game]))
            )
        return self._openings.get(game, self._position)

    def _start(self, games: Array, map_keys: Array, dice_keys: Array) -> None:
        for array, opening in zip(_lasting(self.arrays), _lasting(self._opening), strict=True):
            copy_rows(array, games, opening)
        self.arrays.state["dice_key"][games] = dice_keys[games]
        self.aims[games], self._more_answers[games], self._map_keys[games] = NOWHERE, 0, map_keys[games]
        if self._maps:
            for game in games.tolist():
                self._openings.pop(game, None)
                self._maps.lay_out(draw_chart(self._maps.recipe, int(map_keys[game])), self.arrays, game)
            set_up(games, self.arrays, threads=self.threads)

    def _advance(self, games: Array, actions: Array, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        seats = self.arrays.state["seat"].copy()
        watched = [game for game in self._histories if game in games]
        ordered = {game: given for (game, _), given in orders.items() if game in games}
        overruled = [game for game, given in ordered.items() if not self._play_orders(game, given)]
        choosing = np.setdiff1d(games, list(ordered)) if ordered else games
        play_choice(choosing, self.arrays, self.aims, actions, threads=self.threads)
        ended = (self.arrays.state["seat"] != seats) | self.arrays.state["over"]
        self._more_answers[ended] = 0
        for game in watched:
            self._logs[game] += read_log(self._opening_of(game), self.arrays, game)
            self._logs[game] += [dict(_TOO_MANY_ANSWERS)] if game in overruled else []
            if ended[game]:
                log, self._logs[game], reader = self._logs[game], [], self._reader(game)
                self._histories[game].add(as_case(log) | {"log": log}, reader.position(), reader.ranks())

    def _play_orders(self, game: int, given: Dispatch) -> bool:
        """They replace any planned attacks. False if `more` was asked for once too often."""
        if given.room > self.arrays.orders.shape[1]:
            orders = zeros(Order, self.games, given.room)
            orders[:, : self.arrays.orders.shape[1]] = self.arrays.orders
            self.arrays = self.arrays._replace(orders=orders)
        self._more_answers[game] += given.more
        allowed = bool(self._more_answers[game] <= MAX_MORE_ANSWERS)
        self.aims[game] = NOWHERE
        play_orders(np.array([game]), self.arrays, given.listed, given.more and allowed)
        return allowed

    def _observe(self, rows: Array, games: Array, seats: Array, observation: Array, mask: Array) -> None:
        self._describe(rows, (games, seats), False, observation, mask)

    def _reveal(self, rows: Array, games: Array, seats: Array, state: Array) -> None:
        self._describe(rows, (games, seats), True, state, np.empty((len(state), self.heads[0]), np.int8))

    def _describe(self, rows: Array, pairs: tuple[Array, Array], all_seeing: bool, *outputs: Array) -> None:
        provinces, borders = self.aims.shape[1], self.arrays.borders.shape[1]
        room = tuple(np.empty((len(rows), size), np.int32) for size in (provinces, MAX_FACTIONS, borders + 2))
        known = (self.arrays, self.aims, odds_table(), pairs, all_seeing, room)
        observe(rows, *known, self.layout.bounds, *outputs, threads=self.threads)

    def _acting_seats(self) -> Array:
        return self.arrays.state["seat"][:, None]

    def _standings(self) -> Array:
        return self.arrays.factions["income"] * (self.arrays.factions["out"] == 0)

    def _game_arrays(self) -> tuple[Array, ...]:
        maps = [getattr(self.arrays, table) for table in _MAP if self._maps]
        return *_lasting(self.arrays), self.aims, self._more_answers, self._map_keys, *maps

    def _restored(self, games: Array) -> None:
        for game in set(self._openings).intersection(games.tolist()):
            del self._openings[game]

    def _redraw_dice(self, games: Array, keys: Array) -> None:
        state = self.arrays.state
        state["dice_key"][games], state["rolls"][games], state["order_count"][games] = keys, 0, 0

    def _guess_secrets(self, games: Array, seat: int, random: np.random.Generator) -> None:
        state = self.arrays.state[games[0]]
        if state["seat"] != seat:  # the plans of a turn under way are its own faction's secret
            self.aims[games], self._more_answers[games] = NOWHERE, 0
        if state["fog"]:
            guess_divisions(self.arrays, games, seat, random)

    def _ranks(self) -> Array:
        return self.arrays.factions["rank"]


_MAP = ("sites", "links", "borders", "regions")


def _lasting(games: Games) -> tuple[Array, ...]:
    """The arrays that carry a game from one step to the next, its map aside."""
    return games.state, games.factions, games.provinces, games.holdings


BATCH = JaeHadarBatch

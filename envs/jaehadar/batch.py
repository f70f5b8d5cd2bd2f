"""A batch of Jae'Hadar games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.device import CPU
from ...engine.inputs import Json, validate
from ...engine.jaehadar.constants import MAX_MORE_ANSWERS, NOWHERE
from ...engine.jaehadar.generator import draw_chart
from ...engine.jaehadar.loading import allocate, load_position
from ...engine.jaehadar.log import as_case, read_log
from ...engine.jaehadar.odds import odds_on
from ...engine.jaehadar.orders import Dispatch, Orders, dispatch
from ...engine.jaehadar.position import Position
from ...engine.jaehadar.reading import Reader
from ...engine.jaehadar.scenario import JaeHadarScenario
from ...engine.jaehadar.state import Order
from ...engine.jaehadar.turn import play_orders, set_up
from ...engine.records import Array, zeros
from ..batch import Batch
from ..history import History
from ..stepping import PLAY, Step
from .actions import choice_count
from .features import observation_layout
from .guessing import guess_divisions
from .observing import Canvas, observe
from .stepping import Opening, take_step
from .view import room_for_notes

_TOO_MANY_ANSWERS = {"order": "more", "divisions": 0, "skipped": f"a turn has at most {MAX_MORE_ANSWERS:,}"}


class JaeHadarBatch(Batch):
    simultaneous = False
    encoding_version = 1

    def __init__(self, scenario: JaeHadarScenario, *arguments: Any, **options: Any) -> None:
        self._position, self._random_maps = scenario.opening, scenario.random_maps
        provinces, borders = len(self._position.provinces), len(self._position.border_ends)
        self.heads = np.array([choice_count(borders, provinces)])
        self.layout = self.state_layout = observation_layout(self._position)
        self.has_random_maps = self._random_maps is not None
        super().__init__(scenario, *arguments, **options)
        first, device = load_position(self._position), self.device
        self._opening = device.put_all(
            Opening(*(getattr(first, part).repeat(self._maps, 0) for part in Opening._fields))
        )
        # One choice makes at most a deployment, and an attack or a move from each province.
        self.arrays = device.blank(allocate(self._position, self.games, self._maps, provinces + 1))
        if not self.has_random_maps:
            self.arrays = self.arrays._replace(**{table: device.put(getattr(first, table)) for table in _MAP})
        self.aims = device.zeros((self.games, provinces), np.int16)
        self._canvas = Canvas(self.layout.bounds, odds_on(device), room_for_notes(provinces, borders))
        self._map_keys = device.zeros((self._maps,), np.int64)  # unsigned, but torch cannot index those
        self._openings: dict[int, Position] = {}  # of random maps, once they are asked for
        self._logs: dict[int, list[Json]] = {}  # of the turns under way in watched games

    def _turns(self) -> Array:
        return self.arrays.state["round"]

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
        self._needs_cpu("reading or watching a game")
        return Reader(self._opening_of(game), self.arrays, game)

    def _opening_of(self, game: int) -> Position:
        maps, row = self._random_maps, game % self._maps
        if maps and row not in self._openings:
            self._openings[row] = maps.opening(draw_chart(maps.recipe, int(self._map_keys[row]) % 2**64))
        return self._openings.get(row, self._position)

    def _launch(self, games: Array, step: Step) -> None:
        self.device.run(
            take_step, games, self._ledger, step, self.arrays, self.aims, self._opening, self._canvas
        )

    def _draw_maps(self, rows: Array, keys: Array) -> None:
        """Charts are drawn in Python, so on the CPU whatever the device."""
        assert self._random_maps
        drawn, device = allocate(self._position, len(rows), len(rows), 0), self.device
        for part, opening in self._opening._asdict().items():
            CPU.byte_rows(getattr(drawn, part))[:] = device.get(device.byte_rows(opening)[:1])
        for row, key in enumerate(keys.tolist()):
            self._random_maps.lay_out(draw_chart(self._random_maps.recipe, key), drawn, row)
        set_up(np.arange(len(rows)), drawn, threads=self.threads)
        for part, table in (
            self._opening._asdict() | {name: getattr(self.arrays, name) for name in _MAP}
        ).items():
            device.byte_rows(table)[rows] = device.put(CPU.byte_rows(getattr(drawn, part)))
        self._map_keys[rows] = device.put(keys.view(np.int64))
        self._restored(rows)

    def _advance(self, games: Array, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        seats = self.device.copy(self.arrays.state["seat"])
        watched = [game for game in self._histories if game in games]
        ordered = {game: given for (game, _), given in orders.items() if game in games}
        overruled = [game for game, given in ordered.items() if not self._play_orders(game, given)]
        choosing = np.setdiff1d(games, list(ordered)) if ordered else games
        self._run(PLAY, choosing)
        ended = (self.arrays.state["seat"] != seats) | self.arrays.state["over"]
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
        self.arrays.state["more_answers"][game] += given.more
        allowed = bool(self.arrays.state["more_answers"][game] <= MAX_MORE_ANSWERS)
        self.aims[game] = NOWHERE
        play_orders(np.array([game]), self.arrays, given.listed, given.more and allowed)
        return allowed

    def _observe(self, rows: Array, games: Array, seats: Array, observation: Array, mask: Array) -> None:
        self.device.run(
            observe, rows, self.arrays, self.aims, (games, seats), False, self._canvas, observation, mask
        )

    def _reveal(self, rows: Array, games: Array, seats: Array, state: Array) -> None:
        mask = self.device.empty((len(state), self._mask_size), np.int8)
        self.device.run(
            observe, rows, self.arrays, self.aims, (games, seats), True, self._canvas, state, mask
        )

    def _standings(self) -> Array:
        return self.arrays.factions["income"] * (self.arrays.factions["out"] == 0)

    def _game_arrays(self) -> tuple[Array, ...]:
        maps = (
            (self._map_keys, *(getattr(self.arrays, table) for table in _MAP)) if self.has_random_maps else ()
        )
        return *(getattr(self.arrays, part) for part in Opening._fields), self.aims, *maps

    def _restored(self, games: Array) -> None:
        for game in set(self._openings).intersection(games.tolist()):
            del self._openings[game]

    def _redraw_dice(self, games: Array, keys: Array) -> None:
        state = self.arrays.state
        state["dice_key"][games], state["rolls"][games], state["order_count"][games] = keys, 0, 0

    def _guess_secrets(self, games: Array, seat: int, random: np.random.Generator) -> None:
        state = self.arrays.state[games[0]]
        if state["seat"] != seat:  # the plans of a turn under way are its own faction's secret
            self.aims[games], self.arrays.state["more_answers"][games] = NOWHERE, 0
        if state["fog"]:
            guess_divisions(self.arrays, games, seat, random)

    def _ranks(self) -> Array:
        return self.arrays.factions["rank"]


_MAP = ("sites", "links", "borders", "regions")


BATCH = JaeHadarBatch

"""A batch of Isis games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.inputs import Json, validate
from ...engine.isis.generator import generate_maps, streams_for
from ...engine.isis.knowledge import blank_knowledge
from ...engine.isis.loading import FIRST_GAME, allocate, load_position, order_lists
from ...engine.isis.orders import Dispatch, Orders, room_for
from ...engine.isis.reading import Reader
from ...engine.isis.routes import chart_routes
from ...engine.isis.scenario import IsisScenario
from ...engine.kernel import Scratch
from ...engine.records import Array, zeros
from ..batch import Batch
from ..stepping import ORDER, PLAY, Step
from .actions import heads_of, menus_of, most_listed_orders
from .features import PLANES, observation_layout, state_layout
from .guessing import guess_secrets
from .masks import default_mask
from .observing import Canvas, Stack, observe
from .revealing import reveal
from .stepping import Opening, take_step


class IsisBatch(Batch):
    simultaneous = True
    encoding_version = 1

    def __init__(self, scenario: IsisScenario, *arguments: Any, **options: Any) -> None:
        self.heads, self.menus = heads_of(scenario), menus_of(scenario)
        self.layout, self.state_layout = observation_layout(scenario.opening), state_layout(scenario.opening)
        self.has_random_maps = scenario.recipe is not None
        super().__init__(scenario, *arguments, **options)
        self._position, self._menu_orders, device = (
            scenario.opening,
            most_listed_orders(scenario),
            self.device,
        )
        self.placed_menus, self._recipe = device.put_all((self.menus, scenario.recipe))
        blank = allocate(self._position, self.games, self._maps, self._menu_orders)
        self.arrays, self.knowledge = device.blank((blank, blank_knowledge(blank)))
        first = load_position(self._position)
        opening = Opening(
            first.state, first.empires, first.systems, first.fleets[:, : len(self._position.fleets)]
        )
        self._opening = device.put_all(Opening(*(array.repeat(self._maps, 0) for array in opening)))
        if not self.has_random_maps:
            routes = blank_knowledge(first).routes
            chart_routes(FIRST_GAME, first, routes)
            self.arrays = self.arrays._replace(sectors=device.put(first.sectors))
            self.knowledge = self.knowledge._replace(routes=device.put(routes))
        self._terrain = device.put(self.arrays.sectors["terrain"] / PLANES["terrain"], np.float32)
        self._unspent = Scratch((np.zeros((len(self._position.systems), 4), np.int64),))
        stacks = Scratch((zeros(Stack, blank.sectors.shape[1]),))
        scales, self._state_scales = device.put_all((self.layout.scales, self.state_layout.scales))
        masking = self._ledger.head_starts, device.put(default_mask(self.head_starts))
        self._canvas = Canvas(self.layout.bounds, scales, self._terrain, *masking, stacks)

    def _turns(self) -> Array:
        return self.arrays.state["month"]

    def check_orders(self, seat: int, orders: Json) -> Dispatch:
        return Dispatch(self._position, seat, validate(Orders, orders))

    def position(self, game: int) -> Json:
        return self._reader(game).position()

    def message(self, game: int, seat: int) -> Json:
        self._checked_pairs(game, seat)
        return self._reader(game).message(seat)

    def _reader(self, game: int) -> Reader:
        self._needs_cpu("reading or watching a game")
        return Reader(self._position, self.arrays, range(self.games)[game])

    def _launch(self, games: Array, step: Step) -> None:
        tools = self._opening, self.placed_menus, self._unspent, self._canvas
        self.device.run(take_step, games, self._ledger, step, self.arrays, self.knowledge, *tools)

    def _draw_maps(self, rows: Array, keys: Array) -> None:
        by_row = np.zeros(self._maps, np.uint64)
        by_row[self.device.get(rows)] = keys
        openings, routes = self.arrays._replace(**self._opening._asdict()), self.knowledge.routes
        self.device.run(
            generate_maps, rows, openings, routes, self._recipe, self.device.put(streams_for(by_row))
        )
        self.device.run(chart_routes, rows, openings, routes)
        self._terrain[rows] = self.arrays.sectors["terrain"][rows] / PLANES["terrain"]

    def _advance(self, games: Array, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        if orders:
            self._make_room(orders)
        self._run(ORDER, games)
        for (game, _), dispatch in orders.items():
            if game in games:
                dispatch.write(self.arrays, game)
        watched = {game: self._reader(game).all_orders() for game in self._histories if game in games}
        self._run(PLAY, games)
        for game, given in watched.items():
            reader = self._reader(game)
            self._histories[game].add(
                {"orders": given, "reports": reader.reports()}, reader.position(), reader.ranks()
            )

    def _make_room(self, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        longest = np.max([room_for([dispatch]) for dispatch in orders.values()], axis=0)
        needed, room = (
            self._menu_orders + self.seats * longest,
            [listed.shape[1] - 1 for listed in self.arrays.orders],
        )
        if (needed > room).any():
            self.arrays = self.arrays._replace(
                orders=order_lists(self.games, np.maximum(needed, room).tolist())
            )

    def _observe(self, rows: Array, games: Array, seats: Array, observation: Array, mask: Array) -> None:
        pairs = games, seats
        self.device.run(observe, rows, self.arrays, self.knowledge, pairs, self._canvas, observation, mask)

    def _reveal(self, rows: Array, games: Array, seats: Array, state: Array) -> None:
        shapes = self.state_layout.bounds, self._state_scales, self._terrain
        self.device.run(reveal, rows, self.arrays, self.knowledge, (games, seats), *shapes, state)

    def _standings(self) -> Array:
        """The final scores, if no system were to change hands."""
        state, empires = self.arrays.state, self.arrays.empires
        months_left = (state["month_limit"] - self.turns() + 1)[:, None]
        return (empires["score"] + empires["systems_held"] * months_left) * (empires["out"] == 0)

    def _game_arrays(self) -> tuple[Array, ...]:
        games, known = self.arrays, self.knowledge
        pieces = games.state, games.empires, games.systems, games.fleets, games.findings, games.battles
        return *pieces, known.memory, known.standings, known.systems, known.contacts, known.looked

    def _map_arrays(self) -> tuple[Array, ...]:
        return (self.arrays.sectors, self.knowledge.routes, self._terrain) if self.has_random_maps else ()

    def _guess_secrets(self, games: Array, seat: int, random: np.random.Generator) -> None:
        guess_secrets(self.arrays, self.knowledge, games, seat, random)

    def _ranks(self) -> Array:
        return self.arrays.empires["rank"]


BATCH = IsisBatch

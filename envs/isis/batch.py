"""A batch of Isis games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.inputs import Json, validate
from ...engine.isis.generator import generate_maps, streams_for
from ...engine.isis.knowledge import Knowledge, blank_knowledge
from ...engine.isis.loading import FIRST_GAME, allocate, load_position, order_lists
from ...engine.isis.month import play_month
from ...engine.isis.orders import Dispatch, Orders, room_for
from ...engine.isis.reading import Reader
from ...engine.isis.routes import chart_routes
from ...engine.isis.scans import scan_openings
from ...engine.isis.scenario import IsisScenario
from ...engine.isis.state import Games
from ...engine.isis.tracking import learn
from ...engine.kernel import Scratch
from ...engine.records import Array, copy_rows
from ..batch import Batch
from .actions import heads_of, menus_of, most_listed_orders
from .features import observation_layout, state_layout
from .guessing import guess_secrets
from .observing import observe
from .ordering import give_orders
from .revealing import reveal


class IsisBatch(Batch):
    simultaneous = True
    encoding_version = 1

    def __init__(self, scenario: IsisScenario, *arguments: Any, **options: Any) -> None:
        self.heads, self.menus = heads_of(scenario), menus_of(scenario)
        self.layout, self.state_layout = observation_layout(scenario.opening), state_layout(scenario.opening)
        super().__init__(scenario, *arguments, **options)
        self._position, self._recipe, self._menu_orders = (
            scenario.opening,
            scenario.recipe,
            most_listed_orders(scenario),
        )
        boards = self.games if self._recipe else 1
        self.arrays = allocate(self._position, self.games, boards, self._menu_orders)
        self.knowledge = blank_knowledge(self.arrays)
        self._unspent = Scratch((np.zeros((len(self._position.systems), 4), np.int64),))
        self._draft = Scratch(
            (np.zeros(self.layout.size, np.float32), np.zeros(self.head_starts[-1], np.int8))
        )
        self._defaults = np.zeros(self.head_starts[-1], np.int8)
        self._defaults[self.head_starts[:-1]] = 1
        opening = load_position(self._position)
        knowledge = blank_knowledge(opening)
        if not self._recipe:
            self._prepare(FIRST_GAME, opening, knowledge)
            self.arrays.sectors[:], self.knowledge.routes[:] = opening.sectors, knowledge.routes
        # Lists are copied only as far as they are in use.
        findings, contacts = opening.empires["finding_count"].max(), knowledge.memory["contact_count"].max()
        opening = opening._replace(
            fleets=opening.fleets[:, : len(self._position.fleets)], findings=opening.findings[..., :findings]
        )
        self._opening = [
            array.copy()
            for array in _lasting(opening, knowledge._replace(contacts=knowledge.contacts[..., :contacts]))
        ]
        self._terrain = np.zeros(self.arrays.sectors.shape, np.float32)
        self._terrain[:] = self.arrays.sectors["terrain"]

    def turns(self) -> Array:
        return self.arrays.state["month"].astype(np.int64)

    def check_orders(self, seat: int, orders: Json) -> Dispatch:
        return Dispatch(self._position, seat, validate(Orders, orders))

    def position(self, game: int) -> Json:
        return self._reader(game).position()

    def message(self, game: int, seat: int) -> Json:
        self._checked_pairs(game, seat)
        return self._reader(game).message(seat)

    def _reader(self, game: int) -> Reader:
        return Reader(self._position, self.arrays, range(self.games)[game])

    def _start(self, games: Array, map_keys: Array, dice_keys: Array) -> None:
        for array, opening in zip(_lasting(self.arrays, self.knowledge), self._opening, strict=True):
            copy_rows(array, games, opening)
        if self._recipe:
            streams = streams_for(map_keys)
            generate_maps(
                games, self.arrays, self.knowledge.routes, self._recipe, streams, threads=self.threads
            )
            self._prepare(games, self.arrays, self.knowledge)
            self._terrain[games] = self.arrays.sectors["terrain"][games]

    def _prepare(self, games: Array, arrays: Games, knowledge: Knowledge) -> None:
        chart_routes(games, arrays, knowledge.routes, threads=self.threads)
        scan_openings(games, arrays)
        learn(games, arrays, knowledge)

    def _advance(self, games: Array, actions: Array, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        if orders:
            self._make_room(orders)
        give_orders(
            games, self.arrays, self.knowledge, self.menus, actions, self._unspent, threads=self.threads
        )
        for (game, _), dispatch in orders.items():
            if game in games:
                dispatch.write(self.arrays, game)
        watched = {game: self._reader(game).all_orders() for game in self._histories if game in games}
        play_month(games, self.arrays, threads=self.threads)
        learn(games, self.arrays, self.knowledge, threads=self.threads)
        for game, given in watched.items():
            reader = self._reader(game)
            self._histories[game].add(
                {"orders": given, "reports": reader.reports()}, reader.position(), reader.ranks()
            )

    def _make_room(self, orders: Mapping[tuple[int, int], Dispatch]) -> None:
        longest = np.max([room_for([dispatch]) for dispatch in orders.values()], axis=0)
        needed, room = (
            self._menu_orders + self.seats * longest,
            [listed.shape[1] for listed in self.arrays.orders],
        )
        if (needed > room).any():
            self.arrays = self.arrays._replace(
                orders=order_lists(self.games, np.maximum(needed, room).tolist())
            )

    def _observe(self, rows: Array, games: Array, seats: Array, observation: Array, mask: Array) -> None:
        shapes = (
            self.layout.bounds,
            self.layout.scales,
            self._terrain,
            self.head_starts,
            self._defaults,
            self._draft,
        )
        observe(
            rows,
            self.arrays,
            self.knowledge,
            (games, seats),
            *shapes,
            observation,
            mask,
            threads=self.threads,
        )

    def _reveal(self, rows: Array, games: Array, seats: Array, state: Array) -> None:
        shapes = (self.state_layout.bounds, self.state_layout.scales, self._terrain)
        reveal(rows, self.arrays, self.knowledge, (games, seats), *shapes, state, threads=self.threads)

    def _acting_seats(self) -> Array:
        return np.broadcast_to(np.arange(self.seats), (self.games, self.seats))

    def _standings(self) -> Array:
        """The final scores, if no system were to change hands."""
        state, empires = self.arrays.state, self.arrays.empires
        months_left = (state["month_limit"] - self.turns() + 1)[:, None]
        return (empires["score"] + empires["systems_held"] * months_left) * (empires["out"] == 0)

    def _game_arrays(self) -> tuple[Array, ...]:
        maps = (self.arrays.sectors, self.knowledge.routes, self._terrain) if self._recipe else ()
        return *_lasting(self.arrays, self.knowledge), self.arrays.battles, *maps

    def _guess_secrets(self, games: Array, seat: int, random: np.random.Generator) -> None:
        guess_secrets(self.arrays, self.knowledge, games, seat, random)

    def _ranks(self) -> Array:
        return self.arrays.empires["rank"]


def _lasting(games: Games, knowledge: Knowledge) -> tuple[Array, ...]:
    """The arrays that carry a game from one month to the next, its map aside."""
    known = (knowledge.memory, knowledge.standings, knowledge.systems, knowledge.contacts, knowledge.looked)
    return games.state, games.empires, games.systems, games.fleets, games.findings, *known


BATCH = IsisBatch

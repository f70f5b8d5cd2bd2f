"""One step of one Isis game: a month."""

from typing import NamedTuple

from ...engine.bulk import copy_into, prefetch, prefetch_start
from ...engine.isis.knowledge import Knowledge, forget_all, prefetch_knowledge
from ...engine.isis.month import play_month
from ...engine.isis.scans import scan_openings
from ...engine.isis.state import Games, prefetch_game
from ...engine.isis.tracking import learn
from ...engine.kernel import Scratch, entry, shared_row, small_kernel
from ...engine.records import Array
from .. import stepping
from ..stepping import CHECK, OBSERVE, ORDER, PLAY, SEAT, SETTLE, Ledger, Step
from .actions import FLEET_HEADS, Menus, system_head
from .observing import Canvas, observe_seat
from .ordering import give_orders

_play_month, _scan_opening, _learn = play_month.kernel, scan_openings.kernel, learn.kernel


class Opening(NamedTuple):
    """The rows of `Games` that a game starts from, one for each map."""

    state: Array
    empires: Array
    systems: Array
    fleets: Array


@entry
def take_step(
    index: int,
    ledger: Ledger,
    step: Step,
    games: Games,
    knowledge: Knowledge,
    opening: Opening,
    menus: Menus,
    unspent: Scratch,
    canvas: Canvas,
) -> None:
    empires, seen, has_news = games.empires[index], step.seen, False
    observers = len(empires) if step.phases & OBSERVE else 0
    observations, masks = seen.observation[index][:observers], seen.action_mask[index][:observers]
    # Neither the next game nor the new arrays are in the cache. They are fetched in parts, between the
    # phases, as one long burst of requests is slower.
    upcoming = min(index + 1, len(games.state) - 1)
    prefetch_game(games, upcoming)
    if step.phases & CHECK:
        stepping.check_choices(ledger, step, index, empires, 0)
    _prefetch_choices(upcoming, step, games, ledger)
    if stepping.is_playing(empires):
        if step.phases & ORDER:
            give_orders(index, games, knowledge, menus, ledger.choices, unspent)
        prefetch(masks)
        if step.phases & PLAY:
            _play_month(index, games)
            has_news = True
    if step.phases & SETTLE:
        stepping.settle(ledger, seen, index, empires)
    if stepping.restarts(step, index):
        stepping.number_next_game(ledger, index)
        _open(index, games, knowledge, opening)
        has_news = True
    prefetch(observations[:1])
    if len(games.sectors) > 1:  # a single map stays in the cache
        _prefetch_map(upcoming, games, knowledge, canvas)
    if has_news:
        _learn(index, games, knowledge)
    if step.phases & SEAT:
        stepping.seat_actors(seen, index, empires, 0)
    for seat in range(observers):
        prefetch(observations[seat + 1 : seat + 2])
        prefetch_knowledge(knowledge, upcoming, seat)
        observe_seat(games, knowledge, index, seat, canvas, observations[seat], masks[seat])


@small_kernel
def _prefetch_choices(index: int, step: Step, games: Games, ledger: Ledger) -> None:
    """With the parts of the masks that are in use."""
    prefetch_start(ledger.places[index:])
    prefetch(step.actions[index])
    prefetch(ledger.choices[index])
    starts = ledger.head_starts
    for seat in range(games.empires.shape[1]):
        mask, fleets = step.masks[index, seat], games.empires[index, seat].fleet_count
        prefetch(mask[: starts[fleets * FLEET_HEADS]])
        prefetch(mask[starts[system_head(games.state[index].max_fleets, 0)] :])


@small_kernel
def _prefetch_map(index: int, games: Games, knowledge: Knowledge, canvas: Canvas) -> None:
    """Only where there are pieces."""
    board = shared_row(games.sectors, index)
    prefetch(canvas.terrain[board])
    for fleet in games.fleets[index][: games.state[index].fleet_count]:
        prefetch_start(games.sectors[board][fleet.sector :])
        prefetch(knowledge.routes[board, fleet.sector])
    for system in games.systems[index]:
        prefetch_start(games.sectors[board][system.sector :])
        prefetch(knowledge.routes[board, system.sector])


@small_kernel
def _open(index: int, games: Games, knowledge: Knowledge, opening: Opening) -> None:
    row = shared_row(opening.state, index)
    games.state[index] = opening.state[row]
    copy_into(games.empires[index], opening.empires[row])
    copy_into(games.systems[index], opening.systems[row])
    copy_into(games.fleets[index], opening.fleets[row])
    forget_all(knowledge, index)
    _scan_opening(index, games)

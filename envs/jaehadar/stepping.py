"""One step of one Jae'Hadar game: a decision."""

from typing import NamedTuple

from ...engine.bulk import copy_into, flattened, prefetch, prefetch_start
from ...engine.jaehadar.constants import NOWHERE
from ...engine.jaehadar.state import Game, Games, game_at
from ...engine.kernel import entry, shared_row, small_kernel
from ...engine.records import Array
from .. import stepping
from ..stepping import CHECK, OBSERVE, PLAY, SEAT, SETTLE, Ledger, Step
from .observing import Canvas, observe_seat
from .ordering import play_choice


class Opening(NamedTuple):
    """The rows of `Games` that a game starts from, one for each map."""

    state: Array
    factions: Array
    provinces: Array
    holdings: Array


@entry
def take_step(
    index: int, ledger: Ledger, step: Step, games: Games, all_aims: Array, opening: Opening, canvas: Canvas
) -> None:
    game, aims, seen = game_at(games, index), all_aims[index], step.seen
    # Games lie too far apart for the processor to guess which memory comes next.
    prefetch(games.provinces[index + 1 : index + 2])
    prefetch_start(games.orders[index + 1 : index + 2])
    if step.phases & CHECK:
        stepping.check_choices(ledger, step, index, game.factions, game.state.seat)
    if step.phases & PLAY and stepping.is_playing(game.factions):
        play_choice(game, aims, ledger.choices[index, 0, 0])
    if step.phases & SETTLE:
        stepping.settle(ledger, seen, index, game.factions)
    if stepping.restarts(step, index):
        games.state[index] = opening.state[shared_row(opening.state, index)]
        _open(game, aims, opening, shared_row(opening.state, index))
        game.state.dice_key = stepping.number_next_game(ledger, index)
    if step.phases & SEAT:
        stepping.seat_actors(seen, index, game.factions, game.state.seat)
    if step.phases & OBSERVE:
        observation, mask = seen.observation[index, 0], seen.action_mask[index, 0]
        prefetch(seen.action_mask[index + 1 : index + 2])
        upcoming = flattened(seen.observation[index + 1 : index + 2])
        observe_seat(game, aims, game.state.seat, game.state.fog, canvas, observation, mask, upcoming)


@small_kernel
def _open(game: Game, aims: Array, opening: Opening, row: int) -> None:
    copy_into(game.factions, opening.factions[row])
    copy_into(game.provinces, opening.provinces[row])
    copy_into(game.holdings, opening.holdings[row])
    for province in range(len(aims)):
        aims[province] = NOWHERE

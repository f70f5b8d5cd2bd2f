"""A turn, step by step."""

from ..kernel import entry, kernel, small_kernel
from ..records import Array
from .board import survey_map
from .capitals import nearest_to_capital, run_clock
from .combat import attack
from .deployment import deploy
from .ending import end_game
from .holdings import take_stock
from .movement import begin_moves, move
from .state import Game, Games, Hitch, OrderKind, Stage, game_at

KIND, SOURCE, TARGET, ASKED = range(4)  # the columns of a list of orders


@entry
def play_orders(index: int, games: Games, listed: Array, more: bool) -> None:
    """Play a turn's orders. With `more`, stop after the attacks, so that more orders can follow."""
    game = game_at(games, index)
    game.state.order_count = 0
    _carry_out_all(game, listed, OrderKind.DEPLOY)
    deploy_leftovers(game)
    _carry_out_all(game, listed, OrderKind.ATTACK)
    if not more:
        begin_moves(game)
        _carry_out_all(game, listed, OrderKind.MOVE)
        end_turn(game)


@kernel
def _carry_out_all(game: Game, listed: Array, kind: OrderKind) -> None:
    for row in listed:
        if row[KIND] == kind:
            carry_out(game, kind, row[SOURCE], row[TARGET], row[ASKED])


@kernel
def carry_out(game: Game, kind: OrderKind, source: int, target: int, asked: int) -> None:
    """Do as much of one order as is possible, and note what came of it."""
    order = game.orders[game.state.order_count]
    game.state.order_count += 1
    order.kind, order.source, order.target, order.asked = kind, source, target, asked
    order.hitch, order.divisions = Hitch.NONE, 0
    if game.state.over:
        order.hitch = Hitch.GAME_OVER
    elif kind == OrderKind.ATTACK:
        attack(game, order)
    elif kind == OrderKind.MOVE:
        move(game, order)
    else:
        deploy(game, order)


@small_kernel
def deploy_leftovers(game: Game) -> None:
    """Points left over go to the province nearest the capital, and the attacks may begin."""
    state = game.state
    if state.points:
        home = nearest_to_capital(game, state.seat)
        carry_out(game, OrderKind.LEFTOVER, home, home, state.points)
    if state.stage == Stage.DEPLOY:
        state.stage = Stage.ATTACK


@kernel
def end_turn(game: Game) -> None:
    """Run the capital's clock, and give the next faction its turn and its income."""
    state = game.state
    state.more_answers = 0
    if not state.over:
        run_clock(game)
    if state.over:
        return
    while True:
        state.seat += 1
        if state.seat == len(game.factions):
            state.seat = 0
            state.round += 1
        if not game.factions[state.seat].out:
            break
    state.stage, state.points = Stage.DEPLOY, game.factions[state.seat].income
    if state.round > state.round_limit:
        end_game(game)


@entry
def set_up(index: int, games: Games) -> None:
    """Work out all that follows from a map and the pieces on it, as at the start of a turn."""
    game = game_at(games, index)
    survey_map(game)
    take_stock(game)
    game.state.points = game.factions[game.state.seat].income
    if game.state.stage == Stage.MOVE:
        begin_moves(game)

"""From one legal choice to the orders that it stands for."""

from ...engine.jaehadar.board import links_of
from ...engine.jaehadar.capitals import attack_horizon
from ...engine.jaehadar.combat import attack_hitch
from ...engine.jaehadar.constants import NOWHERE
from ...engine.jaehadar.holdings import spare_divisions
from ...engine.jaehadar.movement import begin_moves
from ...engine.jaehadar.state import Game, Hitch, OrderKind, Stage
from ...engine.jaehadar.turn import carry_out, deploy_leftovers, end_turn
from ...engine.kernel import kernel, small_kernel
from ...engine.records import Array
from .actions import DONE, HALF, SHARES, share_of
from .intents import free_to_join, is_post, reserve_for


@kernel
def play_choice(game: Game, aims: Array, choice: int) -> None:
    """A stage ends on DONE, or by itself when it has nothing left to choose."""
    state, stage = game.state, game.state.stage
    state.order_count = 0
    attacks = SHARES * len(game.borders)
    if choice > attacks:
        share, province = divmod(choice - 1 - attacks, len(aims))
        _reinforce(game, aims, province, HALF + share)
    elif choice != DONE:
        share, border = divmod(choice - 1, len(game.borders))
        _attack(game, aims, border, share)
    if stage == Stage.DEPLOY and (choice == DONE or state.points == 0):
        deploy_leftovers(game)
        _make_planned_attacks(game, aims)
    if state.stage == Stage.ATTACK and ((choice == DONE and stage == Stage.ATTACK) or not _can_attack(game)):
        begin_moves(game)
    if state.stage == Stage.MOVE and ((choice == DONE and stage == Stage.MOVE) or not _can_move(game, aims)):
        end_turn(game)
        for province in range(len(aims)):
            aims[province] = NOWHERE


@small_kernel
def _attack(game: Game, aims: Array, border: int, share: int) -> None:
    source, target = game.borders[border, 0], game.borders[border, 1]
    if game.provinces[source].owner != game.state.seat:
        source, target = target, source
    if game.state.stage == Stage.DEPLOY:
        carry_out(game, OrderKind.DEPLOY, source, source, share_of(game.state.points, share))
        aims[source] = target
    else:
        carry_out(game, OrderKind.ATTACK, source, target, 0)


@small_kernel
def _reinforce(game: Game, aims: Array, target: int, share: int) -> None:
    if game.state.stage == Stage.DEPLOY:
        carry_out(game, OrderKind.DEPLOY, target, target, share_of(game.state.points, share))
        return
    wanted = share_of(reserve_for(game, aims, target), share)
    for from_posts in range(2):  # the interior gives first
        for source in range(len(aims)):
            divisions = min(free_to_join(game, aims, source, target), wanted)
            if divisions and is_post(game, source) == from_posts:
                carry_out(game, OrderKind.MOVE, source, target, divisions)
                wanted -= divisions
    aims[target] = target


@small_kernel
def _make_planned_attacks(game: Game, aims: Array) -> None:
    """The smallest goes first, since if it wins, a larger one on the same province is saved."""
    sources, waiting = game.trail, 0
    for source in range(len(aims)):
        sources[waiting] = source
        waiting += aims[source] != NOWHERE
    while waiting:
        first = 0
        for place in range(waiting):
            if game.provinces[sources[place]].divisions < game.provinces[sources[first]].divisions:
                first = place
        source, waiting = int(sources[first]), waiting - 1
        sources[first] = sources[waiting]
        if not game.state.over and attack_hitch(game, source, aims[source]) == Hitch.NONE:
            carry_out(game, OrderKind.ATTACK, source, aims[source], 0)
        aims[source] = NOWHERE


@small_kernel
def _can_attack(game: Game) -> bool:
    seat = game.state.seat
    horizon = attack_horizon(game, seat)
    for index in range(len(game.provinces)):
        province = game.provinces[index]
        if (province.owner == seat) & (spare_divisions(province) > 0):
            for link in links_of(game, index):
                foreign = game.provinces[link.province].owner != seat
                if foreign and game.sites[link.province].distance[seat] < horizon:
                    return not game.state.over
    return False


@small_kernel
def _can_move(game: Game, aims: Array) -> bool:
    for index in range(len(aims)):
        if game.provinces[index].realm != NOWHERE and is_post(game, index) and reserve_for(game, aims, index):
            return not game.state.over
    return False

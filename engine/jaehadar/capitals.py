"""What it means to be without a capital, and how a faction goes out."""

from ..kernel import kernel, small_kernel
from .constants import MAX_PROVINCES, NOBODY, NOWHERE
from .ending import end_game
from .holdings import hand_over
from .state import Game


@kernel
def nearest_to_capital(game: Game, seat: int) -> int:
    """The faction's province nearest its capital; of equals, the first in the map's order."""
    if not game.factions[seat].turns_left:
        return game.factions[seat].capital
    nearest, least = NOWHERE, MAX_PROVINCES
    for index in range(len(game.provinces)):
        if game.provinces[index].owner == seat and game.sites[index].distance[seat] < least:
            nearest, least = index, game.sites[index].distance[seat]
    return nearest


@small_kernel
def attack_horizon(game: Game, seat: int) -> int:
    """A faction may attack only provinces that are nearer its capital than this."""
    if not game.factions[seat].turns_left:
        return MAX_PROVINCES
    return game.sites[nearest_to_capital(game, seat)].distance[seat]


@small_kernel
def run_clock(game: Game) -> None:
    """Step 5: when its time runs out, all that a faction has passes to whoever holds its capital."""
    seat = game.state.seat
    faction = game.factions[seat]
    if faction.turns_left > 1:
        faction.turns_left -= 1
    elif faction.turns_left == 1:
        heir = game.provinces[faction.capital].owner
        for index in range(len(game.provinces)):
            if game.provinces[index].owner == seat:
                hand_over(game, index, heir)
        put_out(game, seat)


@kernel
def put_out(game: Game, seat: int) -> None:
    """Nothing can change the rank of a faction that is out, so it has it at once."""
    faction, left = game.factions[seat], len(game.factions) - game.state.factions_out
    game.state.factions_out += 1
    faction.out, faction.rank, faction.turns_left = game.state.factions_out, left, 0
    game.provinces[faction.capital].capital_of = NOBODY
    if left == 2:
        end_game(game)

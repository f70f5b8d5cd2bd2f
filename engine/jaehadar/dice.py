"""Two dice a side: the engine's own, or those that a game master supplies."""

from typing import Any

from ..kernel import small_kernel
from ..rng import Key, below
from .state import Game

FACES = 6


@small_kernel
def rolled(key: Key, number: Any) -> tuple[Any, Any]:
    """The attacker's and the defender's sums in one roll of a game; outside kernels, in an array of rolls."""
    throw = below(key, number, FACES**4)
    attack, defence = throw // FACES**2, throw % FACES**2
    return attack // FACES + attack % FACES + 2, defence // FACES + defence % FACES + 2


@small_kernel
def roll(game: Game) -> tuple[int, int]:
    """When supplied dice run out the engine's own go on, and the count of rolls shows the shortfall."""
    number = game.state.rolls
    game.state.rolls += 1
    if number < len(game.dice):
        return game.dice[number, 0], game.dice[number, 1]
    return rolled(game.state.dice_key, number)

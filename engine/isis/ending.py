"""The month's end: who is out, the score, and the ranks."""

from ..kernel import small_kernel
from .constants import NOBODY
from .pieces import fleets_of
from .state import Empire, Game, State


@small_kernel
def end_month(game: Game) -> None:
    state = game.state
    for empire in game.empires:
        empire.systems_held = 0
    for system in game.systems:
        if system.owner != NOBODY:
            game.empires[system.owner].systems_held += 1
    left, won = 0, False
    for seat in range(len(game.empires)):
        empire = game.empires[seat]
        if not empire.out and empire.systems_held == 0 and not _has_powered_fleet(game, seat):
            empire.out = state.month
        empire.score += empire.systems_held
        left += not empire.out
        won |= empire.systems_held >= state.victory_systems
    state.over = left <= 1 or won or state.month >= state.month_limit
    state.month += 1
    # Nothing can change the rank of an empire that is out, so it has it at once.
    for empire in game.empires:
        if state.over or empire.out:
            empire.rank = 1
            for other in game.empires:
                empire.rank += _standing(state, other) > _standing(state, empire)


@small_kernel
def _has_powered_fleet(game: Game, seat: int) -> bool:
    powered = False
    for fleet in fleets_of(game, seat):
        powered |= fleet.powered
    return powered


@small_kernel
def _standing(state: State, empire: Empire) -> tuple[int, int, int]:
    """The victor; then those not out, by score and systems held; then those out, latest first."""
    if empire.out:
        return 0, int(empire.out), 0
    return (
        2 if empire.systems_held >= state.victory_systems else 1,
        int(empire.score),
        int(empire.systems_held),
    )

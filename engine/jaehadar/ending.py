"""The end of the game, and the ranks of those still in it."""

from ..kernel import kernel
from .state import Game


@kernel
def end_game(game: Game) -> None:
    game.state.over, game.state.points = True, 0
    for seat in range(len(game.factions)):
        faction = game.factions[seat]
        if not faction.out:
            faction.rank, standing = 1, _standing(game, seat)
            for other in range(len(game.factions)):
                faction.rank += not game.factions[other].out and _standing(game, other) > standing


@kernel
def _standing(game: Game, seat: int) -> tuple[int, int, int]:
    divisions = 0
    for province in game.provinces:
        divisions += province.divisions * (province.owner == seat)
    return game.factions[seat].income, game.factions[seat].provinces, divisions

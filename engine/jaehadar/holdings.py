"""Who holds what, and the income that it brings."""

from ..kernel import kernel, small_kernel
from .board import links_of
from .constants import BASE_INCOME, CAPITAL_CLOCK, GARRISON, NOBODY
from .state import Game, Province


@small_kernel
def spare_divisions(province: Province) -> int:
    return province.divisions - GARRISON


@kernel
def hand_over(game: Game, index: int, heir: int) -> None:
    """A province changes hands. If it is a capital, its faction's clock starts, runs on, or is cleared."""
    province = game.provinces[index]
    loser, province.owner = province.owner, heir
    _count(game, index, loser, -1)
    _count(game, index, heir, 1)
    for link in links_of(game, index):
        neighbour = game.provinces[link.province]
        change = int(neighbour.owner != heir) - int(neighbour.owner != loser)
        neighbour.foreign_borders += change
        province.foreign_borders += change
    if province.capital_of == heir:
        game.factions[heir].turns_left = 0
    elif province.capital_of == loser and loser != NOBODY:
        game.factions[loser].turns_left = CAPITAL_CLOCK


@kernel
def take_stock(game: Game) -> None:
    """Count from nothing all that `hand_over` keeps up to date."""
    for seat in range(len(game.factions)):
        game.factions[seat].provinces = game.factions[seat].bonuses = 0
        for holding in game.holdings:
            holding.provinces[seat] = 0
    for index in range(len(game.provinces)):
        province = game.provinces[index]
        province.foreign_borders, province.capital_of = 0, NOBODY
        _count(game, index, province.owner, 1)
        for link in links_of(game, index):
            province.foreign_borders += game.provinces[link.province].owner != province.owner
    for seat in range(len(game.factions)):
        if not game.factions[seat].out:
            game.provinces[game.factions[seat].capital].capital_of = seat


@kernel
def _count(game: Game, province: int, seat: int, change: int) -> None:
    """Step 1: income is 3, and 1 for each few provinces, and the bonus of each region held whole."""
    if seat == NOBODY:
        return
    faction, index = game.factions[seat], game.sites[province].region
    region, held = game.regions[index], game.holdings[index].provinces
    faction.bonuses -= region.bonus * (held[seat] == region.size)
    held[seat] += change
    faction.bonuses += region.bonus * (held[seat] == region.size)
    faction.provinces += change
    faction.income = BASE_INCOME + faction.provinces // game.state.provinces_per_point + faction.bonuses

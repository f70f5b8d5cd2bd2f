"""What the seat to act has decided, but the rules have yet to see.

`aims` has an entry for each province. While deploying, it is the province that this one will attack once all
points are placed. While moving, a province that has been reinforced aims at itself: its divisions stay.
"""

from ...engine.jaehadar.constants import NOWHERE
from ...engine.jaehadar.holdings import spare_divisions
from ...engine.jaehadar.state import Game
from ...engine.kernel import kernel, small_kernel
from ...engine.records import Array


@small_kernel
def is_post(game: Game, index: int) -> bool:
    """Whether divisions can be of use in a province: it is on a frontier, or is a capital."""
    province = game.provinces[index]
    return (province.foreign_borders > 0) | (province.capital_of >= 0)


@small_kernel
def free_to_join(game: Game, aims: Array, source: int, target: int) -> int:
    """The divisions in `source` that may still move to `target`."""
    province = game.provinces[source]
    free = (province.realm == game.provinces[target].realm) & (aims[source] == NOWHERE) & (source != target)
    return spare_divisions(province) * free


@kernel
def reserve_for(game: Game, aims: Array, target: int) -> int:
    """All the divisions that may still move to a province."""
    if game.provinces[target].realm == NOWHERE or aims[target] != NOWHERE:
        return 0
    reserve = 0
    for source in range(len(aims)):
        reserve += free_to_join(game, aims, source, target)
    return reserve

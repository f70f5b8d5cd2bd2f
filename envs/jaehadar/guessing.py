"""Redraws the divisions that fog hides from a seat, from what the seat can see."""

import numpy as np

from ...engine.jaehadar.constants import GARRISON, NOBODY
from ...engine.jaehadar.state import Games
from ...engine.records import Array

_DOUBT = 0.4  # the spread of the logarithm of a rival's strength
_MOST_SPARE = 10**9


def guess_divisions(arrays: Games, games: Array, seat: int, random: np.random.Generator) -> None:
    """`games` are copies of one game. A rival is taken to have, for its income, about the seat's own army."""
    first = games[0]
    provinces, incomes = arrays.provinces[first].copy(), arrays.factions["income"][first]
    owners, borders = provinces["owner"], arrays.borders[min(first, len(arrays.borders) - 1)]
    hidden = owners != seat
    hidden[borders[(owners[borders] == seat).any(axis=1)]] = False
    spare = np.where(hidden, 0, provinces["divisions"].astype(np.int64) - GARRISON)
    guessed = np.tile(spare, (len(games), 1))
    unseen, seen = hidden & (owners == NOBODY), ~hidden & (owners == NOBODY)
    if seen.any():
        guessed[:, unseen] = random.choice(spare[seen], (len(games), unseen.sum()))
    for rival in np.setdiff1d(owners[hidden], [NOBODY]):
        held, unseen = owners == rival, hidden & (owners == rival)
        usual = (spare[owners == seat].sum() + 1) * incomes[rival] / max(incomes[seat], 1)
        missing = usual * random.lognormal(0, _DOUBT, len(games)) - spare[held].sum()
        # Armies gather in a few places, mostly at a front or the capital.
        posts = (provinces["foreign_borders"] > 0) | (provinces["capital_of"] == rival)
        shares = random.dirichlet(np.where(posts[unseen], 0.5, 0.1), len(games))
        guessed[:, unseen] = random.multinomial(missing.clip(0, _MOST_SPARE).astype(np.int64), shares)
    arrays.provinces["divisions"][games] = guessed + GARRISON

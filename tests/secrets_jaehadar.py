"""Changes everything that is hidden from one seat."""

import numpy as np


def change_secrets(batch, seat, random):
    """Scramble, in every game and in place, all that `seat` cannot know. The games stay playable.

    The dice to come are always secret; divisions are only under fog.
    """
    games = batch.arrays
    games.state["dice_key"] = random.integers(2**63, size=batch.games)
    for game in np.flatnonzero(games.state["fog"]):
        provinces, borders = games.provinces[game], games.borders[min(game, len(games.borders) - 1)]
        own = provinces["owner"] == seat
        hidden = ~own
        hidden[borders[own[borders].any(axis=1)]] = False
        provinces["divisions"][hidden] = random.integers(1, 40, hidden.sum())

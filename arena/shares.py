"""How sure a share of wins is: after a fixed number of games, or at any moment that one cares to look."""

from typing import Literal

import numpy as np

from ..engine.records import Array

Verdict = Literal["stronger", "weaker", "even", "undecided"]

_Z_95 = 1.959964
_CONVINCING_WEALTH = 2 / 0.05  # by Ville's inequality a fair bet gets there once in 40, on each side
_STAKES = 0.8 / 2 ** np.arange(8)  # small stakes find small edges, and large ones find large edges soon


def share_interval(shares: Array, maps: Array) -> tuple[float, float]:
    """Wilson's 95% interval. Games on one map count for less as far as their results go together."""
    mean, games = float(shares.mean()), float(len(shares))
    by_map = np.bincount(np.unique(maps, return_inverse=True)[1], shares - mean)
    variance = float((by_map**2).sum()) / games**2
    count = min(mean * (1 - mean) / variance, games) if variance > 0 else games
    pull = _Z_95**2 / count
    centre, spread = mean + pull / 2, (pull * mean * (1 - mean) + pull**2 / 4) ** 0.5
    low, high = (centre - spread) / (1 + pull), (centre + spread) / (1 + pull)
    return max(min(low, mean), 0.0), min(max(high, mean), 1.0)


def anytime_interval(map_shares: Array) -> tuple[float, float]:
    """Holds the true share 95% of the time, however often it is looked at as maps are added.

    A share is ruled out once betting against it on every map would have multiplied one's wealth enough.
    """
    return _lower_bound(map_shares), 1 - _lower_bound(1 - map_shares)


def verdict_of(interval: tuple[float, float], equal_share: float, margin: float) -> Verdict:
    low, high = interval
    if low > equal_share:
        return "stronger"
    if high < equal_share:
        return "weaker"
    return "even" if equal_share - margin < low and high < equal_share + margin else "undecided"


def _lower_bound(shares: Array) -> float:
    values, counts = np.unique(shares, return_counts=True)
    low, high = 0.0, 1.0
    for _ in range(30):
        share = (low + high) / 2
        log_wealths = np.log1p(_STAKES[:, None] * (values / share - 1)) @ counts
        ruled_out = np.logaddexp.reduce(log_wealths) >= np.log(_CONVINCING_WEALTH * len(_STAKES))
        low, high = (share, high) if ruled_out else (low, share)
    return low

"""Where each province is drawn."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ...engine.records import Array
from ..style import Point

SPACING = 88  # from a province to the nearest other, as a rule
_WIDEST = 60 * SPACING
_RELAXATIONS = 60
_Names = tuple[str, ...]


def lay_out(provinces: list[str], borders: list[list[str]], coordinates: Any) -> Mapping[str, Point]:
    """At the map's own coordinates if it has them all, in any unit; the top left corner is the origin."""
    given = _given(provinces, coordinates)
    return _places(tuple(provinces), tuple(map(tuple, borders)), None if given is None else given.tobytes())


@lru_cache(maxsize=8)  # every frame of a game asks for the same map
def _places(provinces: _Names, borders: tuple[_Names, ...], given: bytes | None) -> Mapping[str, Point]:
    points = np.frombuffer(given).reshape(-1, 2) if given else _from_hops(_hops(provinces, borders))
    gaps = _gaps(points) + np.diag(np.full(len(points), np.inf))
    usual = max(float(np.median(gaps.min(axis=1))), np.ptp(points) * SPACING / _WIDEST, 1e-9)
    points = (points - points.min(axis=0)) * SPACING / usual
    return {name: (x, y) for name, (x, y) in zip(provinces, points.tolist(), strict=True)}


def _given(provinces: list[str], coordinates: Any) -> Array | None:
    try:
        points = np.array([coordinates[name] for name in provinces], float)
    except (KeyError, OverflowError, TypeError, ValueError):
        return None
    usable = (
        points.shape == (len(provinces), 2) and np.isfinite(points).all() and np.ptp(points, axis=0).any()
    )
    return points - points.min(axis=0) if usable else None


def _gaps(points: Array) -> Array:
    across, down = (axis[:, None] - axis for axis in points.T)
    return np.sqrt(across**2 + down**2)


def _hops(provinces: _Names, borders: tuple[_Names, ...]) -> Array:
    """Floyd and Warshall's method, on small integers for speed."""
    index = {name: number for number, name in enumerate(provinces)}
    hops = np.full((len(provinces), len(provinces)), len(provinces), np.int16)
    for one, other in borders:
        hops[index[one], index[other]] = hops[index[other], index[one]] = 1
    np.fill_diagonal(hops, 0)
    for by_way_of in hops:
        np.minimum(hops, by_way_of[:, None] + by_way_of, out=hops)
    return hops.astype(float)


def _from_hops(hops: Array) -> Array:
    """Make distances on the page match borders crossed: classical scaling, then stress majorisation."""
    centring = np.eye(len(hops)) - 1 / len(hops)
    values, vectors = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    turns = np.arange(len(hops)) * math.tau / math.e  # parts provinces that the borders do not tell apart
    points = (
        vectors[:, [-1, -2]] * np.abs(values[[-1, -2]]) ** 0.5 + 0.1 * np.c_[np.cos(turns), np.sin(turns)]
    )
    weights = np.divide(1, hops**2, where=hops > 0, out=np.zeros_like(hops))
    for _ in range(_RELAXATIONS):
        push = weights * hops / np.maximum(_gaps(points), 1e-9)
        points = (weights @ points + push.sum(1)[:, None] * points - push @ points) / weights.sum(1)[:, None]
    return points

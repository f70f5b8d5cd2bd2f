"""Where each province is drawn."""

import math
from typing import Any

import networkx
import numpy as np

from ...engine.records import Array
from ..style import Point

SPACING = 88  # from a province to the nearest other, as a rule
_WIDEST = 60 * SPACING
_RELAXATIONS = 60


def lay_out(provinces: list[str], borders: list[list[str]], coordinates: Any) -> dict[str, Point]:
    """At the map's own coordinates if it has them all, in any unit; the top left corner is the origin."""
    points = _given(provinces, coordinates)
    points = _from_borders(provinces, borders) if points is None else points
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
    return np.linalg.norm(points[:, None] - points, axis=2)


def _from_borders(provinces: list[str], borders: list[list[str]]) -> Array:
    """Make distances on the page match borders crossed: classical scaling, then stress majorisation."""
    hops = networkx.floyd_warshall_numpy(networkx.Graph((one, other) for one, other in borders), provinces)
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

"""The features of an observation. docs/jaehadar-environment.md has their meanings and scales."""

from typing import Annotated, Any

import numpy as np

from ...engine.jaehadar.position import Position
from ...engine.kernel import small_kernel
from ...engine.records import Array
from ...engine.spans import as_spans
from ..layout import FEATURE_BOUND, Block, Feature, Layout
from .actions import SHARES

INDEX_SCALE = 128  # of a province, a region or a seat; a power of two, so that it is read back exactly
COUNT_SCALE = 8
HIDDEN = -0.25  # divisions under fog
_MIDDLING_AMOUNT = 16


@small_kernel
def squashed(amount: float) -> float:
    """Divisions and points have no usual size. This keeps small amounts apart, and any amount in bounds."""
    return FEATURE_BOUND * amount / (amount + _MIDDLING_AMOUNT)


_SQUASHED = np.array([squashed(amount) for amount in range(256)], np.float32)


@small_kernel
def squashed_count(count: int) -> Any:
    """`squashed` in single precision, and for the usual counts without dividing."""
    return as_spans(_SQUASHED)[count] if count < len(_SQUASHED) else np.float32(squashed(count))


@small_kernel
def unsquashed(feature: Any) -> Any:
    """The amount that a feature stands for; exact, once rounded, into the thousands."""
    return _MIDDLING_AMOUNT * feature / (FEATURE_BOUND + 1e-7 - feature)


class TurnFeatures:
    """The rival is the best of those not out."""

    deploying: Feature
    attacking: Feature
    moving: Feature
    points: Feature
    income: Feature
    rival_income: Feature
    income_share: Feature
    own_provinces: Feature
    unowned_provinces: Feature
    spare_divisions: Feature
    hostile_spare_divisions: Feature
    home_danger: Feature
    clock: Feature
    rival_clock: Feature
    rivals: Feature
    round: Feature
    rounds_left: Feature
    fog: Feature


class FactionFeatures:
    income: Feature
    provinces: Feature
    clock: Feature
    out: Feature


class RegionFeatures:
    bonus: Feature
    missing: Feature
    rival_missing: Feature
    hostile_divisions: Feature
    planned: Feature
    threat: Feature
    gain: Feature
    breach: Feature


class ProvinceFeatures:
    own: Feature
    hostile: Feature
    divisions: Feature
    capital: Feature
    home_distance: Feature
    # Forecasts, for the frontier only.
    frontier: Feature
    openings: Feature
    onward_gain: Feature
    onward_breach: Feature
    threat: Feature
    danger: Feature
    siege: Feature
    planned: Feature
    reserve: Feature
    # Indices.
    owner: Feature
    region: Feature


class BorderFeatures:
    ends: Annotated[Array, np.float32, (2,)]


class FrontFeatures:
    """Of a border between the seat and anyone else."""

    odds: Annotated[Array, np.float32, (SHARES,)]


def observation_layout(opening: Position) -> Layout:
    return Layout(
        turn=Block.of(TurnFeatures),
        factions=Block.of(FactionFeatures, len(opening.factions)),
        regions=Block.of(RegionFeatures, len(opening.regions)),
        provinces=Block.of(ProvinceFeatures, len(opening.provinces)),
        borders=Block.of(BorderFeatures, len(opening.border_ends)),
        fronts=Block.of(FrontFeatures, len(opening.border_ends)),
    )

"""What the script knows as it decides: an observation, read back into divisions and points."""

from typing import NamedTuple

from ...engine.kernel import small_kernel
from ...engine.records import Array
from ...engine.rng import Key, uniform
from ...envs.jaehadar.features import COUNT_SCALE, INDEX_SCALE, ProvinceFeatures, RegionFeatures, unsquashed
from ...envs.jaehadar.view import Tables
from .styles import Style

_WHIM = 0.02  # near ties go either way, so that the same dice do not repeat a game


class Council(NamedTuple):
    style: Style
    luck: Key
    seen: Tables
    mask: Array
    odds: Array


class Option(NamedTuple):
    merit: float
    choice: int


@small_kernel
def better(council: Council, option: Option, merit: float, choice: int) -> Option:
    """The choice if it is legal and has more merit, or else the option."""
    merit *= 1 + _WHIM * uniform(council.luck, choice)
    improves = (merit > option.merit) & (council.mask[choice] != 0)
    return Option(merit if improves else option.merit, choice if improves else option.choice)


@small_kernel
def run_of(council: Council, first: int, length: int) -> Array:
    """The mask of a run of choices, one for each border or province."""
    return council.mask[first : first + length]


@small_kernel
def amount(feature: float) -> int:
    return int(unsquashed(feature) + 0.5)


@small_kernel
def count(feature: float) -> float:
    return feature * COUNT_SCALE


@small_kernel
def index(feature: float) -> int:
    return int(feature * INDEX_SCALE)


@small_kernel
def region_of(council: Council, province: ProvinceFeatures) -> RegionFeatures:
    return council.seen.regions[index(province.region)]

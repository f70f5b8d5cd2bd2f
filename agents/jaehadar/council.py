"""What the script knows as it decides: an observation, read back into divisions and points."""

from typing import NamedTuple

from ...engine.kernel import small_kernel
from ...engine.records import Array
from ...envs.jaehadar.features import COUNT_SCALE, INDEX_SCALE, ProvinceFeatures, RegionFeatures, unsquashed
from ...envs.jaehadar.view import Tables
from .styles import Style


class Council(NamedTuple):
    style: Style
    seen: Tables
    mask: Array
    odds: Array


class Option(NamedTuple):
    merit: float
    choice: int


@small_kernel
def better(option: Option, merit: float, choice: int) -> Option:
    return Option(merit, choice) if merit > option.merit else option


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

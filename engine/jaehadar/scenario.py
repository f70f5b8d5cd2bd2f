"""Scenario files: a game master's short form of an opening position, or a recipe for random maps."""

from dataclasses import dataclass
from itertools import islice, product
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ..inputs import (
    MAX_OPENING_AMOUNT,
    Flag,
    InputError,
    Json,
    Model,
    Name,
    Names,
    as_keyword,
    between,
    blame,
    entry_place,
    format_version,
    refuse_repeats,
    validate,
)
from .constants import (
    GARRISON,
    MAX_BORDERS,
    MAX_FACTIONS,
    MAX_PROVINCES,
    MAX_REGIONS,
    NOBODY,
    STARTING_DIVISIONS,
)
from .generator import SMALLEST_HOME, SMALLEST_PLANET, Chart, Recipe, draw_chart
from .loading import write_map
from .position import (
    Bonus,
    GameName,
    Position,
    ProvinceNames,
    ProvincesPerPoint,
    RoundLimit,
    check_position,
    province_names,
)
from .state import Games

FORMAT_VERSION = 1

Divisions = Annotated[int, between(0, MAX_OPENING_AMOUNT)]
Coordinate = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]
Neighbours = Annotated[list[Name], Field(max_length=MAX_PROVINCES)]
_ByProvince = Field(max_length=MAX_PROVINCES)
_Seated = Field(min_length=2, max_length=MAX_FACTIONS)

# Enough for the provinces and planets of any generated map.
PLACE_NAMES = [
    start + middle + end
    for middle, end, start in product(
        ("", "ar", "el", "im", "ov"),
        ("a", "on", "is", "eth", "ur", "ia", "os", "ax"),
        (
            "Bel",
            "Cor",
            "Dray",
            "Esk",
            "Fen",
            "Gal",
            "Hesp",
            "Ist",
            "Jun",
            "Kol",
            "Lum",
            "Myr",
            "Nov",
            "Orr",
            "Pyr",
        ),
    )
]
Random(0).shuffle(PLACE_NAMES)


class DrawnRegion(Model):
    name: Name
    bonus: Bonus
    planet: Name | None = None
    provinces: ProvinceNames


class SeatedFaction(Model):
    name: Name
    capital: Name
    provinces: Neighbours = Field(default_factory=list)
    divisions: Divisions = STARTING_DIVISIONS


class Generator(Model):
    """For each faction."""

    planets: Annotated[int, between(2, (MAX_REGIONS - 1) // MAX_FACTIONS)] = 3
    provinces: Annotated[int, between(1, MAX_PROVINCES)] = 19
    handicap: Annotated[int, between(0, 100)] = 0


class Settings(Model):
    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = 1
    game: GameName
    description: str = ""
    round_limit: RoundLimit = 60
    provinces_per_point: ProvincesPerPoint = 3
    neutral_divisions: Divisions = 1
    fog: Flag = False


class DrawnScenario(Settings):
    factions: Annotated[list[SeatedFaction], _Seated]
    regions: Annotated[list[DrawnRegion], Field(min_length=1, max_length=MAX_REGIONS)]
    borders: Annotated[dict[Name, Neighbours], _ByProvince]
    divisions: Annotated[dict[Name, Divisions], _ByProvince] = Field(default_factory=dict)
    coordinates: Annotated[dict[Name, tuple[Coordinate, Coordinate]], _ByProvince] = Field(
        default_factory=dict
    )


class GeneratedScenario(Settings):
    factions: Annotated[list[Name], _Seated]
    generator: Generator


class RandomMaps(NamedTuple):
    recipe: Recipe
    settings: GeneratedScenario

    def opening(self, chart: Chart) -> Position:
        """Provinces and regions have the same names, in the same order, on every chart."""
        names, planets = PLACE_NAMES[: len(chart.places)], reversed(PLACE_NAMES)
        unplaced, borders = iter(names), {name: [] for name in names}
        for one, other in chart.borders:
            borders[names[one]].append(names[other])
        drawn = self.settings.model_dump(exclude={"generator"}) | {
            "factions": [
                {"name": name, "capital": names[home[0]], "provinces": [names[index] for index in home]}
                for name, home in zip(self.settings.factions, chart.homes, strict=True)
            ],
            "regions": [
                {"name": next(planets), "bonus": bonus, "provinces": list(islice(unplaced, size))}
                for size, bonus in chart.regions
            ],
            "borders": borders,
            "divisions": {names[index]: self._neutrals(extra) for index, extra in chart.handicaps.items()},
            "coordinates": {
                name: (round(place.real), round(place.imag))
                for name, place in zip(names, chart.places, strict=True)
            },
        }
        return _opening(validate(DrawnScenario, drawn))

    def lay_out(self, chart: Chart, games: Games, index: int) -> None:
        """Write the same opening straight into a game's records, which is far quicker."""
        write_map(games, index, chart.regions, chart.borders)
        homes, provinces = np.array(chart.homes), games.provinces[index]
        provinces["owner"], provinces["divisions"] = NOBODY, self.settings.neutral_divisions
        provinces["owner"][homes], provinces["divisions"][homes] = np.arange(len(homes))[:, None], GARRISON
        provinces["divisions"][homes[:, 0]] += STARTING_DIVISIONS - homes.shape[1]
        provinces["divisions"][list(chart.handicaps)] = list(map(self._neutrals, chart.handicaps.values()))
        games.factions["capital"][index] = homes[:, 0]

    def _neutrals(self, handicap: int) -> int:
        return min(self.settings.neutral_divisions + handicap, MAX_OPENING_AMOUNT)


@dataclass(frozen=True)
class JaeHadarScenario:
    name: str
    opening: Position  # with `random_maps`, one example
    random_maps: RandomMaps | None = None
    game: str = "jaehadar"

    @property
    def seat_names(self) -> tuple[str, ...]:
        return tuple(faction.name for faction in self.opening.factions)


def from_position(content: Json, name: str) -> JaeHadarScenario:
    return JaeHadarScenario(name, check_position(validate(Position, content)))


def from_toml(content: Json, name: str) -> JaeHadarScenario:
    if "generator" not in map(as_keyword, content):
        return JaeHadarScenario(name, _opening(validate(DrawnScenario, content)))
    settings = validate(GeneratedScenario, content)
    maps = RandomMaps(_recipe(settings), settings)
    return JaeHadarScenario(name, maps.opening(draw_chart(maps.recipe, 0)), maps)


def _recipe(settings: GeneratedScenario) -> Recipe:
    recipe = Recipe(len(settings.factions), **settings.generator.model_dump())
    if recipe.provinces < (least := SMALLEST_HOME + SMALLEST_PLANET * (recipe.planets - 1)):
        raise InputError(f"generator: provinces: {recipe.planets} planets need at least {least}")
    if (count := recipe.factions * (recipe.provinces + recipe.hub_provinces)) > MAX_PROVINCES:
        raise InputError(f"generator: provinces: the map would have {count:,}; the limit is {MAX_PROVINCES}")
    return recipe


def _opening(drawn: DrawnScenario) -> Position:
    names = province_names(drawn.regions)
    position = drawn.model_dump(include={"game", "round_limit", "provinces_per_point", "fog"})
    position |= {"round": 1, "turn": drawn.factions[0].name}
    position["regions"] = [region.model_dump(exclude_none=True) for region in drawn.regions]
    position["factions"] = [
        {"name": faction.name, "capital": faction.capital, "turns_left": None, "out": None}
        for faction in drawn.factions
    ]
    position["provinces"] = _provinces(drawn, names)
    with blame("borders"):
        position["borders"] = _borders(drawn, names)
    if drawn.coordinates:
        with blame("coordinates"):
            places = _by_province(drawn.coordinates, names)
            if missing := [name for name in names.names if name not in places]:
                raise InputError(f"{missing[0]}: is missing; give every province's, or none")
        position["coordinates"] = {name: list(places[name]) for name in names.names}
    return check_position(validate(Position, position))


def _by_province(table: Json, names: Names) -> Json:
    refuse_repeats("province", list(table), names.index)
    return {names.spelling(name): value for name, value in table.items()}


def _borders(drawn: DrawnScenario, names: Names) -> list[list[str]]:
    """A border may be given from either side, or from both."""
    ends = set[tuple[int, ...]]()
    for name, neighbours in _by_province(drawn.borders, names).items():
        with blame(name):
            refuse_repeats("neighbour", neighbours, names.index)
            if name in map(names.spelling, neighbours):
                raise InputError("cannot border itself")
            ends |= {tuple(sorted((names.index(name), names.index(other)))) for other in neighbours}
        if len(ends) > MAX_BORDERS:
            raise InputError(f"are more than the limit of {MAX_BORDERS:,}")
    return [[names.names[end] for end in border] for border in sorted(ends)]


def _provinces(drawn: DrawnScenario, names: Names) -> Json:
    provinces: Json = {name: {"owner": None, "divisions": drawn.neutral_divisions} for name in names.names}
    for index, faction in enumerate(drawn.factions):
        with blame(f"factions: {entry_place(index, faction.name)}"):
            refuse_repeats("province", faction.provinces, names.index)
            held = list(dict.fromkeys(map(names.spelling, [faction.capital, *faction.provinces])))
            if faction.divisions < len(held):
                raise InputError(f"divisions: its {len(held)} provinces need one each")
            for name in held:
                if owner := provinces[name]["owner"]:
                    raise InputError(f"{name!r} is already a province of {owner!r}")
                provinces[name] = {"owner": faction.name, "divisions": GARRISON}
            provinces[held[0]]["divisions"] += faction.divisions - len(held)
    with blame("divisions"):
        for name, divisions in _by_province(drawn.divisions, names).items():
            if provinces[name]["owner"] and not divisions:
                raise InputError(f"{name}: a faction's province holds at least 1")
            provinces[name]["divisions"] = divisions
    return provinces

"""Scenario files: a game master's short form of an opening position, or a recipe for random maps."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..inputs import (
    MAX_OPENING_AMOUNT,
    Flag,
    InputError,
    Json,
    Keyword,
    Model,
    Name,
    Names,
    between,
    blame,
    entry_place,
    format_version,
    validate,
)
from .board import SYMBOLS, sector_name
from .constants import (
    MAX_EMPIRES,
    MAX_FLEETS,
    MAX_HP,
    MAX_SIDE,
    MAX_SYSTEMS,
    NOWHERE,
    UNITS_PER_ROUND,
    Terrain,
)
from .generator import Recipe, no_symmetry, symmetry
from .position import (
    Board,
    Cargo,
    Grid,
    Hp,
    Income,
    MaxFleets,
    Mettle,
    MonthLimit,
    Plan,
    Position,
    SectorName,
    VictorySystems,
    check_position,
    default_plan,
)

FORMAT_VERSION = 1
MAX_MENU_ENTRIES = 64

DEFAULT_LOADS = [[8, 8, 9], [5, 10, 10], [11, 7, 7], [15, 5, 5], [3, 11, 11], [1, 0, 1]]
# Chosen so that some mix of them is near the best of all 243 pure plans, for full and for drained holds.
DEFAULT_PLANS: list[Any] = [
    *("EBBRR", "EBRER", "EBRRE", "EBRRR", "ERBBR", "ERBER", "ERERB", "RBEBR", "RBREB", "RBREE", "REBRB"),
    *("RERBR", "RRBRE", "RREBB", "RREBE", "RRREB", "BBRER", "BEBRR", "BREBR", "BRERB", "BRREE", "BRRRE"),
]


def _plan_from_letters(plan: Any) -> Any:
    """`RBERB` is 5 R, then 5 B, and so on."""
    if not isinstance(plan, str):
        return plan
    letters = [letter for letter in plan.upper() if letter.isalnum()]
    if len(letters) != 5 or set(letters) - set("ERB"):
        raise ValueError("must be five letters from E, R and B, or five rows of [E, R, B, M]")
    return [[UNITS_PER_ROUND * (letter == column) for column in "ERBM"] for letter in letters]


WrittenPlan = Annotated[Plan, BeforeValidator(_plan_from_letters)]
OpeningStock = Annotated[
    list[Annotated[int, between(0, MAX_OPENING_AMOUNT)]], Field(min_length=4, max_length=4)
]
_MenuLength = Field(min_length=1, max_length=MAX_MENU_ENTRIES, validate_default=True)


class Menus(Model):
    loads: Annotated[list[Cargo], _MenuLength] = DEFAULT_LOADS
    plans: Annotated[list[WrittenPlan], _MenuLength] = DEFAULT_PLANS


class Wealth(Model):
    name: Name
    income: Income
    stock: OpeningStock = Field(default_factory=lambda: [0, 0, 0, 0])


class PlacedSystem(Wealth):
    sector: SectorName
    owner: Name | None = None


class Squadron(Model):
    count: Annotated[int, between(1, MAX_FLEETS)] = 1
    hp: Hp = MAX_HP
    cargo: Cargo
    mettle: Mettle = 0
    plan: WrittenPlan = Field(default_factory=default_plan)


class PlacedSquadron(Squadron):
    empire: Name
    sector: SectorName


class Generator(Model):
    """Each `owned` and `unowned` system is repeated for every empire."""

    size: Annotated[int, between(5, MAX_SIDE - 1)]
    symmetric: Flag = True
    hazard_percent: Annotated[int, between(0, 50)] = 30
    owned: Annotated[list[Wealth], Field(min_length=1, max_length=MAX_SYSTEMS)]
    unowned: Annotated[list[Wealth], Field(max_length=MAX_SYSTEMS)] = Field(default_factory=list)
    centre: Wealth | None = None
    well: Flag = True
    fleets: Squadron


class Settings(Model):
    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = 1
    game: Annotated[Literal["isis"], Keyword]
    description: str = ""
    grid: Grid = "square"
    max_fleets: MaxFleets = 24
    month_limit: MonthLimit = 30
    victory_systems: VictorySystems | None = None
    losers_stand: Flag = False
    empires: Annotated[list[Name], Field(min_length=2, max_length=MAX_EMPIRES)]
    menus: Menus = Field(default_factory=Menus)


class DrawnScenario(Settings):
    board: Board
    well: SectorName | None = None
    systems: Annotated[list[PlacedSystem], Field(min_length=1, max_length=MAX_SYSTEMS)]
    fleets: Annotated[list[PlacedSquadron], Field(max_length=MAX_EMPIRES * MAX_FLEETS)] = Field(
        default_factory=list
    )


class GeneratedScenario(Settings):
    generator: Generator


@dataclass(frozen=True)
class IsisScenario:
    game = "isis"
    name: str
    opening: Position  # with a recipe, its terrain and places are drawn anew for each game
    menus: Menus
    recipe: Recipe | None = None

    @property
    def seat_names(self) -> tuple[str, ...]:
        return tuple(empire.name for empire in self.opening.empires)


def from_position(content: Json, name: str) -> IsisScenario:
    return IsisScenario(name, check_position(validate(Position, content)), Menus())


def from_toml(content: Json, name: str) -> IsisScenario:
    if any(key.lower() == "generator" for key in content):
        generated = validate(GeneratedScenario, content)
        with blame("generator"):
            drawn, recipe = _placeholder(generated)
    else:
        drawn, recipe = validate(DrawnScenario, content), None
    return IsisScenario(name, _opening(drawn), drawn.menus, recipe)


def _opening(drawn: DrawnScenario) -> Position:
    with blame("empires"):
        empires = Names("empire", drawn.empires)
    position = drawn.model_dump(include=set(Position.model_fields)) | {"month": 1, "fleets": []}
    position["victory_systems"] = drawn.victory_systems or len(drawn.systems) * 3 // 4 + 1
    position["empires"] = [{"name": name, "next_fleet": 1, "score": 0, "out": None} for name in drawn.empires]
    board = check_position(validate(Position, position))
    numbers = Counter[str]()
    for index, squadron in enumerate(drawn.fleets):
        with blame(f"fleets: {entry_place(index)}"):
            with blame("empire"):
                empire = empires.spelling(squadron.empire)
            board.refuse_edge(squadron.sector)
            if numbers[empire] + squadron.count > drawn.max_fleets:
                raise InputError(f"gives {empire!r} more fleets than max_fleets, {drawn.max_fleets}")
        for _ in range(squadron.count):
            numbers[empire] += 1
            position["fleets"].append(squadron.model_dump(exclude={"count"}) | {"number": numbers[empire]})
    for empire in position["empires"]:
        empire["next_fleet"] += numbers[empire["name"]]
        if not numbers[empire["name"]] and all(system.owner != empire["name"] for system in board.systems):
            raise InputError(f"empires: {empire['name']!r} starts with no system and no fleet")
    return check_position(validate(Position, position))


def _placeholder(scenario: GeneratedScenario) -> tuple[DrawnScenario, Recipe]:
    """An opening with the right pieces in arbitrary places, and the recipe that places them."""
    generator, empires = scenario.generator, scenario.empires
    size, sets = generator.size, [*generator.owned, *generator.unowned]
    if size % 2 == 0:
        raise InputError("size: must be odd, so that the board has a centre")
    images, sites = symmetry(scenario.grid, size, len(empires)) if generator.symmetric else no_symmetry(size)
    if (count := len(sets) * len(empires)) > min(len(sites) // 2, MAX_SYSTEMS - bool(generator.centre)):
        raise InputError(
            f"{count} systems are too many for a board of size {size} (and {MAX_SYSTEMS} at most)"
        )
    places = iter(sector_name(site % size, site // size) for site in sites.tolist())
    centre = sector_name(size // 2, size // 2)
    systems = [
        wealth.model_dump()
        | {"name": f"{wealth.name} {seat + 1}", "sector": next(places)}
        | {"owner": empire if number < len(generator.owned) else None}
        for number, wealth in enumerate(sets)
        for seat, empire in enumerate(empires)
    ]
    systems += [generator.centre.model_dump() | {"sector": centre}] if generator.centre else []
    fleets = [generator.fleets.model_dump() | {"empire": empire, "sector": centre} for empire in empires]
    drawn = scenario.model_dump(exclude={"generator"}) | {"systems": systems, "fleets": fleets}
    drawn |= {"board": [SYMBOLS[Terrain.OPEN] * size] * size, "well": centre if generator.well else None}
    recipe = Recipe(
        images=images,
        sites=sites,
        seats=len(empires),
        is_symmetric=generator.symmetric,
        width=size,
        is_hex=scenario.grid == "hex",
        well=size * size // 2 if generator.well else NOWHERE,
        sets=len(sets),
        owned_sets=len(generator.owned),
        hazard_sectors=int((images[0] != NOWHERE).sum()) * generator.hazard_percent // 100,
    )
    return validate(DrawnScenario, drawn), recipe

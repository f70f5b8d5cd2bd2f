"""A position in the adjudication format, and the checks that make it safe to hand to the kernels."""

from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..inputs import (
    MAX_INCOME,
    MAX_OPENING_AMOUNT,
    MAX_TURNS,
    Count,
    Flag,
    InputError,
    Keyword,
    Model,
    Name,
    Names,
    OpenModel,
    as_keyword,
    between,
    blame,
    entry_place,
    refuse_repeats,
)
from .constants import BASE_INCOME, CAPITAL_CLOCK, MAX_BORDERS, MAX_FACTIONS, MAX_PROVINCES, MAX_REGIONS


def _game(name: Any) -> Any:
    return as_keyword(name.replace("'", "")) if isinstance(name, str) else name


GameName = Annotated[Literal["jaehadar"], BeforeValidator(_game)]
Bonus = Annotated[int, between(0, MAX_INCOME)]
RoundLimit = Annotated[int, between(1, MAX_TURNS)]
ProvincesPerPoint = Annotated[int, between(1, MAX_INCOME)]
ProvinceNames = Annotated[list[Name], Field(min_length=1, max_length=MAX_PROVINCES)]
Border = Annotated[list[Name], Field(min_length=2, max_length=2)]


class RegionEntry(OpenModel):
    name: Name
    bonus: Bonus
    provinces: ProvinceNames


class FactionEntry(OpenModel):
    name: Name
    capital: Name
    turns_left: Annotated[int, between(1, CAPITAL_CLOCK)] | None
    out: Annotated[int, between(1, MAX_FACTIONS)] | None


class ProvinceEntry(OpenModel):
    owner: Name | None
    divisions: Count


class UnderWay(Model):
    """How far a turn has got, in a position that is taken in the middle of one."""

    stage: Annotated[Literal["deploy", "attack", "move"], Keyword]
    points: Count = 0


class Position(OpenModel):
    game: GameName
    round: Annotated[int, between(1, MAX_TURNS + 1)]
    turn: Name
    round_limit: RoundLimit
    provinces_per_point: ProvincesPerPoint
    fog: Flag = False
    under_way: UnderWay | None = None
    regions: Annotated[list[RegionEntry], Field(min_length=1, max_length=MAX_REGIONS)]
    borders: Annotated[list[Border], Field(max_length=MAX_BORDERS)]
    factions: Annotated[list[FactionEntry], Field(min_length=2, max_length=MAX_FACTIONS)]
    provinces: Annotated[dict[Name, ProvinceEntry], Field(max_length=MAX_PROVINCES)]

    @cached_property
    def faction_names(self) -> Names:
        return Names("faction", (faction.name for faction in self.factions))

    @cached_property
    def province_names(self) -> Names:
        return province_names(self.regions)

    @cached_property
    def border_ends(self) -> list[tuple[int, int]]:
        """Each border once, though it be given from both sides."""
        index = self.province_names.index
        pairs = ((index(one), index(other)) for one, other in self.borders)
        return list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))


class _ProvinceNames(Names):
    def index(self, name: str) -> int:
        try:
            return super().index(name)
        except InputError as error:
            raise InputError(f"{error} (it is in no region)") from None


def province_names(regions: list[Any]) -> Names:
    """In the map's order."""
    with blame("regions"):
        Names("region", (region.name for region in regions))
        if (count := sum(len(region.provinces) for region in regions)) > MAX_PROVINCES:
            raise InputError(f"hold {count:,} provinces; the limit is {MAX_PROVINCES}")
        return _ProvinceNames("province", (name for region in regions for name in region.provinces))


def check_position(position: Position) -> Position:
    """Check what no single field shows, and that the game is still on. Names get their first spelling."""
    position.province_names  # noqa: B018 (refuses repeats)
    with blame("factions"):
        position.faction_names  # noqa: B018
    with blame("borders"):
        _check_borders(position)
    with blame("provinces"):
        _check_provinces(position)
    with blame("factions"):
        _check_factions(position)
    with blame("turn"):
        faction = position.factions[position.faction_names.index(position.turn)]
        if faction.out:
            raise InputError(f"{faction.name!r} is out")
    position.turn = faction.name
    if position.round > position.round_limit:
        raise InputError(f"round: the game is over, as round {position.round_limit} has been played")
    _check_amounts(position)
    return position


def _check_borders(position: Position) -> None:
    names = position.province_names
    spelt = set(names.names)
    for index, border in enumerate(position.borders):
        if border[0] != border[1] and spelt.issuperset(border):
            continue
        with blame(entry_place(index)):
            border[:] = map(names.spelling, border)
            if border[0] == border[1]:
                raise InputError(f"{border[0]!r} cannot border itself")
    mainland, *islands = sorted(_joined(len(names.names), position.border_ends), key=len, reverse=True)
    if islands:
        cut_off = ", ".join(repr(names.names[index]) for index in sorted(islands[0])[:8])
        raise InputError(
            f"the map is not connected: no way leads from {names.names[min(mainland)]!r} to {cut_off}"
        )


def _joined(provinces: int, borders: list[tuple[int, int]]) -> list[list[int]]:
    """The connected parts. Importing a graph library would take longer than the rest of an adjudication."""
    part_of = {province: [province] for province in chain(*borders, range(provinces))}
    for one, other in borders:
        if part_of[one] is not part_of[other]:
            smaller, larger = sorted((part_of[one], part_of[other]), key=len)
            larger += smaller
            part_of |= dict.fromkeys(smaller, larger)
    return list({part[0]: part for part in part_of.values()}.values())


def _check_provinces(position: Position) -> None:
    names = position.province_names
    refuse_repeats("province", list(position.provinces), names.index)
    entries = {names.spelling(name): entry for name, entry in position.provinces.items()}
    for name in names.names:
        with blame(name):
            if name not in entries:
                raise InputError("is missing")
            entry = entries[name]
            if entry.owner is not None:
                with blame("owner"):
                    entry.owner = position.faction_names.spelling(entry.owner)
                if entry.divisions == 0:
                    raise InputError("divisions: a faction's province holds at least 1")
    position.provinces = {name: entries[name] for name in names.names}


def _check_factions(position: Position) -> None:
    places = sorted(faction.out for faction in position.factions if faction.out)
    if places != list(range(1, len(places) + 1)):
        raise InputError("out: must be 1 for the first faction that went out, 2 for the second, and so on")
    if len(position.factions) - len(places) < 2:
        raise InputError("the game is over, as fewer than two are left")
    for index, faction in enumerate(position.factions):
        with blame(entry_place(index, faction.name)):
            _check_faction(position, faction)
    refuse_repeats("capital", [faction.capital for faction in position.factions])


def _check_faction(position: Position, faction: FactionEntry) -> None:
    with blame("capital"):
        faction.capital = position.province_names.spelling(faction.capital)
    holder = position.provinces[faction.capital].owner
    holds_any = any(province.owner == faction.name for province in position.provinces.values())
    if faction.out:
        if holds_any or faction.turns_left:
            raise InputError("is out, so it has no provinces and no turns_left")
    elif not holds_any:
        raise InputError("holds no province, so it must be out")
    elif holder is None:
        raise InputError(f"capital: {faction.capital!r} has no owner")
    elif (holder == faction.name) != (faction.turns_left is None):
        raise InputError(
            f"turns_left: must be null while it holds its capital, and else 1 to {CAPITAL_CLOCK}"
        )


def _check_amounts(position: Position) -> None:
    """The limit grows as fast as armies can, so whatever play makes of a valid position loads again."""
    provinces, under_way = position.provinces, position.under_way
    most_income = BASE_INCOME + len(provinces) + sum(region.bonus for region in position.regions)
    points = under_way.points if under_way else 0
    if under_way and points > (most := most_income if under_way.stage == "deploy" else 0):
        raise InputError(f"under_way: points: at most {most:,} can be left at the stage {under_way.stage!r}")
    incomes = (position.round - 1) * len(position.factions) + position.faction_names.index(position.turn)
    incomes += under_way is not None
    largest = max(provinces, key=lambda name: provinces[name].divisions)
    if not incomes and provinces[largest].divisions > MAX_OPENING_AMOUNT:
        raise InputError(
            f"provinces: {largest}: divisions: is over the opening limit of {MAX_OPENING_AMOUNT:,}"
        )
    limit = MAX_OPENING_AMOUNT * len(provinces) + most_income * incomes
    if points + sum(province.divisions for province in provinces.values()) > limit:
        raise InputError(f"provinces: the divisions are over the limit of {limit:,} in all, for this turn")

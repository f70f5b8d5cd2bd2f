"""What the networks are told beyond the observation: where each army could get to, and with what chance."""

from typing import Annotated, NamedTuple

import numpy as np

from ...engine.bulk import fill_bytes
from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.odds import forecast
from ...engine.kernel import Scratch, entry, small_kernel
from ...engine.records import Array, Table, dtype_of
from ...engine.spans import as_records
from ...envs.jaehadar.actions import SHARES, share_of
from ...envs.jaehadar.features import COUNT_SCALE, squashed, squashed_count
from ...envs.jaehadar.view import Tables, tables_of
from ...envs.layout import Feature
from .council import amount, index
from .marches import (
    BREACH,
    HOME,
    MOST_DIVISIONS,
    PRESSURE,
    Marches,
    chance_of,
    chart_marches,
    divisions_in,
    toll_of,
)

_DISTANT = 200  # divisions: any dearer march looks the same

ByShare = Annotated[Array, np.float32, (SHARES,)]


class TurnOutlook:
    menace: Feature  # the best chance that a rival has of marching to the seat's capital
    strike: Feature  # and the seat of marching to a rival's
    spoils: Feature  # the most that such a chance, times that rival's income, comes to
    captive_income: Feature  # of rivals without their capitals, if the seat holds one
    captive_peril: Feature  # the chance of losing that capital again
    doomed_income: Feature  # the same, if it holds none
    army: Feature  # the seat's largest
    hostile_army: Feature
    army_share: Feature  # of all spare divisions
    bonus_in_peril: Feature
    bonus_within_reach: Feature


class FactionOutlook:
    spare: Feature
    army: Feature
    menace: Feature
    strike: Feature
    riposte: Feature  # what it could send to retake a capital


class RegionOutlook:
    toll: Feature  # for all of it that the seat lacks
    gates: Feature  # borders with other regions
    peril: Feature
    own_spare: Feature
    approaches: Feature  # its provinces that the seat borders on


class ProvinceOutlook:
    """The quarry is the rival's capital that is cheapest to march to."""

    march: Feature
    quarry_income: Feature
    riposte: Feature
    strike: Feature  # the chance that its spare divisions and a turn's income take the quarry
    home_march: Feature
    breach_march: Feature  # to a region that a rival holds whole
    pressure: Feature  # the largest army that a rival could bring, from however far
    peril: Feature
    menace: Feature  # that army's chance of going on to the seat's capital
    own_neighbours: Feature
    hostile_neighbours: Feature
    lone_neighbours: Feature  # not the seat's, with one division or none
    neighbours_spare: Feature  # the rivals'


class FrontOutlook:
    """For an attack with each share of the points."""

    survivors: ByShare
    strike: ByShare
    keep: ByShare  # that it takes the quarry and then matches the riposte
    completion: ByShare  # that it takes the rest of the region


class Outlook(NamedTuple):
    """Rows of `provinces` and `fronts` are written only where the observation has forecasts."""

    turn: TurnOutlook
    factions: Table[FactionOutlook]
    regions: Table[RegionOutlook]
    provinces: Table[ProvinceOutlook]
    fronts: Table[FrontOutlook]


RECORDS = (TurnOutlook, FactionOutlook, RegionOutlook, ProvinceOutlook, FrontOutlook)
_TURN, _FACTION, _REGION, _PROVINCE, _FRONT = map(dtype_of, RECORDS)


@entry
def look_ahead(
    row: int,
    observations: Array,
    bounds: tuple[int, ...],
    odds: Array,
    notes: Scratch,
    out: tuple[Array, ...],
) -> None:
    """`out` has an array of floats for each of the RECORDS, with a row for each observation."""
    seen, marches = tables_of(observations[row], bounds), Marches(*notes.arrays)
    fill_bytes(out[0][row], 0)
    fill_bytes(out[1][row], 0)
    fill_bytes(out[2][row], 0)
    outlook = Outlook(
        as_records(out[0][row], _TURN)[0],
        as_records(out[1][row], _FACTION),
        as_records(out[2][row], _REGION),
        as_records(out[3][row], _PROVINCE),
        as_records(out[4][row], _FRONT),
    )
    chart_marches(seen, marches)
    _count_armies(seen, marches, outlook)
    _count_neighbours(seen, marches, outlook)
    for number in range(len(seen.provinces)):
        if seen.provinces[number].frontier:
            _foresee_province(seen, marches, odds, outlook, number)
    for border in range(len(marches.ends)):
        one, other = marches.ends[border]
        if seen.provinces[one].own != seen.provinces[other].own:
            side = int(seen.provinces[other].own)
            source, target = marches.ends[border, side], marches.ends[border, 1 - side]
            _foresee_attack(seen, marches, odds, outlook, source, target, outlook.fronts[border])
    _sum_up(seen, outlook)


@small_kernel
def _count_armies(seen: Tables, marches: Marches, outlook: Outlook) -> None:
    """Armies and tolls stay in divisions until `_sum_up`."""
    for number in range(len(seen.provinces)):
        province, spare, costs = seen.provinces[number], marches.spare[number], marches.costs[number]
        region, owner = outlook.regions[index(province.region)], index(province.owner)
        region.toll += (1 - province.own) * toll_of(marches, number)
        region.own_spare += province.own * spare
        region.approaches += (1 - province.own) * province.frontier
        if province.own + province.hostile:
            faction, army = outlook.factions[owner], spare + marches.incomes[owner]
            faction.spare, faction.army = faction.spare + spare, max(faction.army, spare)
            if province.hostile:
                faction.menace = max(faction.menace, chance_of(army, costs[HOME]))
                relief = (costs[owner] > 0) * max(spare - costs[owner] // 2, 0)
                faction.riposte = max(faction.riposte, marches.incomes[owner] + relief)
        if province.frontier:
            row = outlook.provinces[number]
            row.pressure = row.own_neighbours = row.hostile_neighbours = 0
            row.lone_neighbours = row.neighbours_spare = 0


@small_kernel
def _count_neighbours(seen: Tables, marches: Marches, outlook: Outlook) -> None:
    for ends in marches.ends:
        for side in range(2):
            here, there = ends[side], ends[1 - side]
            province, neighbour = seen.provinces[here], seen.provinces[there]
            outlook.regions[index(province.region)].gates += province.region != neighbour.region
            if province.frontier:
                row, spare = outlook.provinces[here], marches.spare[there]
                row.pressure = max(row.pressure, -marches.costs[there, PRESSURE] - toll_of(marches, there))
                row.own_neighbours += neighbour.own
                row.hostile_neighbours += neighbour.hostile
                row.lone_neighbours += (1 - neighbour.own) * (spare == 0)
                row.neighbours_spare += neighbour.hostile * spare


@small_kernel
def _distance(cost: int) -> float:
    return squashed_count(min(cost, _DISTANT))


@small_kernel
def _quarry(seen: Tables, costs: Array) -> int:
    quarry = 1
    for rival in range(2, len(seen.factions)):
        quarry = rival if costs[rival] < costs[quarry] else quarry
    return quarry


@small_kernel
def _foresee_province(seen: Tables, marches: Marches, odds: Array, outlook: Outlook, number: int) -> None:
    province, row, costs = seen.provinces[number], outlook.provinces[number], marches.costs[number]
    quarry, pressure = _quarry(seen, costs), int(row.pressure)
    rival, region = outlook.factions[quarry], outlook.regions[index(province.region)]
    row.march, row.quarry_income = _distance(costs[quarry]), seen.factions[quarry].income
    row.home_march, row.breach_march = _distance(costs[HOME]), _distance(costs[BREACH])
    row.riposte, row.pressure = squashed(rival.riposte), squashed_count(pressure)
    row.menace, row.strike, row.peril = chance_of(pressure, toll_of(marches, number) + costs[HOME]), 0, 0
    row.own_neighbours, row.hostile_neighbours = (
        squashed(row.own_neighbours),
        squashed(row.hostile_neighbours),
    )
    row.lone_neighbours, row.neighbours_spare = squashed(row.lone_neighbours), squashed(row.neighbours_spare)
    if province.own:
        row.strike = chance_of(marches.spare[number] + marches.incomes[0], costs[quarry])
        row.peril = forecast(odds, pressure, marches.spare[number] + GARRISON)[0]
        rival.strike, region.peril = max(rival.strike, row.strike), max(region.peril, row.peril)
        if province.capital < 0:
            outlook.turn.captive_peril = max(outlook.turn.captive_peril, row.peril, 0.01)


@small_kernel
def _foresee_attack(
    seen: Tables, marches: Marches, odds: Array, outlook: Outlook, source: int, target: int, row: FrontOutlook
) -> None:
    province, points = seen.provinces[target], min(amount(seen.turn.points), MOST_DIVISIONS)
    quarry, region = _quarry(seen, marches.costs[target]), outlook.regions[index(province.region)]
    march = toll_of(marches, target) + marches.costs[target, quarry]
    for share in range(SHARES):
        army = marches.spare[source] + share_of(points, share)
        row.survivors[share] = squashed(forecast(odds, army, divisions_in(province))[1])
        row.strike[share] = chance_of(army, march)
        row.keep[share] = chance_of(army, march + int(outlook.factions[quarry].riposte))
        row.completion[share] = chance_of(army, int(region.toll))


@small_kernel
def _sum_up(seen: Tables, outlook: Outlook) -> None:
    turn, own, spare, captive_income = outlook.turn, outlook.factions[0], 1.0, 0.0
    for seat in range(len(seen.factions)):
        spare += outlook.factions[seat].spare
    turn.army_share, at_hand = own.spare / spare, int(own.army) + amount(seen.turn.income)
    for seat in range(len(seen.factions)):
        row, faction = outlook.factions[seat], seen.factions[seat]
        row.spare, row.army, row.riposte = squashed(row.spare), squashed(row.army), squashed(row.riposte)
        if seat:
            turn.menace, turn.strike = max(turn.menace, row.menace), max(turn.strike, row.strike)
            turn.spoils = max(turn.spoils, row.strike * faction.income)
            turn.hostile_army = max(turn.hostile_army, row.army)
            captive_income = max(captive_income, faction.income * (faction.clock > 0))
    turn.army, turn.captive_income = own.army, captive_income * (turn.captive_peril > 0)
    turn.doomed_income = captive_income - turn.captive_income
    for number in range(len(seen.regions)):
        row, region = outlook.regions[number], seen.regions[number]
        if region.missing:
            reach = region.bonus * chance_of(at_hand, int(row.toll)) * (row.approaches > 0)
            turn.bonus_within_reach = max(turn.bonus_within_reach, reach)
        else:
            turn.bonus_in_peril += region.bonus * row.peril
        row.toll, row.own_spare, row.gates = squashed(row.toll), squashed(row.own_spare), squashed(row.gates)
        row.approaches = squashed(row.approaches)
    turn.bonus_in_peril = squashed(turn.bonus_in_peril * COUNT_SCALE)

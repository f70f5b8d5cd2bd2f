"""The features of an observation and of the all-seeing state. docs/isis-environment.md has their scales."""

from typing import Annotated

import numpy as np

from ...engine.isis.constants import RESOURCES, ROUNDS
from ...engine.isis.position import Position
from ...engine.records import Array
from ..layout import Block, Feature, Layout

COORDINATE_SCALE = 16.0
MONTHS_SCALE = 4.0
PLANES = ("terrain", "freshness", "hostile_hp")

Three = Annotated[Array, np.float32, (3,)]
Four = Annotated[Array, np.float32, (4,)]


class RaceFeatures:
    """How the game stands, from what is public. The rival is the best of those not out."""

    month: Feature
    months_left: Feature
    lead: Feature
    final_lead: Feature  # if no system changed hands again
    own_systems: Feature
    rival_systems: Feature
    unowned_systems: Feature
    rivals: Feature
    losers_stand: Feature


class SummaryFeatures:
    fleets: Feature
    room_for_fleets: Feature
    own_hp: Feature
    hostile_hp: Feature
    potential: Feature
    richest_potential: Feature
    combats: Feature
    habits: Annotated[Array, np.float32, (ROUNDS, RESOURCES)]


class EmpireFeatures:
    score: Feature
    systems: Feature
    out: Feature


class PlaceFeatures:
    """What is public about a system."""

    own: Feature
    hostile: Feature
    owner: Feature
    owner_lead: Feature
    income: Four
    column: Feature
    row: Feature
    by_well: Feature
    months_held: Feature
    own_system_months: Feature
    hostile_system_months: Feature


class IntelFeatures:
    stock: Four
    can_build: Feature
    freshness: Feature
    hostile_hp: Three
    own_hp: Three
    own_fleet_months: Feature


class FleetFeatures:
    present: Feature
    hp: Feature
    cargo: Three
    mettle: Feature
    column: Feature
    row: Feature
    in_hazard: Feature
    by_well: Feature
    in_port: Feature
    companions_hp: Feature
    seniors: Feature  # friendly fleets here with lower numbers, which load first
    hostile_hp_here: Feature
    hostile_hp_near: Feature


class SideFeatures:
    """The truth about one side's fleets and systems, summed."""

    fleets: Feature
    hp: Feature
    cargo: Three
    mettle: Feature
    stock: Four
    income: Four


class ContestFeatures:
    """The truth about a system: the forces at it, and one, two and three months away."""

    stock: Four
    own_hp: Four
    hostile_hp: Four
    own_supplies: Four
    hostile_supplies: Four


class TrueFleetFeatures:
    present: Feature
    owner: Feature
    hp: Feature
    cargo: Three
    mettle: Feature
    column: Feature
    row: Feature


def observation_layout(opening: Position) -> Layout:
    systems = len(opening.systems)
    return Layout(
        race=Block.of(RaceFeatures),
        empires=Block.of(EmpireFeatures, len(opening.empires)),
        places=Block.of(PlaceFeatures, systems),
        summary=Block.of(SummaryFeatures),
        intel=Block.of(IntelFeatures, systems),
        fleets=Block.of(FleetFeatures, opening.max_fleets),
        routes=Block((opening.max_fleets, systems)),
        **{plane: Block((len(opening.board), opening.width)) for plane in PLANES},
    )


def state_layout(opening: Position) -> Layout:
    systems, seats = len(opening.systems), len(opening.empires)
    return Layout(
        race=Block.of(RaceFeatures),
        empires=Block.of(EmpireFeatures, seats),
        places=Block.of(PlaceFeatures, systems),
        sides=Block.of(SideFeatures, 2),
        contests=Block.of(ContestFeatures, systems),
        fleets=Block.of(TrueFleetFeatures, seats * opening.max_fleets),
        terrain=Block((len(opening.board), opening.width)),
    )

"""The features of an observation and of the all-seeing state. A number after a type divides that feature."""

from typing import Annotated

import numpy as np

from ...engine.isis.constants import RESOURCES, ROUNDS
from ...engine.isis.position import Position
from ...engine.isis.tracking import FORGOTTEN_AFTER
from ...engine.records import Array
from ..layout import Block, Feature, Layout

COORDINATE_SCALE = 16.0
MONTHS_SCALE = 4.0
CARGO_SCALE = 10.0
_FRESH = float(FORGOTTEN_AFTER)
PLANES = {"terrain": 2.0, "freshness": _FRESH, "hostile_hp": 50.0}

Three = Annotated[Array, np.float32, (3,)]
Four = Annotated[Array, np.float32, (4,)]


class RaceFeatures:
    """How the game stands, from what is public. The rival is the best of those not out."""

    month: Annotated[Feature, 20.0]
    months_left: Annotated[Feature, 20.0]
    lead: Annotated[Feature, 20.0]
    final_lead: Annotated[Feature, 30.0]  # if no system changed hands again
    own_systems: Feature
    rival_systems: Feature
    unowned_systems: Feature
    rivals: Annotated[Feature, 4.0]
    losers_stand: Feature


class SummaryFeatures:
    fleets: Annotated[Feature, 8.0]
    room_for_fleets: Annotated[Feature, 4.0]
    own_hp: Annotated[Feature, 200.0]
    hostile_hp: Annotated[Feature, 200.0]
    potential: Annotated[Feature, 30.0]
    richest_potential: Annotated[Feature, 12.0]
    combats: Annotated[Feature, 10.0]
    habits: Annotated[Array, np.float32, (ROUNDS, RESOURCES)]


class EmpireFeatures:
    score: Feature
    systems: Feature
    out: Feature


class PlaceFeatures:
    """What is public about a system."""

    own: Feature
    hostile: Feature
    owner: Annotated[Feature, 8.0]
    owner_lead: Annotated[Feature, 20.0]
    income: Annotated[Four, 10.0]
    column: Annotated[Feature, COORDINATE_SCALE]
    row: Annotated[Feature, COORDINATE_SCALE]
    by_well: Feature
    months_held: Annotated[Feature, 8.0]
    own_system_months: Annotated[Feature, MONTHS_SCALE]
    hostile_system_months: Annotated[Feature, MONTHS_SCALE]


class IntelFeatures:
    stock: Annotated[Four, 25.0]
    can_build: Feature
    freshness: Annotated[Feature, _FRESH]
    hostile_hp: Annotated[Three, 50.0]
    own_hp: Annotated[Three, 50.0]
    own_fleet_months: Annotated[Feature, MONTHS_SCALE]


class FleetFeatures:
    present: Feature
    hp: Annotated[Feature, 25.0]
    cargo: Annotated[Three, CARGO_SCALE]
    mettle: Annotated[Feature, 5.0]
    column: Annotated[Feature, COORDINATE_SCALE]
    row: Annotated[Feature, COORDINATE_SCALE]
    in_hazard: Feature
    by_well: Feature
    in_port: Feature
    companions_hp: Annotated[Feature, 50.0]
    seniors: Annotated[Feature, 2.0]  # friendly fleets here with lower numbers, which load first
    hostile_hp_here: Annotated[Feature, 50.0]
    hostile_hp_near: Annotated[Feature, 50.0]


class SideFeatures:
    """The truth about one side's fleets and systems, summed."""

    fleets: Annotated[Feature, 8.0]
    hp: Annotated[Feature, 200.0]
    cargo: Annotated[Three, 60.0]
    mettle: Annotated[Feature, 10.0]
    stock: Annotated[Four, 100.0]
    income: Annotated[Four, 40.0]


class ContestFeatures:
    """The truth about a system: the forces at it, and one, two and three months away."""

    stock: Annotated[Four, 25.0]
    own_hp: Annotated[Four, 50.0]
    hostile_hp: Annotated[Four, 50.0]
    own_supplies: Annotated[Four, 50.0]
    hostile_supplies: Annotated[Four, 50.0]


class ReadinessFeatures:
    """More about a system: what the sides know of it, and the state of the forces up to two months away."""

    freshness: Annotated[Feature, _FRESH]
    rivals_freshness: Annotated[Feature, _FRESH]  # the best informed one's
    known_hostile_hp: Annotated[Three, 50.0]
    own_vigour: Annotated[Three, 50.0]  # HP, as far as holds can feed it, and Mettle
    hostile_vigour: Annotated[Three, 50.0]
    own_starving_hp: Annotated[Three, 50.0]  # with Energel for two months at most
    hostile_starving_hp: Annotated[Three, 50.0]
    holders_hp: Annotated[Three, 50.0]  # of the rival that owns it


class TrueFleetFeatures:
    present: Feature
    owner: Annotated[Feature, 8.0]
    hp: Annotated[Feature, 25.0]
    cargo: Annotated[Three, 10.0]
    mettle: Annotated[Feature, 5.0]
    column: Annotated[Feature, COORDINATE_SCALE]
    row: Annotated[Feature, COORDINATE_SCALE]


def observation_layout(opening: Position) -> Layout:
    systems = len(opening.systems)
    return Layout(
        race=Block.of(RaceFeatures),
        empires=Block.of(EmpireFeatures, len(opening.empires)),
        places=Block.of(PlaceFeatures, systems),
        summary=Block.of(SummaryFeatures),
        intel=Block.of(IntelFeatures, systems),
        fleets=Block.of(FleetFeatures, opening.max_fleets),
        routes=Block((opening.max_fleets, systems), usual=MONTHS_SCALE),
        **{plane: Block((len(opening.board), opening.width), usual=usual) for plane, usual in PLANES.items()},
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
        terrain=Block((len(opening.board), opening.width), usual=PLANES["terrain"]),
        readiness=Block.of(ReadinessFeatures, systems),
    )

"""From flat observations to the live fleets and systems that the network works on."""

from functools import partial
from typing import NamedTuple, cast

import torch
from torch import Tensor

from ...engine.isis.board import PLACES, window_offset
from ...engine.isis.constants import ENERGEL, MAX_CARGO, RESOURCES, ROUNDS, UNITS_PER_ROUND
from ...engine.isis.routes import BANDS
from ...engine.isis.scenario import IsisScenario
from ...envs.isis import features
from ...envs.isis.actions import FLEET_HEADS, SYSTEM_HEADS, system_heads
from ...envs.isis.batch import IsisBatch
from ...envs.isis.features import CARGO_SCALE, COORDINATE_SCALE, MONTHS_SCALE, PLANES
from ...envs.layout import FEATURE_BOUND, Layout
from ..network import SCRIPTED_RIVALS, mask_logits, qualified_names, sum_by
from .neighbours import NEAR_MONTHS, within_months

_USUAL_NEIGHBOURS = 2


def _nearby_names(*names: str) -> list[str]:
    """Sums over the other systems within each number of months."""
    names = ("own", "hostile", "unowned", "foreign_energel", *names)
    return [f"within_{months + 1}.{name}" for months in range(NEAR_MONTHS) for name in names]


OVERVIEW_FEATURES = [*qualified_names(features.RaceFeatures, features.SummaryFeatures), "strength_of_habits"]
SYSTEM_FEATURES = [
    *qualified_names(features.PlaceFeatures, features.IntelFeatures),
    *_nearby_names("unscanned"),
]
FLEET_FEATURES = [
    *qualified_names(features.FleetFeatures),
    *(f"{kind}_{resource}" for kind in ("shortage", "companions_cargo") for resource in range(RESOURCES)),
]
TRIP_FEATURES = (
    "there",
    "next_month",
    "in_two_months",
    "months",
    "allies_by_then",
    "foes_by_then",
    "blackout",
)
TRUE_OVERVIEW_FEATURES = [
    *qualified_names(features.RaceFeatures),
    *(f"{side}.{name}" for side in ("own", "rivals") for name in qualified_names(features.SideFeatures)),
    SCRIPTED_RIVALS,
]
TRUE_SYSTEM_FEATURES = [
    *qualified_names(features.PlaceFeatures, features.ContestFeatures, features.ReadinessFeatures),
    *_nearby_names(),
]


class Encoded(NamedTuple):
    """S samples have K systems each, and F fleets in all."""

    overview: Tensor  # [S, features]
    systems: Tensor  # [S, K, features]
    fleets: Tensor  # [F, features]
    owner: Tensor  # [F]: the sample
    nearest: Tensor  # [F]: the nearest system, as sample * K + system
    trips: Tensor  # [F, K, TRIP_FEATURES]
    hp: Tensor  # [F, 1]
    nearby: Tensor  # [PLANES, 24, F]
    fleet_masks: Tensor  # [choices of a fleet, F]
    system_masks: Tensor  # [choices of a system, S * K]
    fleet_places: Tensor  # [F]: of each fleet's first head
    system_places: Tensor  # [S * K]
    loads: Tensor  # the menus, as features
    plans: Tensor


class Encoder:
    def __init__(self, batch: IsisBatch) -> None:
        self._layout, self._heads = batch.layout, len(batch.heads)
        self._surroundings = _Surroundings(batch.layout, batch)
        self._max_fleets, self._systems = batch.layout.blocks["routes"].shape
        self._fleet_choices = int(batch.head_starts[FLEET_HEADS])
        self._height, self._width = batch.layout.blocks["terrain"].shape
        constant = partial(torch.tensor, device=batch.device.memory)
        self._loads = constant(batch.menus.loads * (3 / MAX_CARGO) - 1, dtype=torch.float32)
        plans = constant(batch.menus.plans / UNITS_PER_ROUND, dtype=torch.float32)
        self._plans = torch.cat([plans.flatten(1), plans.sum(1) / 2], 1)
        self._steps = constant([window_offset(place, self._width) for place in range(1, PLACES)])

    def __call__(self, observation: Tensor, mask: Tensor) -> Encoded:
        blocks, device, samples = self._layout.views(observation), observation.device, len(observation)
        owner, slot = self._layout.feature(observation, "fleets", "present").nonzero(as_tuple=True)
        fleets, months = blocks["fleets"][owner, slot], blocks["routes"][owner, slot] * MONTHS_SCALE
        split = self._max_fleets * self._fleet_choices
        fleet_masks = mask[:, :split].unflatten(1, (self._max_fleets, -1))[owner, slot]
        system_masks = mask[:, split:].reshape(-1, sum(system_heads()))
        system_places = self._max_fleets * FLEET_HEADS + SYSTEM_HEADS * torch.arange(
            self._systems, device=device
        )
        hostile, freshness = self._of(blocks, "places", "hostile"), self._of(blocks, "intel", "freshness")
        around = self._surroundings(blocks, hostile * (1 - freshness))
        habits = self._of(blocks, "summary", "habits_0", ROUNDS * RESOURCES).norm(dim=1, keepdim=True)
        sector = self._sectors(fleets)
        return Encoded(
            overview=torch.cat([blocks["race"], blocks["summary"], habits], 1),
            systems=torch.cat([blocks["places"], blocks["intel"], *around], 2),
            fleets=torch.cat([fleets, *self._supplies(fleets, owner, sector, samples)], 1),
            owner=owner,
            nearest=owner * self._systems + months.argmin(1),
            trips=self._trips(blocks, fleets, owner, months),
            hp=self._of_fleets(fleets, "hp"),
            nearby=self._nearby(observation, owner, sector),
            fleet_masks=mask_logits(fleet_masks.T.contiguous()),
            system_masks=mask_logits(system_masks.T.contiguous()),
            fleet_places=owner * self._heads + slot * FLEET_HEADS,
            system_places=(
                torch.arange(samples, device=device)[:, None] * self._heads + system_places
            ).flatten(),
            loads=self._loads.to(device),
            plans=self._plans.to(device),
        )

    def _of(self, blocks: dict[str, Tensor], block: str, first: str, count: int = 1) -> Tensor:
        """A run of features."""
        return blocks[block].narrow(-1, self._layout.blocks[block].features.index(first), count)

    def _of_fleets(self, fleets: Tensor, first: str, count: int = 1) -> Tensor:
        return self._of({"fleets": fleets}, "fleets", first, count)

    def _sectors(self, fleets: Tensor) -> Tensor:
        column, row = self._of_fleets(fleets, "column", 2).unbind(1)
        return ((row * self._width + column) * COORDINATE_SCALE).long()

    def _supplies(self, fleets: Tensor, owner: Tensor, sector: Tensor, samples: int) -> tuple[Tensor, Tensor]:
        """How far a fleet is short of a round's units of each resource, and what the others there carry."""
        cargo, sectors = self._of_fleets(fleets, "cargo_0", RESOURCES), self._height * self._width
        stacks = sum_by(stack := owner * sectors + sector, cargo, samples * sectors).index_select(0, stack)
        return (1 - cargo * (CARGO_SCALE / UNITS_PER_ROUND)).relu_(), ((stacks - cargo) / 2).clamp_(max=3)

    def _trips(self, blocks: dict[str, Tensor], fleets: Tensor, owner: Tensor, months: Tensor) -> Tensor:
        """The forces that could be there when the fleet arrives, and whether its Energel lasts the way."""
        near, hp = months < BANDS - 1, self._of_fleets(fleets, "hp") / 2
        systems = owner[:, None] * self._systems + torch.arange(self._systems, device=owner.device)
        bands = systems * (BANDS - 1) + months.long().clamp_(1, BANDS - 2)
        allies, foes = (
            self._of(blocks, "intel", side, BANDS - 1).cumsum(2).take(bands)
            for side in ("own_hp_0", "hostile_hp_0")
        )
        energel = self._of_fleets(fleets, f"cargo_{ENERGEL}") * CARGO_SCALE
        arrival = [months == 0, months == 1, months == 2, months.clamp(max=8) / MONTHS_SCALE]
        return torch.stack([*arrival, allies - hp * near, foes, months > energel - 0.5], 2)

    def _nearby(self, observation: Tensor, owner: Tensor, here: Tensor) -> Tensor:
        """What is read for a sector off the board does not matter, as moving there is masked."""
        sectors = self._height * self._width
        around = (here + self._steps.to(owner.device)[:, None]).clamp_(0, sectors - 1)
        around += owner * self._layout.size + self._layout.size - len(PLANES) * sectors
        flat, around = observation.reshape(-1), around.flatten()
        planes = [flat[plane * sectors :].index_select(0, around) for plane in range(len(PLANES))]
        return torch.stack(planes).view(len(PLANES), len(self._steps), len(owner))


class StateEncoder:
    """For the critic: the overview and the systems."""

    def __init__(self, batch: IsisBatch) -> None:
        self._layout, self._surroundings = batch.state_layout, _Surroundings(batch.state_layout, batch)

    def __call__(self, state: Tensor, scripted_rivals: Tensor) -> tuple[Tensor, Tensor]:
        blocks = self._layout.views(state)
        overview = torch.cat([blocks["race"], blocks["sides"].flatten(1), scripted_rivals[:, None]], 1)
        systems = [blocks["places"], blocks["contests"], blocks["readiness"], *self._surroundings(blocks)]
        return overview, torch.cat(systems, 2)


class _Surroundings:
    """The features of `_nearby_names`, as [S, K, features] for each number of months."""

    def __init__(self, layout: Layout, batch: IsisBatch) -> None:
        self._names = layout.blocks["places"].features
        self._is_hex = cast(IsisScenario, batch.scenario).opening.grid == "hex"
        self._maps = slice(None if batch.has_random_maps else 1)
        self._last_charted: tuple[list[Tensor], Tensor] | None = None

    def __call__(self, blocks: dict[str, Tensor], *more: Tensor) -> tuple[Tensor, ...]:
        places = dict(zip(self._names, blocks["places"].unbind(2), strict=True))
        columns, rows = (places[name][self._maps] * COORDINATE_SCALE for name in ("column", "row"))
        near = self._chart(blocks["terrain"][self._maps] * PLANES["terrain"], columns, rows)
        own, hostile = places["own"], places["hostile"]
        kinds = torch.stack([own, hostile, 1 - own - hostile, (1 - own) * places[f"income_{ENERGEL}"]], 2)
        return (near @ (torch.cat([kinds, *more], 2) / _USUAL_NEIGHBOURS)).clamp_(max=FEATURE_BOUND).unbind()

    def _chart(self, *maps: Tensor) -> Tensor:
        """The same maps often come again: in every step of a fixed scenario, and in each rehearsal."""
        last = self._last_charted
        if not last or last[1].device != maps[0].device or not all(map(torch.equal, maps, last[0])):
            terrain, columns, rows = maps
            last = self._last_charted = (
                list(maps),
                within_months(terrain, columns, rows, self._is_hex).float(),
            )
        return last[1]

"""From flat observations to the live fleets and systems that the network works on."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from ...engine.isis.board import PLACES, window_offset
from ...engine.isis.constants import MAX_CARGO, UNITS_PER_ROUND
from ...envs.isis.actions import FLEET_HEADS, SYSTEM_HEADS, system_heads
from ...envs.isis.batch import IsisBatch
from ...envs.isis.features import COORDINATE_SCALE, MONTHS_SCALE, PLANES
from ..network import mask_logits

TRIP_FEATURES = ("there", "next_month", "in_two_months", "months")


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
        return Encoded(
            overview=torch.cat([blocks["race"], blocks["summary"]], 1),
            systems=torch.cat([blocks["places"], blocks["intel"]], 2),
            fleets=fleets,
            owner=owner,
            nearest=owner * self._systems + months.argmin(1),
            trips=torch.stack([months == 0, months == 1, months == 2, months.clamp(max=8) / MONTHS_SCALE], 2),
            hp=self._column(fleets, "hp")[:, None],
            nearby=self._nearby(observation, owner, fleets),
            fleet_masks=mask_logits(fleet_masks.T.contiguous()),
            system_masks=mask_logits(system_masks.T.contiguous()),
            fleet_places=owner * self._heads + slot * FLEET_HEADS,
            system_places=(
                torch.arange(samples, device=device)[:, None] * self._heads + system_places
            ).flatten(),
            loads=self._loads.to(device),
            plans=self._plans.to(device),
        )

    def _column(self, fleets: Tensor, feature: str) -> Tensor:
        return fleets[:, self._layout.blocks["fleets"].features.index(feature)]

    def _nearby(self, observation: Tensor, owner: Tensor, fleets: Tensor) -> Tensor:
        """What is read for a sector off the board does not matter, as moving there is masked."""
        sectors = self._height * self._width
        here = (self._column(fleets, "row") * self._width + self._column(fleets, "column")) * COORDINATE_SCALE
        around = (here.long() + self._steps.to(owner.device)[:, None]).clamp_(0, sectors - 1)
        around += owner * self._layout.size + self._layout.size - len(PLANES) * sectors
        flat, around = observation.reshape(-1), around.flatten()
        planes = [flat[plane * sectors :].index_select(0, around) for plane in range(len(PLANES))]
        return torch.stack(planes).view(len(PLANES), len(self._steps), len(owner))

"""From flat observations to the graph that the network works on: the frontier, and the fronts across it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...engine.device import Device
from ...engine.jaehadar.odds import odds_on
from ...engine.jaehadar.state import Stage
from ...envs.jaehadar.actions import ALL, DONE, HALF, ONE, SHARES, attack_choice, reinforce_choice
from ...envs.jaehadar.features import (
    COUNT_SCALE,
    INDEX_SCALE,
    FactionFeatures,
    FrontFeatures,
    ProvinceFeatures,
    RegionFeatures,
    TurnFeatures,
    squashed,
    unsquashed,
)
from ...envs.layout import Layout, feature_names
from ..network import qualified_names
from . import outlook
from .marches import room_for_marches

_PROVINCE, _REGION, _TURN = map(feature_names, (ProvinceFeatures, RegionFeatures, TurnFeatures))
_INDICES = 2  # a province's last features, which are looked up and not read

# The features after the first records are the thresholds that the rules turn on.
OVERVIEW_FEATURES = [*qualified_names(TurnFeatures), "each_point", *qualified_names(outlook.TurnOutlook)]
REGION_FEATURES = [
    *qualified_names(RegionFeatures),
    *("held", "one_missing", "held_by_rival"),
    *qualified_names(outlook.RegionOutlook),
]
FACTION_FEATURES = qualified_names(FactionFeatures, outlook.FactionOutlook)
PROVINCE_FEATURES = [
    *qualified_names(ProvinceFeatures)[:-_INDICES],
    *REGION_FEATURES,
    *FACTION_FEATURES,
    *("lone_division", "own_capital"),
    *qualified_names(outlook.ProvinceOutlook),
]
FRONT_FEATURES = qualified_names(FrontFeatures, outlook.FrontOutlook)

# A front has a score for each share of the points and one for attacking at once; a province has one for each
# share of the points and of the reserve; DONE has one for each stage.
FRONT_SCORES, PROVINCE_SCORES, DONE_SCORES = SHARES + 1, 4, len(Stage)


class Frontier(NamedTuple):
    """S samples have R regions each, and P provinces on their frontiers in all."""

    overview: Tensor  # [S, features]
    factions: Tensor  # [S, seats, features]
    regions: Tensor  # [S, R, features]
    provinces: Tensor  # [P, features]
    sample: Tensor  # [P]
    number: Tensor  # [P]: in the map's order
    own: Tensor  # [P]: 1 or 0


class Graph(NamedTuple):
    """And F fronts, and C choices that are open."""

    frontier: Frontier
    fronts: Tensor  # [F, features]
    ends: Tensor  # [F * 2]: of the P provinces, the own one and then the other
    scores: Tensor  # [C]: which of the scores of fronts, provinces and DONE, laid end to end
    places: Tensor  # [C]: choice * S + sample
    choices: int


def read_blocks(layout: Layout, device: Device, observation: Tensor) -> dict[str, Tensor]:
    """The observation's blocks, and those of its outlook."""
    samples, blocks, names = len(observation), layout.views(observation), outlook.Outlook._fields
    widths = [len(feature_names(record)) for record in outlook.RECORDS]
    shapes = [(*blocks[name].shape[:-1], width) for name, width in zip(names, widths, strict=True)]
    out = tuple(device.empty((samples, math.prod(shape[1:])), np.float32) for shape in shapes)
    notes = room_for_marches(blocks["provinces"].shape[1], blocks["borders"].shape[1])
    seen = device.put(observation.to(device.memory), np.float32)
    device.run(outlook.look_ahead, np.arange(samples), seen, layout.bounds, odds_on(device), notes, out)
    return blocks | {
        f"{name}_outlook": torch.as_tensor(array, device=observation.device).view(shape)
        for name, array, shape in zip(names, out, shapes, strict=True)
    }


def _rows(table: Tensor, sample: Tensor, number: Tensor) -> Tensor:
    """`table[sample, number]`, several times quicker, also from a block in the midst of an observation."""
    (samples, rows, width), (apart, step, _) = table.shape, table.stride()
    windows = table.as_strided((max((samples - 1) * apart + (rows - 1) * step + 1, 0), width), (1, 1))
    return windows.index_select(0, sample * apart + number * step)


def read_frontier(blocks: dict[str, Tensor]) -> Frontier:
    sample, number = blocks["provinces"][..., _PROVINCE.index("frontier")].nonzero(as_tuple=True)
    provinces, regions, turn = _rows(blocks["provinces"], sample, number), blocks["regions"], blocks["turn"]
    factions = torch.cat([blocks["factions"], blocks["factions_outlook"]], 2)
    owner, region = (provinces[:, -_INDICES:] * INDEX_SCALE).long().unbind(1)
    missing, rival_missing = (regions[..., _REGION.index(name)] for name in ("missing", "rival_missing"))
    thresholds = [missing == 0, missing == 1 / COUNT_SCALE, rival_missing == 0]
    regions = torch.cat([regions, torch.stack(thresholds, 2), blocks["regions_outlook"]], 2)
    own, hostile, divisions, capital = (
        provinces[:, _PROVINCE.index(name)] for name in ("own", "hostile", "divisions", "capital")
    )
    features = [
        provinces[:, :-_INDICES],
        _rows(regions, sample, region),
        _rows(factions, sample, owner) * hostile[:, None],
        torch.stack([divisions < squashed(1.5), capital > 0], 1).float(),
        _rows(blocks["provinces_outlook"], sample, number),
    ]
    each_point = 1 / unsquashed(turn[:, _TURN.index("points"), None]).clamp(min=1)
    return Frontier(
        torch.cat([turn, each_point, blocks["turn_outlook"]], 1),
        factions,
        regions,
        torch.cat(features, 1),
        sample,
        number,
        own.long(),
    )


def read_graph(layout: Layout, device: Device, observation: Tensor, mask: Tensor) -> Graph:
    frontier = read_frontier(blocks := read_blocks(layout, device, observation))
    own = blocks["provinces"][..., _PROVINCE.index("own")]
    (samples, provinces), borders = own.shape, blocks["borders"].shape[1]
    ends = (blocks["borders"] * INDEX_SCALE).long()
    held = own.gather(1, ends.flatten(1)).view_as(ends)
    sample, border = (held[..., 0] != held[..., 1]).nonzero(as_tuple=True)
    ends = ends[sample, border]
    ends = torch.where(held[sample, border, :1] > 0, ends, ends.flip(1))
    listed = ends.new_empty(samples, provinces)
    listed[frontier.sample, frontier.number] = torch.arange(len(frontier.sample), device=ends.device)
    stage = blocks["turn"][:, : len(Stage)].argmax(1)
    attacks = [attack_choice(borders, share, 0) for share in (ONE, HALF, ALL, ONE)]
    reinforcements = [reinforce_choice(borders, provinces, share, 0) for share in (HALF, ALL, HALF, ALL)]
    everyone = torch.arange(samples, device=ends.device)
    runs = [
        _run(sample, border, attacks, [Stage.DEPLOY] * SHARES + [Stage.ATTACK], stage),
        _run(frontier.sample, frontier.number, reinforcements, [Stage.DEPLOY] * 2 + [Stage.MOVE] * 2, stage),
        _run(everyone, 0 * everyone, [DONE] * len(Stage), list(Stage), stage),
    ]
    whose, choice, timely = map(torch.cat, zip(*runs, strict=True))
    scores = (timely & (mask[whose, choice] != 0)).nonzero()[:, 0]
    fronts = torch.cat([_rows(blocks[name], sample, border) for name in ("fronts", "fronts_outlook")], 1)
    places = (choice * samples + whose)[scores]
    return Graph(frontier, fronts, listed[sample[:, None], ends].flatten(), scores, places, mask.shape[1])


def _run(
    sample: Tensor, number: Tensor, firsts: list[int], stages: list[Stage], stage: Tensor
) -> tuple[Tensor, ...]:
    """For each score of one kind of thing: its sample, its choice, and whether its stage is on."""
    choice = number[:, None] + _constant(tuple(firsts), number.device)
    timely = stage[sample][:, None] == _constant(tuple(stages), stage.device)
    return sample.repeat_interleave(len(firsts)), choice.flatten(), timely.flatten()


@lru_cache(maxsize=256)
def _constant(numbers: tuple[int, ...], device: torch.device) -> Tensor:
    """Sending numbers to a GPU waits for all of its queued work."""
    return torch.tensor(numbers, device=device)

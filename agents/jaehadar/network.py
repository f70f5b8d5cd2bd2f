"""The Jae'Hadar policy and critic. Provinces share their weights, as do fronts, so any map fits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ...envs.batch import Batch
from ..network import (
    MASKED_LOGIT,
    SCRIPTED_RIVALS,
    Critic,
    HeadGroup,
    NamedLinear,
    OutputLayer,
    Policy,
    Refinement,
    Review,
    sum_by,
)
from . import encoding
from .encoding import Frontier, Graph

_USUAL_SIDE = 6  # provinces on one side of a frontier
_SHARPNESS = 4  # scores are scaled up, so that small weights can tell close choices apart


def _pool(frontier: Frontier, provinces: Tensor) -> Tensor:
    """For each sample, the sum over its own side of the frontier, and that over the other."""
    sums = sum_by(2 * frontier.sample + frontier.own, provinces, 2 * len(frontier.overview))
    return sums.view(len(frontier.overview), -1) / _USUAL_SIDE


def _news(graph: Graph, fronts: Tensor) -> Tensor:
    """For each province, the sum over its fronts."""
    return sum_by(graph.ends[::2], fronts, len(graph.frontier.sample)).index_add_(0, graph.ends[1::2], fronts)


class _Conference(nn.Module):
    """The fronts hear from their provinces, and the provinces from their fronts, once more."""

    def __init__(self, width: int, province: int) -> None:
        super().__init__()
        self.whole = Review(width, 2 * province)
        self.fronts, self.provinces = (
            Refinement(width, 2 * province, width),
            Refinement(province, width, width),
        )

    def forward(self, graph: Graph, whole: Tensor, provinces: Tensor, fronts: Tensor) -> tuple[Tensor, ...]:
        sample, ends = graph.frontier.sample, provinces.index_select(0, graph.ends)
        whole = self.whole(whole, _pool(graph.frontier, provinces))
        fronts = self.fronts(fronts, [ends.view(-1, 2 * ends.shape[1])], whole, sample[graph.ends[::2]])
        return whole, self.provinces(provinces, [_news(graph, fronts)], whole, sample), fronts


class JaeHadarPolicy(Policy):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__(width, depth)
        province = 3 * width // 4
        self.read_overview = NamedLinear(encoding.OVERVIEW_FEATURES, width)
        self.read_province = NamedLinear(encoding.PROVINCE_FEATURES, province)
        self.read_front = NamedLinear(encoding.FRONT_FEATURES, width)
        self.council = nn.Linear(width + 2 * province, width)
        self.brief = nn.Linear(width, width + province)
        self.join, self.rejoin = (nn.Linear(2 * province, width, bias=False) for _ in range(2))
        self.province = nn.Linear(province + width, province, bias=False)
        self.score_front = OutputLayer(width, encoding.FRONT_SCORES)
        self.score_province = OutputLayer(province, encoding.PROVINCE_SCORES)
        self.score_done = OutputLayer(width, encoding.DONE_SCORES)
        self.conferences = nn.ModuleList(_Conference(width, province) for _ in range(depth))

    @staticmethod
    def encoder(batch: Batch) -> Callable[[Tensor, Tensor], Graph]:
        return partial(encoding.read_graph, batch.layout, batch.device)

    def forward(self, encoded: Graph) -> list[HeadGroup]:
        """Provinces inform the fronts, which inform the provinces, which inform the fronts again."""
        frontier, sources = encoded.frontier, encoded.ends[::2]
        overview = self.read_overview(frontier.overview).relu_()
        provinces = self.read_province(frontier.provinces).relu_()
        whole = self.council(torch.cat([overview, _pool(frontier, provinces)], 1)).relu_()
        for_fronts, for_provinces = self.brief(whole).split([self.width, provinces.shape[1]], 1)
        fronts = self.read_front(encoded.fronts) + for_fronts.index_select(0, frontier.sample[sources])
        fronts = _add_ends(fronts, self.join, provinces, encoded.ends).relu_()
        news, briefing = _news(encoded, fronts), for_provinces.index_select(0, frontier.sample)
        provinces = torch.addmm(briefing, torch.cat([provinces, news], 1), self.province.weight.T).relu_()
        for conference in self.conferences:
            whole, provinces, fronts = conference(encoded, whole, provinces, fronts)
        fronts = _add_ends(fronts, self.rejoin, provinces, encoded.ends).relu_()
        scores = self.score_front(fronts), self.score_province(provinces), self.score_done(whole)
        scores = torch.cat([part.flatten() for part in scores]).index_select(0, encoded.scores) * _SHARPNESS
        logits = scores.new_full((encoded.choices * len(whole),), MASKED_LOGIT).index_copy_(
            0, encoded.places, scores
        )
        return [HeadGroup(logits.view(encoded.choices, -1), torch.arange(len(whole), device=whole.device))]


def _add_ends(fronts: Tensor, layer: nn.Linear, provinces: Tensor, ends: Tensor) -> Tensor:
    return torch.addmm(fronts, provinces.index_select(0, ends).view(-1, layer.in_features), layer.weight.T)


class JaeHadarCritic(Critic):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__(width, depth)
        province, region = 3 * width // 4, width // 2
        self.read_overview = NamedLinear([*encoding.OVERVIEW_FEATURES, SCRIPTED_RIVALS], width)
        self.read_province = NamedLinear(encoding.PROVINCE_FEATURES, province)
        self.read_region = NamedLinear(encoding.REGION_FEATURES, region)
        self.judge = nn.Sequential(
            nn.Linear(width + 2 * province + region, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
            nn.ReLU(),
            OutputLayer(width, 1),
        )
        self.read_rivals = nn.ModuleList(NamedLinear(encoding.FACTION_FEATURES, region) for _ in range(depth))
        self.reviews = nn.ModuleList(Review(width, 2 * province + 2 * region) for _ in range(depth))
        self.refinements = nn.ModuleList(Refinement(province, 0, width) for _ in range(depth))

    @staticmethod
    def encoder(batch: Batch) -> Callable[[Tensor, Tensor], Frontier]:
        read = partial(encoding.read_blocks, batch.layout, batch.device)
        return lambda state, rivals: _with_rivals(encoding.read_frontier(read(state)), rivals)

    @staticmethod
    def shortcut(batch: Any) -> Callable[[Graph, Tensor], Frontier] | None:
        return (
            None if batch.scenario.opening.fog else lambda graph, rivals: _with_rivals(graph.frontier, rivals)
        )

    def forward(self, encoded: Frontier) -> Tensor:
        overview = self.read_overview(encoded.overview).relu_()
        regions = 2 * self.read_region(encoded.regions).relu().mean(1)
        provinces = self.read_province(encoded.provinces).relu_()
        for read_rivals, review, refinement in zip(
            self.read_rivals, self.reviews, self.refinements, strict=True
        ):
            rivals = read_rivals(encoded.factions[:, 1:]).relu().mean(1)
            overview = review(overview, _pool(encoded, provinces), regions, rivals)
            provinces = refinement(provinces, [], overview, encoded.sample)
        return self.judge(torch.cat([overview, _pool(encoded, provinces), regions], 1))[:, 0].float()


def _with_rivals(frontier: Frontier, scripted_rivals: Tensor) -> Frontier:
    return frontier._replace(overview=torch.cat([frontier.overview, scripted_rivals[:, None]], 1))


POLICY, CRITIC = JaeHadarPolicy, JaeHadarCritic

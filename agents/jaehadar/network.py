"""The Jae'Hadar policy and critic. Provinces share their weights, as do fronts, so any map fits."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from ...envs.batch import Batch
from ..network import MASKED_LOGIT, Critic, HeadGroup, NamedLinear, Policy, output_layer
from . import encoding
from .encoding import Frontier, Graph

_USUAL_SIDE = 6  # provinces on one side of a frontier
_SHARPNESS = 4  # scores are scaled up, so that small weights can tell close choices apart


def _pool(frontier: Frontier, provinces: Tensor) -> Tensor:
    """For each sample, the sum over its own side of the frontier, and that over the other."""
    sums = provinces.new_zeros(2 * len(frontier.overview), provinces.shape[1])
    return (
        sums.index_add_(0, 2 * frontier.sample + frontier.own, provinces).view(len(sums) // 2, -1)
        / _USUAL_SIDE
    )


class JaeHadarPolicy(Policy):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        province = 3 * width // 4
        self.read_overview = NamedLinear(encoding.OVERVIEW_FEATURES, width)
        self.read_province = NamedLinear(encoding.PROVINCE_FEATURES, province)
        self.read_front = NamedLinear(encoding.FRONT_FEATURES, width)
        self.council = nn.Linear(width + 2 * province, width)
        self.brief = nn.Linear(width, width + province)
        self.join, self.rejoin = (nn.Linear(2 * province, width, bias=False) for _ in range(2))
        self.province = nn.Linear(province + width, province, bias=False)
        self.score_front = output_layer(width, encoding.FRONT_SCORES)
        self.score_province = output_layer(province, encoding.PROVINCE_SCORES)
        self.score_done = output_layer(width, encoding.DONE_SCORES)

    @staticmethod
    def encoder(batch: Batch) -> Callable[[Tensor, Tensor], Graph]:
        return partial(encoding.read_graph, batch.layout)

    def forward(self, encoded: Graph) -> list[HeadGroup]:
        """Provinces inform the fronts, which inform the provinces, which inform the fronts again."""
        frontier, sources, targets = encoded.frontier, encoded.ends[::2], encoded.ends[1::2]
        overview = self.read_overview(frontier.overview).relu_()
        provinces = self.read_province(frontier.provinces).relu_()
        whole = self.council(torch.cat([overview, _pool(frontier, provinces)], 1)).relu_()
        for_fronts, for_provinces = self.brief(whole).split([self.width, provinces.shape[1]], 1)
        fronts = self.read_front(encoded.fronts) + for_fronts.index_select(0, frontier.sample[sources])
        fronts = _add_ends(fronts, self.join, provinces, encoded.ends).relu_()
        news = (
            fronts.new_zeros(len(provinces), self.width)
            .index_add_(0, sources, fronts)
            .index_add_(0, targets, fronts)
        )
        briefing = for_provinces.index_select(0, frontier.sample)
        provinces = torch.addmm(briefing, torch.cat([provinces, news], 1), self.province.weight.T).relu_()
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
    def __init__(self, width: int) -> None:
        super().__init__()
        province, region = 3 * width // 4, width // 2
        self.read_overview = NamedLinear(encoding.OVERVIEW_FEATURES, width)
        self.read_province = NamedLinear(encoding.PROVINCE_FEATURES, province)
        self.read_region = NamedLinear(encoding.REGION_FEATURES, region)
        self.judge = nn.Sequential(
            nn.Linear(width + 2 * province + region, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
            nn.ReLU(),
            output_layer(width, 1),
        )

    @staticmethod
    def encoder(batch: Batch) -> Callable[[Tensor], Frontier]:
        return partial(encoding.read_frontier, batch.state_layout)

    def forward(self, encoded: Frontier) -> Tensor:
        overview, regions = (
            self.read_overview(encoded.overview).relu_(),
            self.read_region(encoded.regions).relu(),
        )
        provinces = _pool(encoded, self.read_province(encoded.provinces).relu_())
        return self.judge(torch.cat([overview, provinces, 2 * regions.mean(1)], 1))[:, 0]


POLICY, CRITIC = JaeHadarPolicy, JaeHadarCritic

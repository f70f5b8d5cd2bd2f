"""All the heads of an action as one distribution. Stable-Baselines3's own loops over them in Python."""

from typing import Any, NoReturn

import torch
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from torch import Tensor

from ...agents.network import Choices, HeadGroup


class FusedDistribution(MaskableDistribution):
    """Only live heads are drawn and scored. The others take their default, with certainty."""

    def __init__(self, groups: list[HeadGroup], samples: int, heads: int) -> None:
        super().__init__()
        self._groups, self._choices, self._samples, self._heads = groups, Choices(groups), samples, heads

    def sample(self) -> Tensor:
        places = self._choices.places
        return self._as_actions(self._choices.sample(torch.rand(len(places), device=places.device)))

    def mode(self) -> Tensor:
        return self._as_actions(torch.cat([group.logits.argmax(0) for group in self._groups]))

    def log_prob(self, actions: Tensor) -> Tensor:
        return self._summed(self._choices.log_prob(actions.flatten()[self._choices.places].long()))

    def entropy(self) -> Tensor:
        return self._summed(self._choices.entropy())

    def _as_actions(self, chosen: Tensor) -> Tensor:
        return self._choices.as_actions(chosen, self._samples, self._heads).long().squeeze(1)

    def _summed(self, by_head: Tensor) -> Tensor:
        return by_head.new_zeros(self._samples).index_add(0, self._choices.places // self._heads, by_head)

    def _made_whole(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("a FusedDistribution comes masked and complete from `policy.get_distribution`")

    apply_masking = proba_distribution = proba_distribution_net = _made_whole
    actions_from_params = log_prob_from_params = _made_whole

"""Gives a fresh start to units that no input switches on any more (Sokar and others, 2023).

Such a unit gets no gradient, so it stays off. A long run can lose half of a small network that way.
"""

import torch
from torch import Tensor, nn

from ..agents.network import NamedLinear, OutputLayer
from .optimiser import Soap

_DEAD = 1e-5  # of a layer's mean squared gradient
_NEW_SIZE, _NEW_BIAS = 0.3, 0.05


@torch.no_grad()
def revive_units(network: nn.Module, optimiser: Soap, seed: int) -> None:
    """A revived unit starts small, and a layer that heard nothing from it forgets its weights for it."""
    random = torch.Generator().manual_seed(seed)
    for layer in network.modules():
        if not isinstance(layer, nn.Linear) or "row_products" not in (state := optimiser.state[layer.weight]):
            continue
        if not isinstance(layer, NamedLinear):
            layer.weight[:, _is_dead(state["column_products"])] = 0
        if not isinstance(layer, OutputLayer):
            dead = _is_dead(state["row_products"])
            fresh = torch.randn(int(dead.sum()), layer.in_features, generator=random).to(layer.weight)
            layer.weight[dead] = fresh * _NEW_SIZE / layer.in_features**0.5
            if layer.bias is not None:  # pyright: ignore[reportUnnecessaryComparison]
                layer.bias[dead] = _NEW_BIAS


def _is_dead(products: Tensor) -> Tensor:
    return products.diagonal() < _DEAD * products.diagonal().mean()

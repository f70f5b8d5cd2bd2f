"""A plain perceptron over the whole observation, as other libraries train. It fits one size of scenario."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from ..engine.inputs import InputError, Model, between
from ..envs.batch import Batch
from .network import HeadGroup, Policy, mask_logits

Activation = Literal["Tanh", "ReLU", "LeakyReLU", "ELU", "GELU", "SiLU", "Sigmoid"]  # classes of torch.nn
_Size = Annotated[int, between(1)]


class FlatShape(Model):
    scenario: str  # that it was trained on
    inputs: Annotated[list[str], Field(min_length=1)]  # from `input_names`
    hidden: Annotated[list[_Size], Field(max_length=64)]
    activation: Activation
    heads: Annotated[list[_Size], Field(min_length=1)]

    @property
    def layers(self) -> list[tuple[int, int]]:
        """The inputs and outputs of each."""
        return list(pairwise([len(self.inputs), *self.hidden, sum(self.heads)]))


def input_names(batch: Batch) -> dict[str, list[str]]:
    """A name for each number of an observation and of its mask. It holds the size of the number's block."""
    features = []
    for name, block in batch.layout.blocks.items():
        rows = block.shape[:-1] if block.features else block.shape
        size, places = "x".join(map(str, rows)), range(int(np.prod(rows)))
        features += [f"{name}({size})[{row}]{key}" for row, key in product(places, block.features or [""])]
    return {"observation": features, "action_mask": [f"mask[{n}]" for n in range(batch.heads.sum())]}


class FlatPolicy(Policy):
    def __init__(self, shape: FlatShape) -> None:
        super().__init__(max(shape.hidden, default=0))
        self.shape = shape
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in shape.layers)
        self.activation = getattr(nn, shape.activation)()
        self._alike = _heads_by_size(shape.heads)

    def encoder(self, batch: Batch) -> Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]:  # type: ignore[override]
        """Inputs are found by name, so features added since the training are passed over."""
        names = input_names(batch)
        places = {name: place for place, name in enumerate(names["observation"] + names["action_mask"])}
        if batch.heads.tolist() != self.shape.heads or not places.keys() >= set(self.shape.inputs):
            raise InputError(
                f"is a plain network for {self.shape.scenario}, and {batch.scenario.name} "
                "has other sizes or features"
            )
        return _Columns(torch.tensor([places[name] for name in self.shape.inputs]))

    def logits(self, inputs: Tensor) -> Tensor:
        """[samples, choices], before masking."""
        *hidden, last = self.layers
        for layer in hidden:
            inputs = self.activation(layer(inputs))
        return last(inputs)

    def forward(self, encoded: tuple[Tensor, Tensor]) -> list[HeadGroup]:
        inputs, mask = encoded
        logits, device = (self.logits(inputs) + mask_logits(mask)).T, inputs.device
        firsts = torch.arange(len(inputs), device=device) * len(self.shape.heads)
        return [
            HeadGroup(logits[choices].flatten(1), (heads.to(device)[:, None] + firsts).flatten())
            for heads, choices in self._alike
        ]


class _Columns:
    def __init__(self, columns: Tensor) -> None:
        self._columns = columns

    def __call__(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return torch.cat([observation, mask], 1).index_select(1, self._columns.to(mask.device)), mask


def _heads_by_size(heads: Sequence[int]) -> list[tuple[Tensor, Tensor]]:
    """For each number of choices: the heads that have it, and their places in a mask as [choices, heads]."""
    sizes = torch.tensor(heads)
    starts, alike = sizes.cumsum(0) - sizes, {size: (sizes == size).nonzero()[:, 0] for size in set(heads)}
    return [(found, torch.arange(size)[:, None] + starts[found]) for size, found in sorted(alike.items())]

"""The network for a library that shows a critic, or an actor, nothing but a flat observation."""

from torch import nn

from ..agents.network import OutputLayer


def perceptron(inputs: int, width: int, outputs: int) -> nn.Sequential:
    hidden = (nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
    return nn.Sequential(*hidden, OutputLayer(width, outputs))

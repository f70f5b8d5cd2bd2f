"""Adam along the principal axes of each layer's gradients: SOAP (Vyas and others, 2024).

Features such as a fleet's HP and its companions' rise and fall together. Plain Adam scales each weight alone,
so it is slow to learn from their differences, which is where the choices are decided.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _MEMORY = 0.9, 0.99
_STEPS_BETWEEN_TURNS = 20  # of the axes
_WARM_UP_STEPS = 30  # the first estimates of the axes are poor
_MOST_AXES = 512  # a larger layer gets plain Adam, as its axes would cost more than they gain
_LEAST_SPREAD = 1e-6


class Soap(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    state = self.state[weight] = self.state[weight] or blank_state(weight)
                    step = _direction(weight.grad, state)
                    weight.sub_(step, alpha=group["lr"] * _trust(int(state["step"])))


def blank_state(weight: Tensor) -> dict[str, Tensor]:
    """Adam's, and for each side of a matrix the products of its gradients and their principal axes."""
    state = {
        "step": torch.zeros(()),
        "exp_avg": torch.zeros_like(weight),
        "exp_avg_sq": torch.zeros_like(weight),
    }
    if weight.ndim == 2 and max(weight.shape) <= _MOST_AXES:
        for side, size in zip(("row", "column"), weight.shape, strict=True):
            state[f"{side}_products"] = weight.new_zeros(size, size)
            state[f"{side}_axes"] = torch.eye(size, device=weight.device)
    return state


def _trust(steps: int) -> float:
    """Adam's correction of its young averages, and the warm-up."""
    return min(steps / _WARM_UP_STEPS, 1) * (1 - _MEMORY**steps) ** 0.5 / (1 - _MOMENTUM**steps)


def _direction(gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
    steps, mean = int(state["step"].add_(1)), state["exp_avg"].lerp_(gradient, 1 - _MOMENTUM)
    if "row_axes" not in state:
        return _scaled(mean, gradient, state["exp_avg_sq"])
    for side, part in (("row", gradient), ("column", gradient.T)):
        state[f"{side}_products"].addmm_(part, part.T, beta=_MEMORY, alpha=1 - _MEMORY)
    if steps % _STEPS_BETWEEN_TURNS == 1:
        state["exp_avg_sq"] = _turn(state, "row") @ state["exp_avg_sq"] @ _turn(state, "column").T
    rows, columns = state["row_axes"], state["column_axes"]
    mean, gradient = rows.T @ mean @ columns, rows.T @ gradient @ columns
    return rows @ _scaled(mean, gradient, state["exp_avg_sq"]) @ columns.T


def _turn(state: dict[str, Tensor], side: str) -> Tensor:
    """Find a side's axes anew. Returns how much of each old axis lies along each new one."""
    old = state[f"{side}_axes"]
    state[f"{side}_axes"] = torch.linalg.eigh(state[f"{side}_products"].double())[1].float()
    return (state[f"{side}_axes"].T @ old).square()


def _scaled(mean: Tensor, gradient: Tensor, square: Tensor) -> Tensor:
    return mean / square.lerp_(gradient.square(), 1 - _MEMORY).sqrt().add_(_LEAST_SPREAD)

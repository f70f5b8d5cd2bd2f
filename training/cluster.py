"""The processes that `torchrun` starts, on one machine or several. They share one learner's gradients."""

import os
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import distributed, nn


@dataclass(frozen=True)
class Cluster:
    rank: int = 0
    size: int = 1
    local_rank: int = 0
    neighbours: int = 1  # processes on this machine, this one included

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes the run's folder."""
        return self.rank == 0

    def own_device(self, device: str) -> str:
        return f"cuda:{self.local_rank}" if device == "cuda" and self.size > 1 else device

    def sharing_gradients(self, module: nn.Module) -> Callable[..., Any]:
        return (nn.parallel.DistributedDataParallel(module) if self.size > 1 else module).__call__

    def leader_s(self, value: Any) -> Any:
        """The leader's value, in every process."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values, device=torch.device("cpu"))
        return values[0]

    def total(self, number: float) -> float:
        return self._reduced(number, "SUM")

    def least(self, number: float) -> float:
        return self._reduced(number, "MIN")

    def most(self, number: float) -> float:
        return self._reduced(number, "MAX")

    def _reduced(self, number: float, operation: str) -> float:
        if self.size == 1:
            return number
        numbers = torch.tensor([number], dtype=torch.float64)
        distributed.all_reduce(numbers, getattr(distributed.ReduceOp, operation))
        return numbers.item()


ALONE = Cluster()


@contextmanager
def joined(device: str) -> Generator[Cluster]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or not distributed.is_torchelastic_launched():
        yield ALONE
        return
    cluster = Cluster(
        *(int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE"))
    )
    if on_gpus := device.startswith("cuda") and torch.cuda.is_available():
        torch.cuda.set_device(cluster.own_device(device))
    distributed.init_process_group("cpu:gloo,cuda:nccl" if on_gpus else "gloo")
    try:
        yield cluster
    finally:
        distributed.destroy_process_group()

"""Plays scenarios on the CPU and on CUDA, and fails at the first difference. Numba's simulator is chosen as
Numba is imported, so this is a program of its own."""

import sys

import numpy as np
import pytest
import torch

from starseat.agents import make_agent
from starseat.agents.learned import Learned
from starseat.agents.network import new_policy
from starseat.engine import InputError
from starseat.envs import make_batch


def assert_same(ours, theirs):
    for array, tensor in zip(ours, theirs, strict=True):
        assert isinstance(tensor, torch.Tensor)
        np.testing.assert_array_equal(array, tensor.cpu().numpy())


def compare(scenario, games, steps):
    cpu, gpu = (make_batch(scenario, games, 3, device=device) for device in ("cpu", "cuda"))
    agents, ended = [make_agent("scripted"), make_agent("scripted"), make_agent("random")], 0
    assert_same(cpu.reset(), gpu.reset())
    for step in range(steps):
        agent = agents[step % 3]
        assert_same(cpu.step(agent.act(cpu)), gpu.step(agent.act(gpu)))
        ended += cpu.seen.over.sum()
    assert ended, "no game restarted"
    assert_same([cpu.state([0, 1], 1)], [gpu.state([0, 1], 1)])
    # Host arrays are actions too, some games may wait, and games travel both ways.
    wild = np.full(cpu.default_actions().shape, 2**16 + 1)
    assert_same(cpu.step(wild, games=[1]), gpu.step(wild, games=[1]))
    assert_same(cpu.restore(gpu.clone(0)), gpu.restore(cpu.clone(0)))
    policy = Learned("new", cpu.scenario.game, new_policy(cpu.scenario.game, 16, 1))
    assert not gpu.step(policy.act(gpu)).masked_choices.any()
    with pytest.raises(InputError, match="needs a batch on the CPU"):
        gpu.position(0)


if __name__ == "__main__":
    for name in sys.argv[3:]:
        compare(name, int(sys.argv[1]), int(sys.argv[2]))

import math

import numpy as np
import pytest
import ray
from crowded import crowded
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner

from starseat.engine import GAMES
from starseat.envs.rewards import rank_rewards
from starseat.training.adapters.rllib import ppo_config

pytestmark = pytest.mark.parametrize("game", GAMES)


@pytest.fixture(autouse=True)
def _no_cluster(monkeypatch, tmp_path):
    """Starting Ray queries cloud metadata addresses, even with usage statistics off. Without remote workers
    RLlib starts it only to store objects that nobody fetches, so the store is left out."""
    monkeypatch.setattr(ray, "put", lambda value: value)
    monkeypatch.setattr("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", str(tmp_path))
    yield
    assert not ray.is_initialized()


def test_the_example_trains_with_masks_and_eliminations(game, run_example, steps):
    _, losses = run_example("train_rllib.py", crowded(game), 3)
    assert len(losses) == 3
    assert all(map(math.isfinite, losses))
    assert not any(steps.masked[1:])  # RLlib's checker takes the first step, at random
    assert any(steps.eliminated)


@pytest.mark.parametrize("max_cycles", [None, 3])
def test_each_seats_episode_ends_with_its_own_reward(game, max_cycles, steps):
    runner = MultiAgentEnvRunner(ppo_config(crowded(game), max_cycles=max_cycles).debugging(seed=0))
    for episode in runner.sample(num_episodes=20):
        seats = episode.agent_episodes.values()
        assert all(own.is_done for own in seats)
        assert all(own.is_terminated if own.get_infos(-1)["rank"] else own.is_truncated for own in seats)
        if len(seats) == 3 and not episode.is_truncated:
            ranks = [episode.agent_episodes[f"player_{seat}"].get_infos(-1)["rank"] for seat in range(3)]
            returns = [episode.agent_episodes[f"player_{seat}"].get_return() for seat in range(3)]
            assert returns == pytest.approx(rank_rewards(np.array(ranks)).tolist())
    assert any(steps.eliminated) or max_cycles

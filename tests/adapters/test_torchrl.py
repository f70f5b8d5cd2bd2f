import math

import pytest
import torch
from crowded import crowded
from torchrl.envs.utils import ExplorationType, check_env_specs, set_exploration_type
from torchrl.modules import MLP

from starseat.engine import GAMES
from starseat.envs.rewards import rank_rewards
from starseat.training.adapters.torchrl import GROUP, MASK, OBSERVATION, make_actor, make_env

pytestmark = pytest.mark.parametrize("game", GAMES)


def test_the_example_trains_with_masks_and_eliminations(game, run_example, steps):
    _, losses = run_example("train_torchrl.py", crowded(game), 3)
    assert len(losses) == 3
    assert all(map(math.isfinite, losses))
    assert not any(steps.masked)
    assert any(steps.eliminated)


def test_torchrls_checker_passes(game):
    check_env_specs(make_env(f"{game}/skirmish"))


@pytest.mark.parametrize("exploration", [ExplorationType.RANDOM, ExplorationType.DETERMINISTIC])
def test_each_seat_gets_its_own_reward_at_the_end(game, exploration):
    torch.manual_seed(0)
    env = make_env(crowded(game), seed=0, strict=True)
    actor = make_actor(env, MLP(*(env.observation_spec[key].shape[-1] for key in (OBSERVATION, MASK))))
    for _ in range(4):
        with set_exploration_type(exploration), torch.no_grad():
            rewards = env.rollout(10_000, actor)["next", GROUP, "reward"][..., 0]
        assert env.batch.ranks().all()
        assert not rewards[:-1].any()
        assert rewards[-1].tolist() == pytest.approx(rank_rewards(env.batch.ranks())[0].tolist())

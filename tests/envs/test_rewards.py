"""Reward options, and the last observation of a game."""

import numpy as np
import pettingzoo
import pytest

from starseat.engine import GAMES
from starseat.engine.inputs import InputError
from starseat.envs import make_batch
from starseat.envs.rewards import Rewards, Transition, rank_rewards, win_rewards

each_game = pytest.mark.parametrize("game", GAMES)


def rewards_of(game, **options):
    """[steps, games, seats]"""
    batch, rewards = make_batch(f"{game}/skirmish", 8, autoreset=False, **options), []
    batch.reset()
    while batch.seen.acting.any():
        rewards.append(batch.step(batch.sample_actions()).reward)
    return np.array(rewards)


def test_rank_and_win_rewards():
    ranks = np.array([[1, 2, 2, 4], [1, 1, 3, 4]])
    assert np.allclose(rank_rewards(ranks), [[1, 0, 0, -1], [2 / 3, 2 / 3, -1 / 3, -1]])
    assert np.allclose(win_rewards(ranks), [[1, -1 / 3, -1 / 3, -1 / 3], [1 / 3, 1 / 3, -1 / 3, -1 / 3]])


@each_game
def test_shaping_pays_early_but_changes_no_return(game):
    plain, shaped = rewards_of(game), rewards_of(game, shaping=2)
    assert np.count_nonzero(shaped) > 2 * np.count_nonzero(plain)
    assert np.allclose(shaped.sum(axis=2), 0, atol=1e-5)
    assert np.allclose(shaped.sum(axis=0), plain.sum(axis=0), atol=1e-5)  # the openings are level
    discounted = rewards_of(game, shaping=2, shaping_discount=0.9) - plain
    assert np.allclose(np.tensordot(0.9 ** np.arange(len(plain)), discounted, 1), 0, atol=1e-5)


def test_a_seat_that_goes_out_gives_its_potential_back_and_then_gets_nothing():
    ranks, done = np.array([[0, 0, 3, 4]]), np.array([[False, False, True, False]])
    step = Transition(ranks, done, np.array([[0.5, 0.4, 0.1, 0]]), np.array([[0.6, 0.4, 0, 0]]), np.empty)
    expected = [0.1 - (0.5 - 1 / 3), -0.1 - (0.4 - 1 / 3), 1 / 3 - 0.1, 0]
    assert np.allclose(Rewards("rank", 1, 1).of_step(step), [expected])


@each_game
def test_a_function_replaces_the_reward(game):
    def last_sight(step):
        return step.done * step.observe().sum(axis=2)

    batch = make_batch(f"{game}/skirmish", 1, reward=last_sight, keep_ended=True)
    seen = batch.reset()
    while not seen.over[0]:
        assert not seen.reward.any()
        seen = batch.step(batch.sample_actions())
    assert np.allclose(seen.reward, batch.ended.observation.sum(axis=2))


def test_the_faces_take_the_options():
    env = pettingzoo.make("parallel", "starseat/isis-v0", reward=lambda step: np.full(step.ranks.shape, 0.25))
    env.reset(seed=0)
    assert env.step({})[1] == {"player_0": 0.25, "player_1": 0.25}


def test_bad_options_are_refused():
    for options in ({"reward": "wins"}, {"shaping": -1}, {"shaping": np.nan}, {"shaping_discount": 2}):
        with pytest.raises(InputError):
            make_batch("isis/skirmish", 1, **options)
    for function in (lambda step: 1, lambda step: step.after * np.nan):
        with pytest.raises(ValueError, match="reward function"):
            rewards_of("isis", reward=function)


@each_game
def test_the_last_observation_outlives_an_autoreset(game):
    kept, still = (
        make_batch(f"{game}/skirmish", 5, keep_ended=True, autoreset=flag) for flag in (True, False)
    )
    kept.reset(), still.reset()
    while kept.ended is None:
        still.step(still.sample_actions())
        kept.step(kept.sample_actions())
    ended = kept.ended
    assert ended.games.tolist() == np.flatnonzero(kept.seen.over).tolist()
    assert np.array_equal(ended.observation[:, 1], still.observe(ended.games, 1)[0])
    assert not np.array_equal(ended.observation[:, 1], kept.observe(ended.games, 1)[0])

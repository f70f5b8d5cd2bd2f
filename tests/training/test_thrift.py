"""Rehearsals, games that are called off, and the ends of turns."""

import numpy as np
import pytest
import torch
from jaehadar_cases import foggy

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_critic, load_policy
from starseat.agents.learned import seen_by
from starseat.agents.network import new_critic, new_policy
from starseat.arena import play_match
from starseat.engine import InputError
from starseat.envs import make_batch
from starseat.training import load_config
from starseat.training.advantage import Moment
from starseat.training.pool import LEARNER, Pool
from starseat.training.rehearsal import Rehearsals, compare
from starseat.training.rollout import Collector, Guidance
from starseat.training.run import Run
from starseat.training.tables import Tables

TINY = {"games": 16, "steps": 8, "width": 16, "threads": 1, "minutes": 1000, "teacher": "none"}


def collect(scenario, steps, guidance):
    torch.manual_seed(0)
    config, batch = load_config(scenario, **TINY), make_batch(scenario, 16)
    game = batch.scenario.game
    networks, random = (new_policy(game, 16), new_critic(game, 16)), np.random.default_rng(0)
    return Collector(batch, *networks, Pool(config, game), config, random).collect(steps, guidance)


@pytest.mark.parametrize("scenario", ["isis/skirmish", "isis/four", "isis/random", "jaehadar/skirmish"])
def test_a_preview_tells_what_the_step_would_and_leaves_no_trace(scenario):
    previewed, plain = (make_batch(scenario, 8, autoreset=False) for _ in range(2))
    previewed.reset(), plain.reset()
    games, script = np.arange(8), make_agent("scripted")
    for _ in range(30):
        actions, preview = script.act(plain), previewed.previewer(games, 1)
        preview(plain.sample_actions())
        states, rewards, done = preview(actions)
        seen, expected = previewed.step(actions), plain.step(actions)
        np.testing.assert_array_equal(seen.observation, expected.observation)
        np.testing.assert_array_equal(states, plain.state(games, 1))
        np.testing.assert_array_equal([rewards, done], [expected.reward[:, 1], expected.done[:, 1]])


def test_rehearsals_replace_the_first_surprise_by_a_comparison():
    chair, nothing = np.array([1]), np.zeros(2, np.float32)
    moment = Moment(chair, np.array([1]), np.float32([0.1]), nothing, nothing > 0)
    rehearsals = Rehearsals(torch.zeros(2, 1), torch.zeros(2, 1), torch.tensor([[0.2], [0.1]]))
    advantages = compare(rehearsals, moment, moment._replace(values=np.float32([1.2])), 0.5).advantages
    torch.testing.assert_close(advantages[:, 0], torch.tensor([0.15 - 0.5, -0.05, -0.1]))


def test_rehearsed_actions_are_legal_and_differ():
    for minibatch in collect("isis/duel", 3, Guidance(rehearsals=2)).minibatches:
        chosen, log_probs, advantages = minibatch.alternatives
        assert advantages.shape == (3, len(minibatch.advantages))
        assert (log_probs > -20).all()
        assert (chosen[0] != chosen[1]).any()
        assert (advantages[1] != advantages[2]).any()


def test_rehearsals_are_refused_where_they_cannot_work(tmp_path):
    with pytest.raises(InputError, match="take turns"):
        Run(load_config("jaehadar/skirmish", rehearsals=1, **TINY), tmp_path, None, None)
    with pytest.raises(InputError, match="keep = 1"):
        load_config("isis/skirmish", rehearsals=1, keep=0.5)


def test_a_settled_game_pays_what_it_promised_and_is_not_counted_as_a_result():
    config = load_config("isis/duel", settled=0.1, self_play=0.0, snapshot_play=0.0)
    batch, pool = make_batch("isis/duel", 90, reward="win"), Pool(config, "isis")
    batch.reset()
    tables = Tables(batch, pool, config, np.random.default_rng(0))
    chairs = np.flatnonzero(tables.to_act(batch.turns()) == LEARNER)
    values = np.float32([-0.9, 0.0, 0.9] * 30)
    np.testing.assert_allclose(tables.note_values(chairs, values), [0.19, 1, 0.19] * 30, atol=1e-6)
    batch.step(batch.default_actions())
    reward, done = (array[chairs] for array in tables.settle())
    assert not done[values == 0].any()
    assert 40 < done.sum() == tables.games_played < 60  # a few are played out
    np.testing.assert_array_equal(reward, values * done)
    np.testing.assert_array_equal(batch.turns(), 2 - done)
    assert not pool.games.any()


def test_the_critic_learns_of_turns_ends_only_where_seats_take_turns():
    assert not any(part.rests for part in collect("isis/skirmish", 4, Guidance()).minibatches)
    rests = [part.rests for part in collect("jaehadar/skirmish", 30, Guidance()).minibatches if part.rests]
    assert any(rest.known.any() for rest in rests)
    assert not any(rest.state.overview[:, :3].any() for rest in rests)  # no stage is on


def test_the_critics_shortcut_gives_the_true_state_and_is_not_taken_under_fog():
    batch, script, critic = make_batch("jaehadar/duel", 8), make_agent("scripted"), new_critic("jaehadar", 16)
    batch.reset()
    for _ in range(30):
        batch.step(script.act(batch))
    games, rivals = np.arange(8), torch.ones(8)
    observed = new_policy("jaehadar", 16).encoder(batch)(*seen_by(batch, games, torch.device("cpu")))
    state = torch.from_numpy(batch.state(games, batch.seen.seat[:, 0]))
    torch.testing.assert_close(critic.shortcut(batch)(observed, rivals), critic.encoder(batch)(state, rivals))
    assert critic.shortcut(make_batch(foggy("jaehadar/duel"), 1)) is None


def test_stored_networks_gain_depth_and_still_play_as_they_did(tmp_path):
    config = load_config("isis/duel", start_from="learned", depth=1, critic_depth=2, **TINY)
    Run(config, tmp_path, None, None)
    policy, description = load_policy(tmp_path)
    assert (policy.depth, load_critic(tmp_path, description).depth) == (1, 2)
    assert play_match("isis/duel", make_agent(tmp_path), make_agent("scripted"), 100).win_share > 0.5

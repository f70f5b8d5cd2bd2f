"""Rehearsals, games that are called off, and the ends of turns."""

import numpy as np
import pytest
import torch
from jaehadar_cases import foggy

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_critic, load_policy
from starseat.agents.learned import seen_by
from starseat.agents.network import Choices, new_critic, new_policy
from starseat.arena import play_match
from starseat.engine import InputError
from starseat.envs import make_batch
from starseat.training import load_config
from starseat.training.advantage import Moment, estimate_advantages
from starseat.training.pool import LEARNER, Pool
from starseat.training.rehearsal import Rehearsals, compare, rehearse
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
    config = load_config("isis/duel", start_from="learned", depth=2, critic_depth=3, **TINY)
    Run(config, tmp_path, None, None)
    policy, description = load_policy(tmp_path)
    assert (policy.depth, load_critic(tmp_path, description).depth) == (2, 3)
    assert play_match("isis/duel", make_agent(tmp_path), make_agent("scripted"), 100).win_share > 0.5


def test_the_critic_learns_of_every_turns_end_however_long_the_rival_takes():
    torch.manual_seed(0)
    config = load_config("jaehadar/duel", self_play=0.0, snapshot_play=0.0, **TINY)
    batch, networks = (
        make_batch("jaehadar/duel", 16),
        (new_policy("jaehadar", 16), new_critic("jaehadar", 16)),
    )
    collector = Collector(batch, *networks, Pool(config, "jaehadar"), config, np.random.default_rng(0))
    # No rival's turn fits into rollouts this short.
    rollouts = [collector.collect(2, Guidance()) for _ in range(60)]
    known = sum(
        int(part.rests.known.sum()) for rollout in rollouts for part in rollout.minibatches if part.rests
    )
    assert known > 2 * batch.games


def test_a_trace_that_ends_at_a_moment_hears_nothing_of_what_followed():
    chair, turn, nothing = np.array([0]), np.array([1]), np.zeros(1, np.float32)
    config = load_config("jaehadar/duel", discount=1.0, decision_lambda=1.0)
    first, rest, last = (
        Moment(chair, turn, np.float32([value]), nothing, nothing > 0) for value in (0, 0.25, 1)
    )
    through, ended = (
        estimate_advantages([first, rest._replace(ends_traces=ends), last], config) for ends in (0, 1)
    )
    assert [through[0].advantages, ended[0].advantages, ended[0].returns, ended[1].returns] == [
        1,
        0.25,
        0.25,
        1,
    ]


def test_each_of_the_learners_seats_rehearses_against_the_others_real_orders():
    batch, rows = make_batch("isis/four", 3), np.array([0, 1, 3, 6, 8, 9])
    batch.reset()
    actions, policy = batch.sample_actions(), new_policy("isis", 16)
    choices = Choices(policy(policy.encoder(batch)(*seen_by(batch, rows, torch.device("cpu")))))
    seen, uniforms = [], torch.rand(1, len(choices.places))
    chosen = rehearse(
        batch, rows, choices, actions, uniforms, lambda states: seen.append(states) or states[:, 0]
    ).chosen
    made = choices.as_actions(chosen[0], len(rows), len(batch.heads))
    for row, action, state in zip(rows, made, seen[0], strict=True):
        tried = actions.copy()
        batch.by_row(tried)[row] = action
        np.testing.assert_array_equal(state, batch.previewer(*divmod(row, batch.seats))(tried)[0][0])

"""The Jae'Hadar scripts play sensibly, and the network can learn from them on any map."""

import numpy as np
import pytest
import torch
from jaehadar_cases import foggy, position, started

from starseat.agents import make_agent, script_names
from starseat.agents.learned import seen_by
from starseat.agents.network import MASKED_LOGIT, Choices, new_critic, new_policy
from starseat.arena import play_match


def first_turn(before):
    batch, script = started(before, strict=True), make_agent("scripted")
    history = batch.watch(0)
    while not history.turns:
        batch.step(script.act(batch))
    return history.turns[0]["orders"]


def test_the_script_retakes_its_capital_with_all_that_it_has():
    orders = first_turn(position("B6 R1 R1 -1 B1 B1", {"Red": 1}))
    assert {province for province, _ in orders["deploy"]} == {"B"}
    assert orders["attacks"][0] == ["B", "A"]


def test_the_script_breaks_a_region_rather_than_take_neutral_land():
    assert first_turn(position("-1 -1 R9 B1 B1 B1", capitals="CF"))["attacks"][0] == ["C", "D"]


def test_the_script_strikes_a_capital_within_reach():
    assert ["E", "F"] in first_turn(position("R1 B1 -1 -1 R40 B1"))["attacks"]


@pytest.mark.parametrize("style", script_names("jaehadar"))
def test_every_style_beats_random_play(style):
    assert play_match("jaehadar/duel", make_agent(style), make_agent("random"), 100).win_share > 0.85


@pytest.mark.parametrize("style", script_names("jaehadar")[1:])
def test_scripted_is_the_strongest(style):
    assert play_match("jaehadar/duel", make_agent("scripted"), make_agent(style), 3000).interval[0] > 0.5


@pytest.mark.parametrize(("scenario", "games"), [("duel", 1000), ("standard", 600)])
def test_no_seat_is_favoured(scenario, games):
    batch, script = started(f"jaehadar/{scenario}", games), make_agent("scripted")
    while batch.seen.acting.mean() > 0.02:
        batch.step(script.act(batch))
    assert (batch.seen.ranks == 1).mean(axis=0) == pytest.approx(1 / batch.seats, abs=0.06)
    assert batch.turns().max() <= 60


def _midgame(scenario, games):
    batch, script = started(scenario, games, autoreset=True), make_agent("scripted")
    for _ in range(40):
        batch.step(script.act(batch))
    return batch, seen_by(batch, np.arange(games), torch.device("cpu")), script.act(batch).ravel()


def test_one_network_scores_exactly_the_legal_choices_of_any_map():
    policy, critic = new_policy("jaehadar", 16), new_critic("jaehadar", 16)
    for scenario in ("jaehadar/random", foggy("jaehadar/standard"), position()):
        batch, (observation, mask), _ = _midgame(scenario, 64)
        [group] = policy(policy.encoder(batch)(observation, mask))
        assert torch.equal(group.logits.T > MASKED_LOGIT, mask > 0)
        [alone] = policy(policy.encoder(batch)(observation[5:6], mask[5:6]))
        assert torch.allclose(alone.logits[:, 0], group.logits[:, 5], atol=1e-5)
        state = torch.from_numpy(batch.state(np.arange(64), 1))
        assert critic(critic.encoder(batch)(state, torch.zeros(64))).isfinite().all()


def test_the_network_learns_the_choices_of_the_script():
    torch.manual_seed(0)
    (batch, seen, taught), policy = _midgame("jaehadar/skirmish", 128), new_policy("jaehadar", 32)
    encoded, optimiser = policy.encoder(batch)(*seen), torch.optim.Adam(policy.parameters(), 0.01)
    losses = []
    for _ in range(80):
        losses.append(-Choices(policy(encoded)).log_prob(torch.from_numpy(taught).long()).mean())
        optimiser.zero_grad()
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < losses[0] / 3

import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_policy, read_checkpoint, save_policy, write_checkpoint
from starseat.agents.learned import Learned
from starseat.agents.network import Choices, HeadGroup, mask_logits, new_policy
from starseat.configs import shipped
from starseat.engine import GAMES, InputError
from starseat.envs import make_batch


@pytest.fixture
def checkpoint(tmp_path):
    torch.manual_seed(0)
    save_policy(path := tmp_path / "policy.safetensors", "isis", new_policy("isis", 16), {})
    return path


def test_samples_follow_the_probabilities_and_never_take_a_masked_choice():
    count, mask = 10_000, torch.tensor([0, 1, 0, 1, 0])
    logits = torch.tensor([9.0, 0.0, 9.0, np.log(3), 9.0]) + mask_logits(mask)
    choices = Choices([HeadGroup(logits[:, None].expand(-1, count), torch.arange(count))])
    chosen = choices.sample(torch.linspace(0, 1, count))
    assert torch.bincount(chosen, minlength=5).tolist() == [0, 2500, 0, 7500, 0]
    assert choices.log_prob(chosen)[[0, -1]].exp().tolist() == pytest.approx([0.25, 0.75])
    assert choices.entropy()[0].item() == pytest.approx(-0.25 * np.log(0.25) - 0.75 * np.log(0.75))


@pytest.mark.parametrize("scenario", shipped("scenarios"))
def test_one_untrained_policy_plays_every_scenario_legally(scenario):
    batch = make_batch(scenario, 3, strict=True)
    batch.reset()
    agent = Learned("new", batch.scenario.game, new_policy(batch.scenario.game, 16))
    assert sum(batch.step(agent.act(batch)).masked_choices.sum() for _ in range(20)) == 0


def test_an_isis_policy_plays_a_scenario_with_its_own_menus(checkpoint, tmp_path):
    text = (
        shipped("scenarios")["isis/skirmish"].read_text()
        + '[menus]\nloads = [[9, 8, 8]]\nplans = ["EEEEE", "RBRBR"]'
    )
    (path := tmp_path / "menus.toml").write_text(text)
    batch = make_batch(path, 2, strict=True)
    batch.reset()
    for agent in (make_agent(checkpoint), make_agent("scripted")):
        assert batch.step(agent.act(batch)).masked_choices.sum() == 0
    assert batch.heads[[1, 3]].tolist() == [3, 4]


@pytest.mark.parametrize("game", GAMES)
def test_a_checkpoint_loads_as_it_was_saved(game, tmp_path):
    save_policy(tmp_path / "policy.safetensors", game, policy := new_policy(game, 16), {"samples": 5})
    loaded, description = load_policy(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), policy.state_dict(), rtol=0, atol=0)
    assert (description.game, description.training) == (game, {"samples": 5})


def test_a_feature_added_since_gets_zero_weights(checkpoint):
    description, tensors = read_checkpoint(checkpoint)
    whole = tensors["read_fleet.weight"]
    description.features["read_fleet"] = description.features["read_fleet"][:0:-1]
    write_checkpoint(checkpoint, description, tensors | {"read_fleet.weight": whole[:, 1:].flip(1)})
    weight = load_policy(checkpoint)[0].read_fleet.weight
    assert not weight[:, 0].any()
    assert torch.equal(weight[:, 1:], whole[:, 1:])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "a later one needs an upgrade"),
        ({"encoding_version": 99}, "has encoding version 99"),
        ({"width": 32}, "do not fit"),
        ({"width": 10**9}, "width: should be less than"),
        ({"game": "chess"}, "unknown game"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_says_why(checkpoint, change, message):
    description, tensors = read_checkpoint(checkpoint)
    save_file(tensors, checkpoint, {"starseat": json.dumps(description.model_dump() | change)})
    with pytest.raises(InputError, match=f"policy.safetensors: .*{message}"):
        make_agent(checkpoint)


def test_a_damaged_file_or_a_pickle_is_refused(checkpoint):
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    with pytest.raises(InputError, match="is damaged"):
        make_agent(checkpoint)
    torch.save({"weights": torch.zeros(1)}, checkpoint)
    with pytest.raises(InputError, match="not a Starseat checkpoint"):
        make_agent(checkpoint)


def test_a_policy_refuses_the_other_game(checkpoint):
    batch = make_batch("jaehadar/skirmish", 1)
    batch.reset()
    with pytest.raises(InputError, match="was trained on isis"):
        make_agent(checkpoint).act(batch)

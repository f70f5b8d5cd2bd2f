import json
import runpy
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from crowded import crowded
from gymnasium.wrappers import FilterObservation, FlattenObservation
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import CombinedExtractor
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize
from typer.testing import CliRunner

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_policy
from starseat.arena import play_match
from starseat.cli.main import app
from starseat.engine import GAMES
from starseat.engine.inputs import InputError
from starseat.envs import make_batch
from starseat.training import load_config, train
from starseat.training.sb3 import SeatVecEnv, SelfPlay, StarseatPolicy, export, load_model, make_model
from starseat.training.sb3.distribution import FusedDistribution

IDS = {"isis": "starseat/Isis-v0", "jaehadar": "starseat/JaeHadar-v0"}
EXAMPLES = Path(__file__).parents[2] / "examples"
each_game = pytest.mark.parametrize("game", GAMES)


def make(game, **options):
    return gymnasium.make(IDS[game], scenario="skirmish", **options)


def plain(env, policy="MultiInputPolicy", **settings):
    small = {"n_steps": 16, "batch_size": 16, "n_epochs": 1, "seed": 0, "device": "cpu"}
    return MaskablePPO(policy, env, **(small | settings))


def weights(network):
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach().clone()


def assert_trains(model):
    before = weights(model.policy)
    model.learn(16)
    assert weights(model.policy).isfinite().all()
    assert not torch.equal(weights(model.policy), before)


@each_game
def test_stable_baselines_checker_passes_without_a_warning(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(make(game))


@pytest.mark.parametrize(("game", "processes"), [("isis", 1), ("jaehadar", 2)])
def test_an_unmodified_maskable_ppo_trains_in_spawned_processes(game, processes):
    """The module before the colon is imported in each process, which registers the id."""
    envs = make_vec_env(
        f"starseat.envs:{IDS[game]}",
        n_envs=processes,
        env_kwargs={"scenario": "skirmish", "opponents": "random", "strict": True},
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": "spawn"},
    )
    try:
        assert_trains(model := plain(envs))
        assert len(np.unique(model._last_obs["observation"], axis=0)) == processes
    finally:
        envs.close()


@each_game
def test_the_route_learns_to_beat_random(game, tmp_path):
    scenario = f"{game}/skirmish"
    model = make_model(SeatVecEnv(scenario, 256, opponents="random", strict=True), seed=0).learn(60_000)
    export(model, scenario, tmp_path / "policy.safetensors")
    assert play_match(scenario, make_agent(tmp_path), make_agent("random"), 200).interval[0] > 0.6


@each_game
@pytest.mark.parametrize("max_cycles", [None, 1])
def test_the_vec_env_reports_endings_as_a_monitored_dummy_does(game, max_cycles):
    options = {"opponents": "random", "max_cycles": max_cycles}
    ours = SeatVecEnv(crowded(game), 1, **options)
    theirs = make_vec_env(IDS[game], env_kwargs={"scenario": crowded(game)} | options)
    for envs in (ours, theirs):
        envs.seed(3)
        envs.reset()
    endings = 0
    while endings < 6:
        action = np.array([ours.action_space.sample(ours.action_masks()[0].astype(np.int8))])
        (*step, (info,)), (*expected, (monitored,)) = ours.step(action), theirs.step(action)
        np.testing.assert_equal(step, [dict(expected[0]), *expected[1:]])
        if info:
            endings += 1
            assert info.pop("is_success") == (info["rank"] == 1)
            del info["episode"]["t"], monitored["episode"]["t"]
            np.testing.assert_equal(info, monitored)


@each_game
def test_the_fused_distribution_is_the_product_of_its_heads(game):
    envs = SeatVecEnv(f"{game}/skirmish", 32, strict=True)
    policy = make_model(envs, seed=0).policy
    seen, _ = policy.obs_to_tensor(envs.reset())
    actions, values, log_probs = policy(seen, action_masks=envs.action_masks())
    envs.step(actions.numpy())
    again = policy.evaluate_actions(seen, actions.float(), torch.ones_like(seen["action_mask"]))
    torch.testing.assert_close(again[:2], (values, log_probs))
    groups, heads = policy.policy(policy._encode(*seen.values())), len(envs.solo.batch.heads)
    expected = torch.zeros(2, 32)
    for logits, places in groups:
        each = torch.distributions.Categorical(logits=logits.T)
        expected.index_add_(
            1, places // heads, torch.stack([each.log_prob(actions.flatten()[places]), each.entropy()])
        )
    torch.testing.assert_close(torch.stack(again[1:]), expected)
    only_defaults = np.isin(np.arange(envs.solo.batch.heads.sum()), envs.solo.batch.head_starts)
    assert not policy(seen, action_masks=np.tile(only_defaults, (32, 1)))[0].any()


@each_game
def test_our_policy_saves_loads_and_evaluates_as_any_other(game, tmp_path):
    model = make_model(envs := SeatVecEnv(f"{game}/skirmish", 4, strict=True))
    model.save(tmp_path / "model.zip")
    loaded = load_model(tmp_path / "model.zip", allow_code=True)
    assert torch.equal(weights(loaded.policy), weights(model.policy))
    results = []
    for each in (model, loaded):
        envs.seed(0)
        results.append(evaluate_policy(each, envs, 4, return_episode_rewards=True))
    assert results[0] == results[1]
    assert len(results[0][0]) == 4
    assert_trains(
        plain(make(game, strict=True), StarseatPolicy, policy_kwargs={"scenario": f"{game}/skirmish"})
    )
    with pytest.raises(InputError, match="not those of"):
        plain(make(game), StarseatPolicy, policy_kwargs={"scenario": f"{game}/duel"})


@each_game
@pytest.mark.parametrize("build", [make_model, plain])
def test_self_play_meets_scripts_itself_and_snapshots(game, build):
    envs = SeatVecEnv(crowded(game), 64, strict=True)
    self_play = SelfPlay(opponents=["random"], snapshot_play=0.4, snapshots=1, snapshot_samples=1000)
    model = build(envs, seed=0, batch_size=512).learn(2000, callback=self_play)
    assert list(self_play.win_rates()) == ["random", "snapshot 1"]
    assert 0 < self_play.win_rates()["random"] < 1
    itself, _, snapshot = envs.solo.opponents.agents
    frozen = weights(snapshot.policy)
    model.learn(1, callback=self_play)
    assert torch.equal(weights(snapshot.policy), frozen)
    assert not torch.equal(weights(itself.policy), frozen)


def test_self_play_explains_misuse():
    with pytest.raises(InputError, match="did you mean 'snapshots'"):
        SelfPlay(snapshot=2)
    with pytest.raises(InputError, match="must be a SeatVecEnv"):
        plain(make("isis")).learn(1, callback=SelfPlay())


@each_game
@pytest.mark.parametrize(
    ("policy", "wrap", "network"),
    [
        ("MultiInputPolicy", lambda env: env, {}),
        ("MultiInputPolicy", lambda env: FilterObservation(env, ["observation"]), {"net_arch": []}),
        ("MlpPolicy", FlattenObservation, {"net_arch": [9, 5, 7], "activation_fn": torch.nn.ReLU}),
    ],
)
def test_a_plain_model_trains_and_chooses_alike_once_exported(game, policy, wrap, network, tmp_path):
    scenario, env = f"{game}/skirmish", wrap(make(game, strict=True))
    assert_trains(model := plain(env, policy, policy_kwargs=network))
    export(model, scenario, path := tmp_path / "plain.safetensors")
    exported, batch = make_agent(path).policy, env.unwrapped.batch
    observation, _ = env.reset(seed=1)
    seen = map(torch.from_numpy, batch.observe(0, env.unwrapped.seat))
    ours = FusedDistribution(exported(exported.encoder(batch)(*seen)), 1, len(batch.heads))
    theirs = model.policy.get_distribution(
        model.policy.obs_to_tensor(observation)[0], env.unwrapped.action_masks()
    )
    action = theirs.sample()
    torch.testing.assert_close(
        (ours.log_prob(action), ours.entropy()), (theirs.log_prob(action), theirs.entropy())
    )
    table = make_batch(scenario, 4, strict=True)
    table.reset()
    assert not table.step(make_agent(path).act(table)).masked_choices.any()
    with pytest.raises(InputError, match=f"plain.safetensors: is a plain network for {scenario}"):
        play_match(f"{game}/duel", make_agent(path), make_agent("idle"), 2)
    with pytest.raises(InputError, match="cannot be trained further"):
        load_policy(path)


class Doubling(CombinedExtractor):
    def forward(self, observations):
        return 2 * super().forward(observations)


def test_models_that_would_play_differently_are_not_exported(tmp_path):
    normalised = plain(VecNormalize(SeatVecEnv("isis/skirmish", 1))).learn(16)
    normalised.save(tmp_path / "model.zip")
    for model, scenario, complaint in [
        (
            plain(make("isis"), policy_kwargs={"features_extractor_class": Doubling}),
            "skirmish",
            "custom feature",
        ),
        (plain(make("isis"), policy_kwargs={"activation_fn": torch.nn.Mish}), "skirmish", "activation Mish"),
        (plain(make("isis")), "duel", "not those of isis/duel"),
        (normalised, "skirmish", "VecNormalize"),
        (load_model(tmp_path / "model.zip", allow_code=True), "skirmish", "VecNormalize"),
    ]:
        with pytest.raises(InputError, match=complaint):
            export(model, f"isis/{scenario}", tmp_path / "policy.safetensors")
    assert not (tmp_path / "policy.safetensors").exists()


def test_a_header_cannot_ask_for_a_huge_network(tmp_path):
    export(plain(make("isis")), "isis/skirmish", path := tmp_path / "plain.safetensors")
    with safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["starseat"])
    header["flat"]["hidden"] = [10**9, 10**9]
    save_file(load_file(path), tmp_path / "huge.safetensors", {"starseat": json.dumps(header)})
    with pytest.raises(InputError, match="do not fit"):
        make_agent(tmp_path / "huge.safetensors")


def test_the_export_command_unpickles_only_with_consent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain(make("jaehadar")).save("model.zip")
    Path("junk.zip").write_text("junk")

    def complaint(*words):
        return str(CliRunner().invoke(app, ["export", "jaehadar/skirmish", *words]).exception)

    with monkeypatch.context() as patched:
        patched.setattr(MaskablePPO, "load", lambda *arguments, **options: pytest.fail("it was unpickled"))
        assert "model.zip: a Stable-Baselines3 zip holds pickles" in complaint("model.zip")
        with pytest.raises(InputError, match="`starseat export` converts"):
            make_agent("model.zip")
    assert "junk.zip: is not a MaskablePPO model" in complaint("junk.zip", "--allow-code")
    assert "is the model itself" in complaint("model.zip", "--allow-code", "--out", "model.zip")
    assert complaint("model.zip", "--allow-code") == "None"
    seat_it = (
        "import sys; from starseat.agents import make_agent; make_agent('model.safetensors');"
        "assert 'stable_baselines3' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", seat_it], check=True)


@each_game
@pytest.mark.parametrize("start_from", [None, "learned"])
def test_an_interrupted_run_is_an_agent_and_resumes(game, tmp_path, start_from):
    def config(**changes):
        return load_config(f"{game}/skirmish", minutes=9.0, games=16, steps=4, threads=1, **changes)

    def run(settings, resume):
        seen = []

        def interrupt(progress):
            seen.append(progress)
            if len(seen) == 3:
                signal.raise_signal(signal.SIGINT)

        with pytest.raises(KeyboardInterrupt):
            train(settings, tmp_path, resume, on_progress=interrupt)
        return seen, load_file(tmp_path / "run.safetensors")

    first = config(algo="sb3", start_from=start_from, cloning_minutes=1e-9, snapshot_samples=64)
    seen, saved = run(first, resume=False)
    assert [progress.cloning for progress in seen] == [True, False, False]
    later, resaved = run(config(), resume=True)
    assert "approx_kl" in later[0].figures
    assert later[-1].tally.samples == seen[-1].tally.samples + 3 * 64
    assert (saved["step/sb3_critic.0.bias"], resaved["step/sb3_critic.0.bias"]) == (2, 5)
    assert not torch.equal(saved["weights/policy.council.bias"], resaved["weights/policy.council.bias"])
    assert play_match(f"{game}/skirmish", make_agent(tmp_path), make_agent("idle"), 2).games == 2
    with pytest.raises(InputError, match="algorithm sb3, not of native"):
        train(config(algo="native"), tmp_path, resume=True)


@pytest.mark.parametrize(
    ("example", "arguments", "agent"),
    [
        ("train_sb3.py", ["isis/skirmish", "1"], "runs/sb3"),
        ("train_maskable_ppo.py", ["1"], "runs/plain.safetensors"),
    ],
)
def test_the_examples_leave_an_agent(example, arguments, agent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [example, *arguments])
    runpy.run_path(str(EXAMPLES / example))
    assert make_agent(agent).game in GAMES

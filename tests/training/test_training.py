import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_policy, read_checkpoint
from starseat.arena import play_match
from starseat.engine import GAMES, InputError
from starseat.training import TrainingConfig, load_config, train
from starseat.training.advantage import Moment, estimate_advantages
from starseat.training.pool import LEARNER, Pool
from starseat.training.run import Run
from starseat.training.storage import RUN_FILE, SavedRun

TINY = {"games": 32, "steps": 8, "width": 16, "threads": 1, "snapshot_samples": 200}


class EnoughError(Exception):
    pass


def train_for(iterations, config, folder, resume=False):
    """By iterations, not by the clock, so that a slow machine learns as much."""
    seen = []

    def count(progress):
        seen.append(progress)
        if len(seen) == iterations:
            raise EnoughError

    with pytest.raises(EnoughError):
        train(config, folder, resume, on_progress=count)
    return seen


def share_against_random(scenario, folder):
    return play_match(scenario, make_agent(folder), make_agent("random", 1), 200).win_share


@pytest.mark.parametrize("game", GAMES)
def test_cloning_beats_random_and_the_policy_plays_other_maps(game, tmp_path):
    config = load_config(
        f"{game}/skirmish", minutes=1000, cloning_minutes=1000, games=128, steps=16, width=32, threads=1
    )
    progress = train_for(10, config, tmp_path)
    assert progress[-1].figures["imitation_loss"] < 0.7 * progress[0].figures["imitation_loss"]
    assert share_against_random(f"{game}/skirmish", tmp_path) > 0.9
    assert play_match(f"{game}/random", make_agent(tmp_path), make_agent("idle"), 10).win_share > 0.5


@pytest.mark.parametrize("game", GAMES)
def test_ppo_learns_without_a_teacher(game, tmp_path):
    settings = {
        "games": 128,
        "steps": 16,
        "width": 32,
        "threads": 1,
        "learning_rate": 0.003,
        "self_play": 0.0,
        "snapshot_play": 0.0,
    }
    config = load_config(f"{game}/skirmish", minutes=1000, teacher="none", opponents=["random"], **settings)
    train_for(70, config, tmp_path)
    assert share_against_random(f"{game}/skirmish", tmp_path) > 0.8


def test_resuming_restores_weights_optimiser_pool_and_tally(tmp_path):
    config = load_config("isis/skirmish", minutes=1000, cloning_share=0.0, **TINY)
    progress = train_for(4, config, tmp_path)
    description, tensors = read_checkpoint(tmp_path / RUN_FILE)
    assert {name.split("/")[0] for name in tensors} >= {
        "weights",
        "exp_avg",
        "exp_avg_sq",
        "step",
        "snapshot2",
    }
    Run(config, tmp_path, SavedRun(tmp_path), None)  # loads the run, and saves it again
    again, same_tensors = read_checkpoint(tmp_path / RUN_FILE)
    torch.testing.assert_close(same_tensors, tensors, rtol=0, atol=0)
    assert (again.training["pool"], again.training["tally"]) == (
        description.training["pool"],
        description.training["tally"],
    )
    tally = train(config, tmp_path, resume=True, more_minutes=1e-6)
    assert tally.iterations == 5
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in events.Scalars("learning/value_loss")][:4] == [
        step.tally.samples for step in progress
    ]


def test_ctrl_c_saves_the_iteration_and_a_kill_keeps_the_last(tmp_path):
    def interrupt(progress):
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        train(load_config("isis/skirmish", minutes=1000, **TINY), tmp_path, on_progress=interrupt)
    assert SavedRun(tmp_path).tally.iterations == 1
    command = [sys.executable, "-c", "from starseat.cli.main import main; main()", "train", "isis/skirmish"]
    with subprocess.Popen(
        [*command, "--out", tmp_path, "--resume", "--threads", "1"], stdout=subprocess.DEVNULL
    ) as process:
        while (reached := SavedRun(tmp_path).tally.iterations) < 5:
            assert process.poll() is None
            time.sleep(0.05)
        with pytest.raises(InputError, match="in use by another"):
            train(load_config("isis/skirmish"), tmp_path, resume=True)
        process.kill()
    load_policy(tmp_path)
    assert (
        train_for(1, load_config("isis/skirmish", threads=1), tmp_path, resume=True)[0].tally.iterations
        > reached
    )


def test_a_run_is_never_overwritten(tmp_path):
    train_for(1, load_config("isis/skirmish", **TINY), tmp_path)
    before = (tmp_path / RUN_FILE).read_bytes()
    with pytest.raises(InputError, match="already holds a run"):
        train(load_config("isis/skirmish"), tmp_path)
    with pytest.raises(InputError, match="holds a run on isis/skirmish, not on isis/duel"):
        train(load_config("isis/duel"), tmp_path, resume=True)
    assert (tmp_path / RUN_FILE).read_bytes() == before


def test_a_config_file_lies_over_the_shipped_settings(tmp_path):
    (tmp_path / "old").mkdir()
    (path := tmp_path / "run.toml").write_text(
        'Scenario = "isis/skirmish"\nwidth = 32\nopponents = ["old", "idle"]'
    )
    config = load_config(path, minutes=3)
    assert (config.width, config.minutes, config.games) == (32, 3, load_config("isis/skirmish").games)
    assert config.opponents == [os.fspath(tmp_path / "old"), "idle"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learning_rat = 0.1", "learning_rat: is not a known key"),
        ("games = 0", "games: should be greater than or equal to 1"),
        ("version = 99", "version: this Starseat reads versions up to 1"),
        ("self_play = 0.8\nsnapshot_play = 0.8", "add up to more than 1"),
        ('opponents = ["cmd:touch x"]', "runs only with --allow-code"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(tmp_path, line, message):
    (path := tmp_path / "run.toml").write_text(f'scenario = "isis/duel"\n{line}')
    with pytest.raises(InputError, match=f"run.toml: .*{message}"):
        load_config(path)


def moment(chairs=(), turn=1, values=(), reward=(0, 0), done=(False, False)):
    return Moment(
        np.array(chairs, int),
        np.full(len(chairs), turn),
        np.array(values, np.float32),
        np.array(reward, np.float32),
        np.array(done),
    )


def test_a_reward_in_another_s_turn_goes_to_the_seat_s_last_decision_discounted_by_turn():
    config = TrainingConfig(scenario="", discount=0.5, value_lambda=1.0)
    moments = [
        moment([0], 1, [0.0]),
        moment([0], 1, [0.0]),
        moment([0], 3, [0.0]),
        moment([1], 3, [0.0], reward=(-1, 1), done=(True, True)),
        moment([0], 1, [9.0]),  # of the next game
    ]
    assert [returns.item() for _, returns, _ in estimate_advantages(moments, config)] == [-0.25, -0.25, -1, 1]


def test_a_decision_with_no_sequel_is_only_a_bootstrap():
    config = TrainingConfig(scenario="", discount=1.0)
    first, second = estimate_advantages(
        [moment([0], 1, [0.25]), moment([0], 2, [0.75]), moment([1], 2, [0.0])], config
    )
    assert (first[0].item(), first[2].item(), second[2].item()) == (0.5, True, False)


def test_the_pool_favours_the_opponent_that_wins():
    pool = Pool(TrainingConfig(scenario="", opponents=["idle", "scripted"], self_play=0.0), "isis")
    pool.record(np.array([[LEARNER, 0], [LEARNER, 1]] * 50), np.array([[1, 2], [2, 1]] * 50))
    places = pool.draw_places(np.random.default_rng(0), 1000, 2)
    assert pool.win_rates() == {"idle": 1, "scripted": 0}
    assert ((places == LEARNER).sum(axis=1) == 1).all()
    assert (places == 1).sum() > 10 * (places == 0).sum() > 0

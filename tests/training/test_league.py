import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from starseat.agents import make_agent
from starseat.agents.checkpoint import load_policy
from starseat.agents.network import Choices, new_critic, new_policy
from starseat.arena import play_match
from starseat.configs import shipped
from starseat.engine import GAMES, InputError, load_scenario
from starseat.envs import make_batch
from starseat.training import TrainingConfig, load_config, train
from starseat.training.cluster import ALONE
from starseat.training.exploit import exploit, response_config
from starseat.training.league import CHAMPION_FILE, Champion
from starseat.training.pool import LEARNER, Pool
from starseat.training.rollout import Collector, Guidance
from starseat.training.run import Run
from starseat.training.storage import SavedRun, Tally
from starseat.training.tables import Tables

VERSION_2_RUN = Path(__file__).with_name("version_2_run")
TINY = {"games": 16, "steps": 8, "width": 16, "threads": 1, "minutes": 1000}


def pool_of(**settings):
    return Pool(TrainingConfig(scenario="", **settings), "isis")


@pytest.mark.parametrize("game", GAMES)
def test_a_league_trains_on_many_scenarios_with_exploiters_and_resumes(game, tmp_path):
    league = {"varied": 2, "more_scenarios": [f"{game}/duel"], "scenarios_a_round": 3, "maps": 2, "depth": 1}
    league |= {"variants": 3, "takeovers": 0.3, "exploiter_share": 0.3, "exploiter_samples": 50}
    config = load_config(f"{game}/skirmish", teacher="none", snapshot_samples=400, **TINY | league)
    run = Run(config, tmp_path, None, None)
    figures = {name for _ in range(10) for name in run.iterate().figures}
    assert {"entropy", "exploiter_wins"} <= figures
    assert 0.1 < run.tally.exploiter_samples / run.tally.samples < 0.5
    assert Run(config, tmp_path, SavedRun(tmp_path), None).tally.trials == run.tally.trials > 0
    assert load_policy(tmp_path)[0].depth == 1


def test_only_a_policy_that_beats_the_champion_is_promoted(tmp_path):
    torch.manual_seed(0)
    untrained, trained = new_policy("isis", 16), load_policy(VERSION_2_RUN)[0]
    config, scenario = TrainingConfig(scenario="", promotion_games=200), load_scenario("isis/skirmish")
    champion = Champion(tmp_path, scenario, config, untrained, ALONE)
    assert not champion.defend_against(untrained, Tally(0))[0]
    # A run that is resumed before any promotion still has to beat the policy that it began with.
    assert Champion(tmp_path, scenario, config, trained, ALONE).defend_against(trained, Tally(0))[0]
    resumed = Champion(tmp_path, scenario, config, untrained, ALONE)
    assert not resumed.defend_against(untrained, Tally(0))[0]
    torch.testing.assert_close(load_policy(tmp_path / CHAMPION_FILE)[0].state_dict(), trained.state_dict())


def test_a_full_pool_drops_its_easiest_snapshot():
    pool, policy = pool_of(opponents=[], snapshots=2), new_policy("isis", 8)
    for _ in range(2):
        pool.add_snapshot(policy)
    pool.record(np.array([[LEARNER, 0], [LEARNER, 1]] * 9), np.array([[2, 1], [1, 2]] * 9))
    pool.add_snapshot(policy, "exploiter")
    assert [agent.name for agent in pool.agents] == ["snapshot 1", "exploiter 2"]


def test_scripts_that_share_a_launch_each_play_their_own_style():
    pool, batch = pool_of(opponents=["idle", "raider", "warden"]), make_batch("isis/duel", 4)
    batch.reset()
    for _ in range(6):
        batch.step(make_agent("scripted").act(batch))
    to_act, actions = np.arange(8) % 4 - 1, batch.default_actions()
    pool.decide(batch, to_act, actions)
    assert not batch.by_row(actions)[to_act < 1].any()
    for place, name in ((1, "raider"), (2, "warden")):
        alone = batch.by_row(make_agent(name, 1).act(batch))
        np.testing.assert_array_equal(batch.by_row(actions)[to_act == place], alone[to_act == place])


def test_a_script_plays_the_learner_s_seat_until_it_takes_over():
    batch = make_batch("isis/duel", 50)
    batch.reset()
    tables = Tables(
        batch, pool_of(self_play=0.0), load_config("isis/duel", takeovers=1.0), np.random.default_rng(0)
    )
    assert [(tables.to_act(np.full(50, turn)) == LEARNER).sum() for turn in (1, 12)] == [0, 50]


def test_a_run_of_format_version_2_plays_and_resumes(tmp_path):
    assert play_match("isis/skirmish", make_agent(VERSION_2_RUN), make_agent("random"), 100).win_share > 0.9
    folder = shutil.copytree(VERSION_2_RUN, tmp_path / "run")
    before = SavedRun(folder).tally
    assert (
        train(load_config("isis/skirmish", threads=1), folder, True, 1e-6).iterations == before.iterations + 1
    )
    assert play_match("isis/skirmish", make_agent(folder), make_agent("random"), 100).win_share > 0.9


def test_a_best_response_starts_from_the_agent_s_weights_or_a_clone():
    clone, own = response_config("spoiler", None), response_config(str(VERSION_2_RUN), None)
    assert (clone.scenario, clone.teacher, clone.opponents, clone.self_play) == (
        "jaehadar/duel",
        "spoiler",
        ["spoiler"],
        0,
    )
    assert (own.scenario, own.teacher, own.start_from) == ("isis/duel", None, str(VERSION_2_RUN))
    with pytest.raises(InputError, match="unknown agent"):
        response_config("nobody", None)


def test_a_best_response_reports_its_gain(tmp_path):
    result = exploit(
        "idle", tmp_path, "isis/skirmish", 40, **TINY | {"minutes": 1e-6, "start_from": str(VERSION_2_RUN)}
    )
    assert result.gain == result.match.win_share - 0.5
    assert result.match.interval[0] > 0.5


def test_two_processes_under_torchrun_train_one_policy(tmp_path):
    settings = (
        "games = 16\nsteps = 8\nwidth = 16\nminutes = 0.03\nsnapshot_samples = 500\npromotion_games = 8"
    )
    (tmp_path / "run.toml").write_text(f'scenario = "isis/skirmish"\n{settings}\nexploiter_share = 0.2')
    (tmp_path / "main.py").write_text(
        "import os, torch\n"
        "from starseat.training import load_config, run, train\n"
        "run.Run.close = lambda self: torch.save(self._learner.state_dict(), os.environ['RANK'])\n"
        "train(load_config('run.toml'), 'run')\n"
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run(
        [*torchrun, f"--master-port={port}", "main.py"],
        cwd=tmp_path,
        env=environment,
        check=True,
        timeout=400,
    )
    leader, other = (torch.load(tmp_path / rank) for rank in "01")
    torch.testing.assert_close(leader, other, rtol=0, atol=0)
    saved = load_policy(tmp_path / "run")[0].state_dict()
    torch.testing.assert_close(saved, {name: other[f"policy.{name}"] for name in saved}, rtol=0, atol=0)
    assert SavedRun(tmp_path / "run").tally.iterations > 1


def test_staggered_games_are_out_of_step_and_only_later_ones_count():
    batch, pool = make_batch("isis/skirmish", 32), pool_of(self_play=0.0, snapshot_play=0.0)
    batch.reset()
    tables = Tables(batch, pool, load_config("isis/skirmish"), np.random.default_rng(0))
    tables.stagger(4)
    assert set(batch.turns()) >= {1, 2, 3, 4}
    while not batch.step(batch.default_actions()).over.any():
        pass
    tables.settle()
    assert tables.games_played > 0 == pool.games.sum()
    for _ in range(30):
        batch.step(batch.default_actions())
        tables.settle()
    assert pool.games.sum() > 0


@pytest.mark.parametrize("game", GAMES)
def test_sifting_keeps_the_largest_advantages_with_their_own_choices(game):
    def rollout(keep):
        torch.manual_seed(0)
        config = load_config(f"{game}/skirmish", **TINY)
        networks, batch = (new_policy(game, 16), new_critic(game, 16)), make_batch(config.scenario, 16)
        collector = Collector(batch, *networks, Pool(config, game), config, np.random.default_rng(0))
        return networks[0], collector.collect(20, Guidance(keep=keep))

    (_, whole), (policy, sifted) = rollout(1), rollout(0.25)
    every, kept = (
        torch.cat([part.advantages for part in made.minibatches]).abs() for made in (whole, sifted)
    )
    assert len(kept) == whole.samples // 4 == sifted.samples // 4
    torch.testing.assert_close(kept.sort().values, every.sort().values[-len(kept) :])
    for part in sifted.minibatches:
        choices = Choices(policy(part.observed))
        torch.testing.assert_close(
            choices.log_prob(choices.live(part.decisions.chosen)), choices.live(part.decisions.log_probs)
        )


@pytest.mark.parametrize("game", GAMES)
def test_the_shipped_league_settings_train_and_hold_a_script_out(game, tmp_path):
    config = load_config(shipped("training")[f"{game}/league"], **TINY | {"head_start": 2})
    assert not {"magus", "spoiler"} & set(config.opponents)
    assert Run(config, tmp_path, None, None).iterate().tally.samples > 0


def test_a_best_response_is_not_resumed_against_another_agent(tmp_path):
    Run(response_config("raider", "isis/skirmish", **TINY), tmp_path, None, None)
    with pytest.raises(InputError, match="against raider, not against warden"):
        exploit("warden", tmp_path, "isis/skirmish", resume=True)


def test_a_files_settings_need_only_agree_with_those_of_its_game(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text('scenario = "jaehadar/duel"\nself_play = 0.9')
    assert load_config(path).self_play == 0.9
    path.write_text('scenario = "isis/duel"\nself_play = 0.9')
    with pytest.raises(InputError, match=r"run\.toml: .*add up to more than 1"):
        load_config(path)

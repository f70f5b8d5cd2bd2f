"""`learned` at each level, wherever an agent may sit."""

import copy
import pickle
import shutil

import gymnasium
import numpy as np
import pytest
import torch
from game_master import ISIS, JAEHADAR, GameMaster, opening

import starseat.envs  # noqa: F401 (registers the environments)
from starseat.agents import make_agent, shipped
from starseat.agents.checkpoint import CRITIC_FILE, POLICY_FILE, save_critic, save_policy
from starseat.agents.network import Critic, new_critic, new_policy
from starseat.agents.search import Searching
from starseat.arena import play_match, record_dataset
from starseat.arena.seating import Seating
from starseat.arena.tournament import run_tournament
from starseat.campaign import players
from starseat.campaign.campaign import open_campaign
from starseat.engine import GAMES, InputError
from starseat.envs import make_batch

HASTY = "learned:hard:0.004"
LEVELS = ["learned:easy", "learned", HASTY]
every_game = pytest.mark.parametrize("game", GAMES)


def untrained(folder, game, seed=0):
    torch.manual_seed(seed)
    folder.mkdir(exist_ok=True)
    save_policy(folder / POLICY_FILE, game, new_policy(game, 16), {})
    save_critic(folder / CRITIC_FILE, game, new_critic(game, 16))
    return folder


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the shipped weights, which takes their place so that a test can upgrade them."""
    for game in GAMES:
        shutil.copytree(shipped.weights_folder(game), tmp_path / "installed" / game)
    for module in (shipped, players):
        monkeypatch.setattr(module, "weights_folder", lambda game: tmp_path / "installed" / game)
    return tmp_path / "installed"


def under_way(scenario, games, steps=5, **options):
    batch, script = make_batch(scenario, games, **options), make_agent("scripted")
    batch.reset()
    for _ in range(steps):
        batch.step(script.act(batch))
    return batch


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (" Learned ", "learned"),
        ("learned:NORMAL", "learned"),
        ("LEARNED : Easy", "learned:easy"),
        ("learned:hard:0.020", "learned:hard"),
        ("learned:hard:2.0", "learned:hard:2"),
    ],
)
def test_a_level_has_one_name(written, name):
    assert make_agent(written).name == name


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("learnd", "did you mean 'learned'"),
        ("learned:", "unknown level ''"),
        ("learned:hrad", "did you mean 'hard'"),
        ("learned:easy:2", "only the level hard"),
        *((f"learned:hard:{time}", "at most 60") for time in ("", "0", "-1", "61", "nan", "2s", "1:1")),
    ],
)
def test_a_bad_level_is_refused(written, cause):
    with pytest.raises(InputError, match=cause):
        make_agent(written)


def test_a_folder_called_learned_is_reached_by_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    untrained(tmp_path / "learned", "isis")
    assert isinstance(make_agent("learned"), shipped.Shipped)
    assert make_agent("./learned").policy.width == 16


def test_a_run_plays_at_a_level_and_needs_its_critic_to_search(tmp_path):
    run, batch = untrained(tmp_path / "run", "isis"), under_way("isis/skirmish", 2, strict=True)
    batch.step(make_agent(run, level="hard:0.02").act(batch))
    (run / CRITIC_FILE).unlink()
    assert make_agent(run, level="easy").lapses > 0
    with pytest.raises(InputError, match="needs the policy's own critic"):
        make_agent(run, level="hard")
    with pytest.raises(InputError, match="not for 'scripted'"):
        make_agent("scripted", level="hard")


@pytest.mark.parametrize("name", LEVELS)
def test_one_agent_plays_both_games_legally_to_their_end(name):
    agent = make_agent(name)
    for game in GAMES:
        batch = make_batch(f"{game}/skirmish", 2, strict=True, autoreset=False)
        batch.reset()
        assert Seating(batch, [agent], np.zeros((2, 2), int)).play_out().all()


@every_game
def test_easy_stands_between_random_and_normal(game):
    easy, scenario = make_agent("learned:easy"), f"{game}/duel"
    assert play_match(scenario, easy, make_agent("random"), 40).win_share > 0.8
    assert play_match(scenario, easy, make_agent("learned", 1), 100).win_share < 0.4


@every_game
def test_search_repeats_itself_whatever_shares_its_batch_and_changes_no_game(game):
    batch, agent = under_way(f"{game}/random", 6), make_agent(HASTY)
    before, actions = batch.clone(), agent.act(batch)
    np.testing.assert_equal(batch.clone().rows, before.rows)
    alone = make_batch(batch.scenario, 1)
    for twin in (agent, copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))):
        alone.restore(before[4])
        np.testing.assert_equal(twin.act(alone)[0], actions[4])


class Admirer(Critic):
    """Values nothing but one feature of the state."""

    def __init__(self, block, feature, sign):
        super().__init__(0, 0)
        self.block, self.feature, self.sign = block, feature, sign

    def encoder(self, batch):
        return lambda state, _: batch.state_layout.feature(state, self.block, self.feature)

    def forward(self, encoded):
        return self.sign * encoded.reshape(len(encoded), -1)[:, 0]


@pytest.mark.parametrize(
    ("game", "block", "feature"), [("isis", "sides", "hp"), ("jaehadar", "turn", "own_provinces")]
)
def test_search_gets_more_of_what_its_critic_values(game, block, feature):
    torch.manual_seed(0)
    policy, got = new_policy(game, 16), []
    for sign in (-1, 1):
        agent = Searching("search", game, policy, Admirer(block, feature, sign), 0.05)
        batch = under_way(f"{game}/skirmish", 8, steps=0)
        seating = Seating(batch, [agent, make_agent("idle")], np.tile([0, 1], (8, 1)))
        while (batch.turns() < 3).any():
            batch.step(*seating.decide(), games=np.flatnonzero(batch.turns() < 3))
        states = batch.state(np.arange(8), 0)
        got.append(batch.state_layout.feature(states, block, feature).reshape(8, -1)[:, 0].mean())
    assert got[1] > 1.1 * got[0]


@every_game
def test_more_time_or_a_smaller_map_means_more_trials(game):
    def trials(scenario, seconds):
        agent = make_agent(f"learned:hard:{seconds}").player_of(game)
        return np.prod(agent.effort(make_batch(f"{game}/{scenario}", 1)))

    assert trials("skirmish", 4) > trials("skirmish", 1) > trials("duel", 1) > trials("duel", 1e-6) > 1


def test_levels_sit_in_gymnasium_and_in_datasets():
    env = gymnasium.make("starseat/JaeHadar-v0", scenario="skirmish", opponents=LEVELS)
    for seed in range(3):
        env.reset(seed=seed)
        while not (result := env.step(0))[2]:
            pass
        assert result[1] == -1
    data = record_dataset("isis/skirmish", [make_agent(HASTY), make_agent("learned")], games=2)
    assert data.header.agents == [HASTY, "learned"]
    assert data.has_action.all()


@pytest.mark.parametrize("file", [POLICY_FILE, CRITIC_FILE])
def test_a_tournament_notices_an_upgrade(tmp_path, installed, monkeypatch, file):
    monkeypatch.chdir(tmp_path)
    (tmp_path / HASTY).mkdir()
    shutil.copytree(untrained(tmp_path / "old", "isis"), installed / "isis", dirs_exist_ok=True)
    run_tournament(
        tmp_path / "out", scenarios="isis/skirmish", agents=[HASTY.upper(), "idle"], games=2, replays=0
    )
    shutil.copy(untrained(tmp_path / "new", "isis", seed=1) / file, installed / "isis")
    with pytest.raises(InputError, match=f"agent '{HASTY}'"):
        run_tournament(tmp_path / "out", games=4)


@pytest.mark.parametrize(("game", "scenario"), [("isis", ISIS), ("jaehadar", JAEHADAR)])
@pytest.mark.parametrize("name", ["learned:easy", HASTY])
def test_a_campaign_keeps_its_bot_through_an_upgrade(tmp_path, installed, game, scenario, name):
    kept, upgraded = GameMaster(tmp_path / "kept").new(scenario, name), GameMaster(tmp_path / "upgraded")
    shutil.copy(kept.file, upgraded.file)
    assert f"bot {name}" in kept.resolve()
    untrained(installed / game, game)
    upgraded.resolve()
    assert upgraded.now == kept.now
    assert any(kept.now.acts.values()) or name == "learned:easy"  # whose lapse may pass a whole turn


def test_a_campaign_s_entered_rolls_are_hidden_from_the_search(tmp_path):
    def deployed(roll):
        gm = GameMaster(tmp_path / roll)
        shutil.copy(first.file, gm.file)
        gm.resolve("--dice", gm.write("dice.txt", f"{roll}\n" * 500))
        return [act for acts in gm.now.acts.values() for act in acts if act["do"] == "deploy"]

    first = GameMaster(tmp_path / "first").new(JAEHADAR, "learned:hard:0.1")
    assert deployed("12 2") == deployed("2 12") != []


def test_a_campaign_from_before_levels_still_plays(tmp_path):
    gm = GameMaster(tmp_path / "gm").new(opening(ISIS), untrained(tmp_path / "run", "isis"))
    with open_campaign(gm.file, "write") as campaign:
        for seat in campaign.seats:
            campaign.ledger.add("player", 0, {"player": campaign.player(seat)[:2], "turn": 1}, seat)
    assert "bot learned (run)" in gm.resolve()

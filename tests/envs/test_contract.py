"""The environments' contract, on every game."""

import copy
import importlib
import pickle
import warnings

import numpy as np
import pettingzoo
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo import test as checks
from pettingzoo.test.state_test import state_test

from starseat.agents import make_agent, script_names
from starseat.agents.learned import Learned
from starseat.agents.network import new_policy
from starseat.configs import shipped
from starseat.engine import GAMES, InputError, adjudicate, load_scenario
from starseat.envs import make_batch

SCENARIOS = list(shipped("scenarios"))
CROWDED = {"isis": "isis/four", "jaehadar": "jaehadar/standard"}
seeds = st.integers(0, 2**32)
every_game = pytest.mark.parametrize("game", GAMES)


def make(kind, game, scenario="skirmish", **options):
    return pettingzoo.make(kind, f"starseat/{game}-v0", scenario=scenario, **options)


def foggy(game):
    """A position of several seats with all the fog that the game has."""
    batch = make_batch(CROWDED[game], 1)
    batch.reset()
    position = batch.position(0)
    return position | ({"fog": True} if "fog" in position else {})


def scripted_actions(env, script="scripted"):
    """The script's choice for each agent that is to act."""
    batch = env.unwrapped.batch
    actions = make_agent(script).act(batch)[0]
    shape = env.action_space("player_0").shape
    acting = zip(batch.seen.seat[0], actions, batch.seen.acting[0], strict=True)
    return {f"player_{seat}": action.reshape(shape) for seat, action, acts in acting if acts}


def play(batch, steps, agent="scripted"):
    agent = make_agent(agent)
    return [batch.step(agent.act(batch)) for _ in range(steps)]


def assert_same(first, second):
    np.testing.assert_equal(first, second)


@every_game
@pytest.mark.parametrize("crowded", [False, True])
def test_pettingzoo_s_own_checks(game, crowded, capsys):
    scenario = CROWDED[game] if crowded else "skirmish"
    with warnings.catch_warnings():
        # They advise against every Dict observation and every MultiDiscrete action.
        warnings.filterwarnings("ignore", "Observation|Action space")
        checks.api_test(make("aec", game, scenario), num_cycles=100)
        checks.parallel_api_test(make("parallel", game, scenario), num_cycles=100)
        checks.parallel_api_test(make("parallel", game, scenario, fixed_seats=True), num_cycles=100)
        checks.seed_test(lambda: make("aec", game, scenario), num_cycles=30)
        checks.parallel_seed_test(lambda: make("parallel", game, scenario), num_cycles=30)
        state_test(make("aec", game, scenario), make("parallel", game, scenario))
        checks.render_test(lambda render_mode: make("aec", game, scenario, render_mode=render_mode))
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_script_plays_every_scenario_legally_and_in_bounds(scenario):
    batch = make_batch(scenario, 4, strict=True)
    batch.reset()
    for agent in ["random", *script_names(batch.scenario.game)]:
        for seen in play(batch, 12, agent):
            assert np.abs(seen.observation).max() <= 4
            assert seen.action_mask[..., batch.head_starts[:-1]].all()
        assert np.abs(batch.state(0, range(batch.seats))).max() <= 4


@every_game
@settings(max_examples=6)
@given(seed=seeds, steps=st.integers(1, 40), seat=st.integers(0, 3))
def test_nothing_hidden_from_a_seat_reaches_it_or_its_agents(game, seed, steps, seat):
    change_secrets = importlib.import_module(f"secrets_{game}").change_secrets
    batch = make_batch(foggy(game), 12, seed)
    batch.reset()
    play(batch, steps)
    changed = copy.deepcopy(batch)
    change_secrets(changed, seat, np.random.default_rng(seed))
    games = np.arange(batch.games)
    changed.refresh(games)
    assert not np.array_equal(batch.state(games, seat), changed.state(games, seat))
    assert_same(batch.observe(games, seat), changed.observe(games, seat))
    assert batch.message(0, seat) == changed.message(0, seat)
    torch.manual_seed(seed)
    policy = new_policy(game, 16)
    with torch.no_grad():
        for weight in policy.parameters():
            weight.normal_(0, 0.3)
    own = batch.seen.seat == seat
    names = ["random", *script_names(game), "learned:easy", "learned:hard:0.01"]
    for agent in [*map(make_agent, names), Learned("untrained", game, policy)]:
        assert_same(agent.act(batch)[own], agent.act(changed)[own])


@every_game
@settings(max_examples=4)
@given(seed=seeds, steps=st.integers(1, 8))
def test_nothing_hidden_reaches_an_agent_s_info(game, seed, steps):
    change_secrets = importlib.import_module(f"secrets_{game}").change_secrets
    env = make("parallel", game, foggy(game))
    env.reset(seed)
    for _ in range(steps):
        env.step(scripted_actions(env))
    changed = copy.deepcopy(env)
    change_secrets(changed.batch, 0, np.random.default_rng(seed))
    assert env.step({})[4]["player_0"] == changed.step({})[4]["player_0"]


@every_game
@settings(max_examples=4)
@given(seed=seeds, scenario=st.sampled_from(["skirmish", "random"]))
def test_the_batch_and_both_faces_play_the_same_game(game, seed, scenario):
    batch, parallel, aec = (
        make_batch(f"{game}/{scenario}", 3, seed),
        *(make(kind, game, scenario) for kind in ("parallel", "aec")),
    )
    seen, (observations, _) = batch.reset(), parallel.reset(seed)
    aec.reset(seed)
    script = make_agent("scripted")
    while not seen.over[0]:
        actions = scripted_actions(parallel)
        for actor, agent in enumerate(actions):
            assert_same(observations[agent]["observation"], seen.observation[0, actor])
            assert_same(observations[agent], aec.observe(aec.agent_selection))
            aec.step(actions[agent])
        seen, (observations, rewards, *_) = batch.step(script.act(batch)), parallel.step(actions)
        assert list(rewards.values()) == seen.reward[0].tolist() == list(aec.rewards.values())
    assert not parallel.agents


@every_game
@settings(max_examples=4)
@given(
    seed=seeds,
    steps=st.integers(0, 12),
    clone=st.sampled_from([copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]),
)
def test_a_copy_continues_identically(game, seed, steps, clone):
    batch = make_batch(f"{game}/random", 4, seed)
    batch.reset()
    play(batch, steps)
    twin = clone(batch)
    assert_same(play(batch, 30), play(twin, 30))
    env = make("aec", game, "random")
    env.reset(seed)
    for _ in range(3):  # in a simultaneous game, one seat's orders are then waiting
        env.step(scripted_actions(env)[env.agent_selection])
    twin = clone(env)
    for agent in env.agent_iter(30):
        assert_same(env.last(), twin.last())
        action = None if env.terminations[agent] else scripted_actions(env)[agent]
        env.step(action)
        twin.step(action)


@every_game
def test_threads_play_the_same_games(game):
    single, threaded = (make_batch(f"{game}/random", 48, threads=threads) for threads in (1, 3))
    assert_same(single.reset(), threaded.reset())
    assert_same(play(single, 40), play(threaded, 40))


@every_game
def test_seeds_and_places_give_different_games(game):
    def games(seed):
        batch = make_batch(f"{game}/duel", 4, seed)
        batch.reset()
        return [row.tobytes() for row in np.stack([seen.observation for seen in play(batch, 25)], 1)]

    assert games(1) == games(1)
    assert len({*games(1), *games(2)}) == 8


@every_game
def test_a_step_leaves_earlier_arrays_alone(game):
    batch = make_batch(f"{game}/skirmish", 4)
    first = batch.reset()
    kept = copy.deepcopy(first)
    play(batch, 30)
    assert_same(first, kept)


@every_game
@pytest.mark.parametrize("fixed_seats", [False, True])
def test_each_agent_gets_one_last_step_and_rewards_sum_to_zero(game, fixed_seats):
    env, early_leavers = make("parallel", game, CROWDED[game], fixed_seats=fixed_seats), 0
    for seed in range(4):
        env.reset(seed)
        last, keys = {}, set()
        while env.agents:
            # One seat does nothing, so that it is put out before the end.
            actions = scripted_actions(env, "raider")
            actions.pop("player_1", None)
            _, rewards, terminations, truncations, infos = env.step(actions)
            keys |= {tuple(info) for info in infos.values()}
            assert not any(truncations.values())
            for agent, reward in rewards.items():
                assert agent not in last
                if terminations[agent]:
                    last[agent] = (infos[agent]["rank"], reward)
                    early_leavers += bool(env.agents)
                else:
                    assert reward == 0
        assert set(last) == set(env.possible_agents)
        assert len(keys) == 1
        by_rank = [reward for _, reward in sorted(last.values())]
        assert by_rank == sorted(by_rank, reverse=True)
        assert by_rank[0] > 0
        assert sum(by_rank) == pytest.approx(0, abs=1e-6)
    assert (early_leavers == 0) == fixed_seats


@every_game
def test_only_max_cycles_truncates(game):
    env = make("parallel", game, max_cycles=2)
    env.reset(0)
    while env.agents:
        _, rewards, terminations, truncations, infos = env.step({})
    assert all(truncations.values())
    assert not any(terminations.values())
    assert not any(rewards.values())
    assert infos["player_0"]["turn"] == 3
    env = make("parallel", game)
    env.reset(0)
    while env.agents:
        _, _, terminations, truncations, _ = env.step({})
    assert all(terminations.values())
    assert not any(truncations.values())


@every_game
@pytest.mark.parametrize("choice", [-1, 30_000, 2**40])
def test_a_forbidden_choice_plays_the_default_and_is_counted(game, choice):
    lenient, idle, strict = (make("parallel", game, strict=strict) for strict in (False, False, True))
    for env in (lenient, idle, strict):
        env.reset(0)
    action = np.full(lenient.action_space("player_0").shape, choice)
    observations, *_, infos = lenient.step({"player_0": action})
    assert_same(observations, idle.step({})[0])
    assert infos["player_0"]["masked_choices"] == action.size
    with pytest.raises(ValueError, match="mask forbids"):
        strict.step({"player_0": action})


@every_game
@pytest.mark.parametrize("action", [np.zeros(3, int), 0.5, None, "attack"])
def test_a_wrong_shape_raises(game, action):
    env = make("aec", game)
    env.reset(0)
    with pytest.raises(ValueError, match="must give integers of shape"):
        env.step(action)


@every_game
def test_complete_orders_replay_a_scripted_game(game):
    batch = make_batch(f"{game}/skirmish", 1, 5, autoreset=False)
    batch.reset()
    history = batch.watch(0)
    while batch.seen.acting.any():
        play(batch, 1)
    env, names = make("parallel", game), batch.scenario.seat_names
    env.reset(5)
    for index, turn in enumerate(history.turns):
        case = {key: turn[key] for key in ("position", "orders", "dice") if key in turn}
        assert adjudicate(case)["position"] == history.position_after(index)
        by_name = turn["orders"] if batch.simultaneous else {turn["position"]["turn"]: turn["orders"]}
        env.step({f"player_{names.index(name)}": orders for name, orders in by_name.items()})
        assert env.batch.position(0) == history.position_after(index)
    assert not env.agents


@every_game
def test_bad_orders_are_refused_before_anything_changes(game):
    env = make("aec", game)
    env.reset(0)
    before = env.batch.position(0)
    with pytest.raises(InputError, match="nonsense: is not a known key"):
        env.step({"nonsense": 1})
    assert (env.agent_selection, env.batch.position(0)) == ("player_0", before)


@every_game
def test_a_position_in_mid_game_is_a_scenario(game):
    batch = make_batch(f"{game}/duel", 1, autoreset=False)
    batch.reset()
    history = batch.watch(0)
    while len(history.turns) < 3:
        play(batch, 1)
    resumed = make_batch(load_scenario(history.position), 2)
    resumed.reset()
    assert resumed.position(1) == history.position


@every_game
def test_stepping_in_place_plays_the_same_games(game):
    fresh, reused = (make_batch(f"{game}/skirmish", 4, in_place=in_place) for in_place in (False, True))
    first, agent = reused.reset(), make_agent("scripted")
    fresh.reset()
    for _ in range(80):
        assert_same(fresh.step(agent.act(fresh)), reused.step(agent.act(reused)))
    assert reused.seen.observation is first.observation


@every_game
def test_places_may_keep_a_few_random_maps(game):
    def openings(batch):
        return [str(batch.position(place)) for place in range(batch.games)]

    shared, own = make_batch(f"{game}/random", 6, maps=3), make_batch(f"{game}/random", 3)
    shared.reset()
    own.reset()
    play(shared, 5)
    shared.restart(np.arange(6))
    assert openings(shared) == 2 * openings(own)
    with pytest.raises(InputError, match="cannot be cloned"):
        shared.clone()

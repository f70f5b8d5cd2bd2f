import pickle
import warnings
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from crowded import crowded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from starseat.agents import make_agent
from starseat.agents.agent import Random
from starseat.engine import GAMES
from starseat.engine.inputs import InputError
from starseat.envs import make_batch
from starseat.envs.rewards import rank_rewards

IDS = {"isis": "starseat/Isis-v0", "jaehadar": "starseat/JaeHadar-v0"}
each_game = pytest.mark.parametrize("game", GAMES)


def make(game, scenario="skirmish", **options):
    return gymnasium.make(IDS[game], scenario=scenario, **options)


def make_vec(game, games, scenario="skirmish", **options):
    return gymnasium.make_vec(IDS[game], games, scenario=scenario, **options)


def play(env, observation):
    """Random legal play to the episode's end. Returns every step."""
    steps = []
    while not steps or not (steps[-1][2] or steps[-1][3]):
        assert np.array_equal(env.unwrapped.action_masks(), observation["action_mask"])
        steps.append(env.step(env.action_space.sample(observation["action_mask"])))
        observation = steps[-1][0]
    return steps


def legal(envs):
    return np.array([envs.single_action_space.sample(mask.astype(np.int8)) for mask in envs.action_masks()])


class Counting(Random):
    """Notes the seats that it is asked to play."""

    def __init__(self):
        super().__init__("counting")
        self.asked, self.closed = [], False

    def decide(self, batch, rows, actions, orders):
        self.asked += batch.seen.seat.ravel()[rows].tolist()
        super().decide(batch, rows, actions, orders)

    def close(self):
        self.closed = True


@each_game
def test_gymnasiums_checker_passes_without_a_warning(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(make(game, render_mode="ansi").unwrapped, skip_render_check=True)


@each_game
def test_the_defaults_make_a_duel_that_can_be_drawn(game):
    env = gymnasium.make(IDS[game], render_mode="ansi")
    env.reset()
    assert env.unwrapped.batch.scenario.name == f"{game}/duel"
    assert env.unwrapped.batch.scenario.seat_names[0] in env.render()


@each_game
def test_the_learner_gets_its_own_reward_and_last_observation_in_every_seat(game):
    env = make(game, crowded(game), opponents="random", strict=True)
    env.action_space.seed(0)
    batch, seats, out_early = env.unwrapped.batch, [], 0
    for episode in range(30):
        observation, info = env.reset(seed=None if episode else 0)
        seats.append(seat := info["seat"])
        *before, (last, reward, terminated, truncated, info) = play(env, observation)
        ranks = batch.ranks()
        assert (terminated, truncated, info["rank"]) == (True, False, ranks[0, seat])
        assert reward == pytest.approx(rank_rewards(ranks)[0, seat])
        assert not any(step[1] for step in before)
        assert np.array_equal(last["observation"], batch.observe(0, seat)[0][0])
        out_early += not ranks.all()
    assert set(seats) == {0, 1, 2}
    assert out_early


@each_game
def test_the_learners_seat_rotates_unless_it_is_fixed(game):
    rotating, fixed = make(game), make(game, seat=1)
    assert [rotating.reset()[1]["seat"] for _ in range(4)] in ([0, 1, 0, 1], [1, 0, 1, 0])
    assert [fixed.reset()[1]["seat"] for _ in range(4)] == [1] * 4


@each_game
def test_a_loss_in_anothers_turn_reaches_the_learner(game):
    env = make(game)
    for seed in range(4):
        env.reset(seed=seed)
        while not (step := env.step({}))[2]:
            assert step[1] == 0
        assert (step[1], step[4]["rank"]) == (-1, 2)
        with pytest.raises(RuntimeError, match="reset"):
            env.step({})


@each_game
def test_rewards_earned_during_other_turns_add_up(game):
    envs = make_vec(game, 6, opponents="random", reward=lambda step: np.ones(step.ranks.shape))
    envs.reset(seed=0)
    earned = sum(envs.step(legal(envs))[1] for _ in range(3))
    assert earned.tolist() == envs.solo.batch.steps.tolist()


@each_game
def test_a_seed_repeats_and_a_copy_continues_alike(game):
    env = make(game, opponents=["random", "scripted"])
    observation, _ = env.reset(seed=5)
    twins = [deepcopy(env), pickle.loads(pickle.dumps(env)), make(game, opponents=["random", "scripted"])]
    twins[-1].reset(seed=5)
    games = []
    for each in (env, *twins):
        each.action_space.seed(1)
        games.append(play(each, observation) + play(each, each.reset()[0]))
    assert all(data_equivalence(games[0], other, exact=True) for other in games[1:])


@each_game
def test_copies_of_an_unseeded_environment_play_different_games(game):
    env = make(game, opponents="random", seat=0)
    endings = set()
    for copy in (deepcopy(env) for _ in range(4)):
        copy.action_space.seed(0)
        endings.add(play(copy, copy.reset()[0])[-1][0]["observation"].tobytes())
    assert len(endings) > 1


@each_game
def test_opponents_are_drawn_by_weight_and_never_play_the_learners_seat(game):
    often, seldom, never = Counting(), Counting(), Counting()
    envs = make_vec(game, 64, opponents={often: 5, seldom: 1, never: 0}, seat=1)
    envs.reset(seed=0)
    envs.step(legal(envs))
    envs.close()
    assert set(often.asked + seldom.asked) == {0}
    assert len(often.asked) > 2 * len(seldom.asked) > len(never.asked) == 0
    assert not often.closed


@each_game
def test_max_cycles_truncates(game):
    env = make(game, opponents="idle", max_cycles=2)
    *_, (_, reward, terminated, truncated, info) = play(env, env.reset(seed=0)[0])
    assert (reward, terminated, truncated, info["turn"], info["rank"]) == (0, False, True, 3, 0)


@each_game
def test_a_game_is_the_same_whatever_the_others_in_the_batch_do(game):
    """Games that wait for their learner must not be touched while the opponents play on in the rest."""
    runs = []
    for others_pass in (False, True):
        envs = make_vec(game, 5, crowded(game), opponents="random", strict=True, shaping=0.5)
        envs.reset(seed=2)
        batch, steps = envs.solo.batch, []
        for step in range(60):
            envs.single_action_space.seed(step)
            actions = legal(envs)
            actions[1:] *= not others_pass
            observation, reward, terminated, _, info = envs.step(actions)
            fresh = batch.observe(np.arange(5), info["seat"])
            assert np.array_equal(observation["observation"], fresh[0])
            assert np.array_equal(observation["action_mask"], fresh[1])
            steps.append((observation["observation"][0], reward[0], terminated[0]))
        runs.append(steps)
    assert data_equivalence(*runs, exact=True)
    assert any(terminated for *_, terminated in runs[0])


@each_game
def test_the_autoreset_modes_give_the_same_episodes(game):
    endings = []
    for mode in AutoresetMode:
        envs = make_vec(game, 4, opponents="scripted", autoreset_mode=mode)
        assert envs.metadata["autoreset_mode"] is mode
        observation, info = envs.reset(seed=1)
        assert sorted(info["seat"]) == [0, 0, 1, 1]
        found = [[] for _ in range(4)]
        while min(map(len, found)) < 2:
            observation, reward, ended, _, info = envs.step(np.zeros_like(envs.action_space.sample()))
            assert observation in envs.observation_space
            for place in np.flatnonzero(ended):
                last, rank = observation["observation"][place], info["rank"][place]
                if mode is AutoresetMode.SAME_STEP:
                    assert rank == 0
                    assert np.array_equal(info["_final_obs"], ended)
                    last, rank = info["final_obs"][place]["observation"], info["final_info"]["rank"][place]
                found[place].append((last, reward[place], rank))
            if mode is AutoresetMode.DISABLED and ended.any():
                with pytest.raises(RuntimeError, match="reset_mask"):
                    envs.step(envs.action_space.sample())
                envs.reset(options={"reset_mask": ended})
        endings.append([episodes[:2] for episodes in found])
    assert all(data_equivalence(endings[0], other, exact=True) for other in endings[1:])


@each_game
def test_gymnasiums_vector_wrappers_count_episodes(game):
    envs = RecordEpisodeStatistics(make_vec(game, 8, opponents=make_agent("scripted")))
    envs.reset(seed=0)
    while len(envs.return_queue) < 8:
        envs.step(np.zeros_like(envs.action_space.sample()))
    assert set(envs.return_queue) == {-1}


@each_game
def test_masked_choices_are_counted_and_wrong_shapes_refused(game):
    env = make(game)
    env.reset(seed=0)
    assert env.step(np.full(env.action_space.shape, 65_536 + 1))[4]["masked_choices"] > 0
    for action in (np.zeros((2, 2), int), np.zeros(env.action_space.shape)):
        with pytest.raises(ValueError, match="integers of shape"):
            env.step(action)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"opponents": "scriptd"}, "did you mean 'scripted'"),
        ({"opponents": []}, "opponents: must be"),
        ({"opponents": None}, "opponents: must be"),
        ({"opponents": {"random": -1}}, "weights"),
        ({"opponents": {"random": "all"}}, "weights"),
        ({"seat": 2}, "seats 0 to 1"),
        ({"max_cycles": 0}, "at least 1"),
        ({"scenario": "jaehadar/duel"}, "not of isis"),
        ({"autoreset_mode": "Never"}, "unknown autoreset mode"),
    ],
)
def test_bad_options_are_explained(options, complaint):
    with pytest.raises(InputError, match=complaint):
        make_vec("isis", 2, **options)


def test_a_seat_that_starts_out_is_passed_over_or_refused():
    batch = make_batch(crowded("jaehadar"), 16, autoreset=False)
    seen = batch.reset()
    while not (found := np.flatnonzero(seen.done.any(axis=1) & ~seen.over)).size:
        seen = batch.step(batch.sample_actions())
    position, out = batch.position(found[0]), int(seen.done[found[0]].argmax())
    assert out not in make_vec("jaehadar", 6, position, opponents="idle").reset(seed=0)[1]["seat"]
    with pytest.raises(InputError, match="before the learner could act"):
        make("jaehadar", position, seat=out).reset()

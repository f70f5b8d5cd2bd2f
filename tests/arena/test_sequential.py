"""The sequential test, on simulated shares and in matches."""

from collections import Counter

import numpy as np
import pytest

from starseat.agents import make_agent
from starseat.arena import play_match
from starseat.arena.shares import anytime_interval, verdict_of
from starseat.engine import GAMES
from starseat.engine.inputs import InputError


def simulated_verdicts(share, margin, trials):
    random, verdicts = np.random.default_rng(0), Counter()
    for _ in range(trials):
        maps = random.binomial(2, share, 2048) / 2
        looks = (verdict_of(anytime_interval(maps[: 8 << look]), 0.5, margin) for look in range(9))
        verdicts[next((verdict for verdict in looks if verdict != "undecided"), "undecided")] += 1
    return verdicts


def test_looking_often_rarely_parts_equals():
    verdicts = simulated_verdicts(0.5, margin=0.06, trials=100)
    assert verdicts["stronger"] + verdicts["weaker"] <= 5
    assert verdicts["even"] >= 90


@pytest.mark.parametrize(("share", "verdict"), [(0.56, "stronger"), (0.44, "weaker")])
def test_a_small_edge_is_found(share, verdict):
    assert simulated_verdicts(share, margin=0.02, trials=20) == {verdict: 20}


@pytest.mark.parametrize("game", GAMES)
def test_a_clear_match_stops_early_with_the_games_of_a_plain_one(game):
    table = f"{game}/skirmish", make_agent("random"), make_agent("scripted", 1)
    result = play_match(*table, games=100_000, sequential=True)
    plain = play_match(*table, games=result.games)
    assert (result.verdict, plain.verdict) == ("weaker", None)
    assert result.games <= 128
    assert (result.win_share, result.mean_turns) == (plain.win_share, plain.mean_turns)
    assert result.interval[0] <= plain.interval[0] < plain.interval[1] < result.interval[1]


def test_a_close_match_ends_undecided_at_its_limit_on_a_whole_map():
    table = "isis/skirmish", make_agent("random"), make_agent("random", 1)
    result = play_match(*table, games=101, sequential=True)
    assert (result.games, result.verdict) == (100, "undecided")
    with pytest.raises(InputError, match="margin"):
        play_match(*table, sequential=True, margin=float("nan"))

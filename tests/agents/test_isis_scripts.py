import pytest

from starseat.agents import make_agent, script_names
from starseat.agents.script import Script
from starseat.arena import play_match


def share(opponent, scenario="isis/duel", games=400):
    return play_match(scenario, make_agent("scripted"), opponent, games).win_share


@pytest.mark.parametrize("opponent", ["random", "idle"])
def test_scripted_beats_the_baselines(opponent):
    assert share(make_agent(opponent, 1)) >= 0.98


@pytest.mark.parametrize("style", script_names("isis")[1:])
def test_scripted_is_the_strongest_style(style):
    assert share(make_agent(style, 1)) > 0.5


def test_deep_scans_pay():
    assert share(Script("scripted", 1, {"scans": 0}), games=1000) >= 0.65


def test_magic_decides_the_grand_scenario():
    assert share(Script("scripted", 1, {"spells": 0}), "isis/grand", 48) > 3 / 8


def test_a_fixed_battle_plan_gets_read():
    predictable = Script("scripted", 1, {"plan_whim": 0, "habit_trust": 0})
    assert share(predictable) > 0.6


def test_its_duels_with_itself_are_seldom_tied_and_favour_no_seat():
    result = play_match("isis/duel", make_agent("scripted"), make_agent("scripted", 1), 1000)
    assert result.ties < 0.03
    assert result.seat_shares[0] == pytest.approx(0.5, abs=0.05)

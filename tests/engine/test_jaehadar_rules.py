"""The rules, one at a time, on six provinces in a row."""

import pytest
from jaehadar_cases import LOSE, WIN, holdings, play, position

from starseat.engine import adjudicate
from starseat.engine.jaehadar.knowledge import as_seen_by


def after(before, dice=(), **orders):
    return holdings(play(before, dice, **orders)["position"])


def test_income_is_three_and_a_point_for_three_provinces_and_the_bonuses():
    assert after(position("R1 R1 -1 -1 B1 B1")).startswith("R4 ")
    assert after(position("R1 R1 R1 -1 B1 B1")).startswith("R7 ")
    assert after(position("R1 R1 R1 -1 B1 B1", provinces_per_point=4)).startswith("R6 ")


def test_a_deployment_is_cut_to_the_points_left():
    result = play(position(), deploy=[["B", 2], ["A", 9]])
    assert holdings(result["position"]) == "R6 R3 -1 -1 B1 B5"
    assert result["log"][1] == {
        "order": "deploy",
        "to": "A",
        "divisions": 1,
        "asked": 9,
        "cut": "there were too few points left",
    }


def test_without_a_capital_points_left_over_go_to_the_nearest_province():
    assert after(position("B1 -1 R1 R1 -1 B1", {"Red": 3})) == "B1 -1 R4 R1 -1 B1"


def test_the_lower_sum_loses_the_difference_and_the_survivors_move_in():
    result = play(position("R1 R13 B4 -1 B1 B1"), [[5, 7], [8, 8], [11, 4], WIN], attacks=[["B", "C"]])
    assert holdings(result["position"]) == "R4 R1 R10 -1 B1 B1"
    assert result["rolls_used"] == 3
    assert result["log"][-1] == {
        "order": "attack",
        "from": "B",
        "to": "C",
        "divisions": 12,
        "defender": "Blue",
        "defenders": 4,
        "attackers_left": 10,
        "defenders_left": 0,
        "won": True,
        "rolls": [[5, 7], [8, 8], [11, 4]],
    }


def test_a_repelled_attack_leaves_the_garrison():
    assert after(position("R1 R4 B9 -1 B1 B1"), [[9, 7], LOSE], attacks=[["B", "C"]]) == "R4 R1 B7 -1 B1 B1"


def test_an_empty_province_falls_without_a_roll_and_the_army_may_attack_on():
    assert (
        after(position("R1 R5 -0 -1 B1 B1"), [WIN], attacks=[["B", "C"], ["C", "D"]]) == "R4 R1 R1 R3 B1 B1"
    )


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ({"deploy": [["F", 1]]}, "F was not the faction's"),
        ({"attacks": [["F", "E"]]}, "F was not the faction's"),
        ({"attacks": [["A", "B"]]}, "B was already the faction's"),
        ({"attacks": [["A", "C"]]}, "A does not border C"),
        ({"attacks": [["B", "C"]]}, "B had too few divisions, as one must stay"),
        ({"moves": [["A", "A", 1]]}, "a move needs two provinces"),
        ({"moves": [["A", "C", 1]]}, "C was not the faction's"),
        ({"moves": [["A", "D", 1]]}, "no way led from A to D through the faction's own provinces"),
    ],
)
def test_an_impossible_order_is_skipped_with_its_reason(orders, reason):
    result = play(position("R5 R1 -1 R1 B1 B5"), **orders)
    assert holdings(result["position"]) == "R9 R1 -1 R1 B1 B5"
    assert [entry["skipped"] for entry in result["log"] if "skipped" in entry] == [reason]


def test_a_move_goes_through_own_provinces_and_leaves_one_behind():
    assert after(position("R5 R1 R1 -1 B1 B5"), moves=[["A", "C", 10**30]]) == "R1 R1 R11 -1 B1 B5"


def test_a_lost_capital_starts_the_clock():
    result = play(position("R1 -1 B1 -1 R9 B1"), [WIN], attacks=[["E", "F"]])
    assert result["position"]["factions"][1]["turns_left"] == 3


def test_without_its_capital_a_faction_attacks_only_towards_it():
    result = play(
        position("B1 -0 R9 -0 B1 B1", {"Red": 3}), [WIN, WIN], attacks=[["C", "D"], ["C", "B"], ["B", "A"]]
    )
    assert holdings(result["position"]) == "R10 R1 R1 -0 B1 B1"
    assert result["position"]["factions"][0]["turns_left"] is None


def test_when_the_clock_runs_out_all_passes_to_whoever_holds_the_capital():
    result = play(position("G1 R2 R3 G1 B1 B1", {"Red": 1}, "AFD"))
    assert holdings(result["position"]) == "G1 G5 G3 G1 B1 B1"
    assert result["position"]["factions"][0] == {"name": "Red", "capital": "A", "turns_left": None, "out": 1}
    assert result["ranks"] is None


def test_the_last_conquest_ends_the_game_at_once():
    result = play(position("R1 R1 R1 R1 R5 B1"), [WIN], attacks=[["E", "F"]], moves=[["F", "E", 1]])
    assert result["ranks"] == {"Red": 1, "Blue": 2}
    assert result["log"][-1]["skipped"] == "the game was over"
    assert (result["position"]["turn"], result["position"]["round"]) == ("Red", 1)


@pytest.mark.parametrize(
    ("held", "ranks"),
    [
        ("R1 R1 R1 -1 B1 B50", [1, 2]),
        ("R1 R1 -1 -1 -1 B50", [1, 2]),
        ("R3 -1 -1 -1 -1 B1", [2, 1]),
        ("R4 -1 -1 -1 -1 B1", [1, 1]),
    ],
)
def test_at_the_round_limit_ranks_go_by_income_then_provinces_then_divisions(held, ranks):
    result = play(position(held, round=10, turn="Blue"))
    assert list(result["ranks"].values()) == ranks
    assert result["position"]["round"] == 11


def test_with_more_the_turn_stays_open_and_pays_no_second_income():
    first = play(position(), [WIN], deploy=[["B", 3]], attacks=[["B", "C"]], moves=[["A", "B", 4]], more=True)
    assert first["position"]["under_way"] == {"stage": "attack", "points": 0}
    second = play(first["position"], [WIN], deploy=[["C", 3]], attacks=[["C", "D"]])["position"]
    assert (holdings(second), second["turn"]) == ("R5 R1 R1 R2 B1 B5", "Blue")
    assert "under_way" not in second


def test_a_seed_decides_the_dice_and_the_log_has_them():
    case = {"position": position("R1 R200 B200 -1 B1 B1"), "orders": {"attacks": [["B", "C"]]}}
    result = adjudicate(case | {"seed": 4})
    assert result == adjudicate(case | {"seed": 4}) == adjudicate(case | {"dice": result["log"][-1]["rolls"]})
    assert result["log"] != adjudicate(case | {"seed": 5})["log"]


def test_fog_hides_divisions_beyond_the_bordering_provinces():
    assert holdings(as_seen_by(position(fog=True), "Red")) == "R5 R1 -1 -None BNone BNone"
    assert as_seen_by(position(), "Red") == position()

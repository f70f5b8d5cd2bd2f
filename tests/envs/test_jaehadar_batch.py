"""What the choices of a Jae'Hadar action do, and what a seat sees."""

import numpy as np
import pytest
from jaehadar_cases import foggy, holdings, position, started
from secrets_jaehadar import change_secrets

from starseat.agents import make_agent
from starseat.engine import adjudicate
from starseat.engine.jaehadar.odds import battle_odds
from starseat.envs.jaehadar.actions import ALL, DONE, HALF, ONE, attack_choice, reinforce_choice
from starseat.envs.jaehadar.features import HIDDEN, squashed, unsquashed

BORDERS = ["AB", "BC", "CD", "DE", "EF"]


def attack(border, share=ONE):
    return attack_choice(5, share, BORDERS.index(border))


def reinforce(province, share):
    return reinforce_choice(5, 6, share, "ABCDEF".index(province))


def choose(batch, *choices):
    for choice in choices:
        assert batch.seen.action_mask[0, 0, choice]
        batch.step(np.array([[[choice]]]))
    return holdings(batch.position(0))


def legal(batch):
    return set(np.flatnonzero(batch.seen.action_mask[0, 0]).tolist())


def feature(batch, block, name):
    return batch.layout.feature(batch.seen.observation[0, 0], block, name)


def test_points_go_to_the_frontier_or_a_capital():
    batch = started(position("R1 R1 R1 -0 B1 B5"))
    attacks = {attack("CD", share) for share in (ONE, HALF, ALL)}
    assert legal(batch) == {
        DONE,
        *attacks,
        *(reinforce(name, share) for name in "AC" for share in (HALF, ALL)),
    }


def test_a_planned_attack_waits_until_every_point_is_placed():
    batch = started(position("R1 R1 R1 -0 B1 B5"))
    assert choose(batch, attack("CD", HALF)) == "R1 R1 R4 -0 B1 B5"
    assert feature(batch, "provinces", "planned").tolist() == [0, 0, 1, 1, 0, 0]
    assert choose(batch, reinforce("A", ALL)) == "R4 R1 R1 R3 B1 B5"
    assert legal(batch) == {DONE, attack("DE")}


def test_of_two_attacks_on_one_province_the_smaller_goes_first_and_saves_the_larger():
    batch = started(position("R1 R9 -0 R1 B1 B5"))
    assert choose(batch, attack("BC"), attack("CD"), DONE) == "R3 R10 R1 R1 B1 B5"


def test_moves_draw_on_the_interior_first_and_stay_where_they_were_sent():
    batch = started(position("R4 R5 R1 R1 B1 B5", under_way={"stage": "move"}))
    assert choose(batch, reinforce("D", HALF)) == "R4 R1 R1 R5 B1 B5"
    assert batch.seen.seat.item() == 1, "the capital has nothing left to draw on, so the turn is over"


def test_the_defaults_give_no_orders():
    batch = started(position("R5 R2 -1 -1 B1 B5"))
    assert choose(batch, DONE, DONE, DONE) == "R8 R2 -1 -1 B1 B5"
    assert batch.seen.seat.item() == 1


def test_without_its_capital_a_seat_is_offered_only_attacks_towards_it():
    batch = started(position("B1 -1 R9 -1 B1 B1", {"Red": 2}, under_way={"stage": "attack"}))
    assert legal(batch) == {DONE, attack("BC")}


def test_forecasts_are_the_exact_odds():
    batch = started(position("R1 R3 B4 -1 B1 B5"))
    odds = batch.layout.views(batch.seen.observation[0, 0])["fronts"][BORDERS.index("BC")]
    assert odds == pytest.approx([battle_odds(2 + points, 4).win for points in (1, 2, 3)])
    # Blue's three spare divisions and its income of four, against three.
    assert feature(batch, "provinces", "danger")[1] == pytest.approx(battle_odds(7, 3).win)
    assert feature(batch, "regions", "missing").tolist() == [1 / 8, 3 / 8]


def test_amounts_are_read_back_from_their_features():
    amounts = np.arange(2000)
    assert (unsquashed(squashed(amounts).astype(np.float32).astype(float)).round() == amounts).all()


def test_complete_orders_with_more_ask_the_seat_again():
    batch = started(position("R1 R1 -0 -0 B1 B5"))
    history = batch.watch(0)
    first = {"deploy": [["B", 3]], "attacks": [["B", "C"]], "moves": [["C", "A", 1]], "more": True}
    batch.step(batch.default_actions(), {(0, 0): first})
    assert (batch.message(0, 0)["points"], batch.seen.seat.item(), history.turns) == (0, 0, [])
    batch.step(batch.default_actions(), {(0, 0): {"attacks": [["C", "D"]] * 50, "moves": [["D", "A", 1]]}})
    assert holdings(history.position) == "R2 R1 R1 R1 B1 B5"
    assert history.turns[0]["orders"] == {
        "deploy": [["B", 3]],
        "attacks": [["B", "C"], ["C", "D"]],
        "moves": [["D", "A", 1]],
    }


def test_more_cannot_stall_the_game():
    batch = started(position())
    history = batch.watch(0)
    while batch.seen.seat.item() == 0:
        batch.step(batch.default_actions(), {(0, 0): {"more": True}})
    assert batch.steps.item() == 1001
    assert "at most 1,000" in history.turns[0]["log"][-1]["skipped"]


@pytest.mark.parametrize(
    ("scenario", "agent"), [("random", "scripted"), ("skirmish", "random"), ("standard", "scripted")]
)
def test_every_recorded_turn_adjudicates_to_the_next_position(scenario, agent):
    batch, player = started(f"jaehadar/{scenario}", games=2, seed=3, strict=True), make_agent(agent)
    history = batch.watch(1)
    while batch.seen.acting.any():
        batch.step(player.act(batch))
    for number, turn in enumerate(history.turns):
        result = adjudicate(turn)
        assert (result["position"], result["log"]) == (history.position_after(number), turn["log"])
    assert result["ranks"] == history.ranks is not None


def test_under_fog_hidden_divisions_change_nothing_that_a_seat_gets():
    batch, script = started(foggy("jaehadar/standard"), games=6), make_agent("scripted")
    random = np.random.default_rng(0)
    assert (feature(batch, "provinces", "divisions") == HIDDEN).sum() > 90
    for step in range(90):
        seat, games = step % batch.seats, np.arange(batch.games)
        known, truth = (*batch.observe(games, seat), batch.message(0, seat)), batch.state(games, seat)
        kept = batch.arrays.provinces.copy()
        change_secrets(batch, seat, random)
        np.testing.assert_equal((*batch.observe(games, seat), batch.message(0, seat)), known)
        assert (batch.state(games, seat) != truth).any()
        batch.arrays.provinces[:] = kept
        batch.step(script.act(batch))


def test_the_largest_armies_stay_within_the_observation_space():
    batch = started(position("R1000000 R1000000 B999000 -1000000 B1 B1000000"))
    for _ in range(8):
        assert (abs(batch.seen.observation) <= 4).all()
        batch.step(make_agent("scripted").act(batch))

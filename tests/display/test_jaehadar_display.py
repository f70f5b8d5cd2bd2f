"""Jae'Hadar as text, as a picture, and in words."""

import math
from itertools import combinations

import numpy as np
import pytest
from jaehadar_cases import LOSE, WIN, foggy, play, position, started

from starseat.display.jaehadar import frames, picture, text
from starseat.display.jaehadar.account import tell
from starseat.display.jaehadar.chart import Chart
from starseat.engine.jaehadar.knowledge import as_seen_by


def recorded(before, dice=(), **orders):
    result = play(before, dice, **orders)
    return {"position": before, "log": result["log"]}, result["position"]


def test_the_text_shows_standings_clocks_and_regions():
    lines = text.draw(position("B2 R7 -1 B1 B1 B5", {"Red": 2})).splitlines()
    assert lines[2] == "> R  Red: income 3, 1 province, 7 divisions; 2 turns to retake A"
    assert lines[6].split() == ["B2", "A*", "R7", "B", "-1", "C"]
    assert lines[8] == "East (+4), held by Blue"


def test_a_turn_is_told_with_its_dice_its_hitches_and_its_consequences():
    orders = {"deploy": [["C", 9]], "attacks": [["C", "D"], ["C", "D"], ["D", "E"]], "moves": [["A", "D", 2]]}
    assert tell(*recorded(position("R3 R1 R1 B2 B1 B1", capitals="AD"), [[7, 7], WIN, LOSE], **orders)).split(
        "\n  "
    ) == [
        "Round 1: Red",
        "Deploys 6 in C",
        "The order to deploy 9 in C is cut to 6: there were too few points left",
        "Attacks D from C, 6 against 2 of Blue: taken with 6 (dice 7:7 12:2)",
        "The order to attack from C to D is skipped: D was already the faction's",
        "Attacks E from D, 5 against 1 of Blue: held with 1 (dice 2:12)",
        "Moves 2 from A to D",
        "Blue loses East (+4)",
        "Blue loses its capital, and has 3 turns to retake D",
    ]


def test_a_seat_under_fog_is_shown_nothing_hidden():
    one, other = (
        recorded(position(f"R{army} R1 -1 -1 B1 B5", fog=True), moves=[["A", "B", 99]]) for army in (2, 30)
    )
    assert frames.frame(*one, "Blue") == frames.frame(*other, "Blue")
    assert frames.frame(*one, "Red") != frames.frame(*other, "Red")
    assert "R?" in text.draw(as_seen_by(one[1], "Blue"))


def test_a_picture_keeps_its_size_under_fog():
    batch = started(foggy("jaehadar/duel"))
    whole, fogged = (
        np.array(picture.draw(shown)) for shown in (batch.position(0), batch.message(0, 0)["position"])
    )
    assert whole.shape == fogged.shape
    assert 0 < (whole != fogged).mean() < 0.05


@pytest.mark.parametrize("coordinates", ["own", None, {"Aurum": "here"}])
def test_provinces_are_drawn_apart_with_or_without_coordinates(coordinates):
    opening = started("jaehadar/standard").position(0)
    places = Chart(opening if coordinates == "own" else opening | {"coordinates": coordinates}).places
    assert min(math.dist(*pair) for pair in combinations(places.values(), 2)) > 30

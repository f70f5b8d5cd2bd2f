"""Isis Space as text, as a picture and as an account."""

from collections import Counter

import pytest
from isis_cases import ALL_E, Month, fleet, order, position, reference_cases, spell

from starseat.display.isis import account, frames, picture, text
from starseat.display.isis.events import Events
from starseat.display.style import SEAT_COLOURS, marker, seat_letters
from starseat.engine import adjudicate
from starseat.engine.isis.constants import SPELL_COSTS
from starseat.engine.isis.fog import fogged

SCAN = {"systems": {"Home": {"scan": True}}}


def told(before, **orders):
    month = Month(before, **orders)
    return [line.strip() for line in account.tell(month.turn, month.after).splitlines()[1:-1]]


def test_every_seat_has_its_own_colour_shape_and_letter():
    assert len(set(SEAT_COLOURS)) == len({marker(seat, (0, 0), 1) for seat in range(8)}) == 8
    assert seat_letters(["Isis", "Iris", "Isi", "蛾"]) == ["I", "R", "S", "A"]


def test_the_text_board():
    fleets = (
        fleet("Isis", "A1"),
        fleet("Isis", "A1", 2),
        fleet("Xi", "C1"),
        fleet("Xi", "B2", 2),
        fleet("Isis", "B2", 3),
    )
    lines = text.draw(position(*fleets, well="D1")).splitlines()
    assert lines[3:5] == [
        " 1  *Ii2  .     .x1   @     .     .     .",
        " 2  .     .++   .     .     *     .     .",
    ]
    assert "  I  Isis: score 0, 1 system, 3 fleets" in lines


def test_on_a_hex_grid_every_second_column_sits_lower():
    lines = text.draw(position(grid="hex")).splitlines()
    assert [lines[3].split(), lines[4].split()] == [["1", "*I", ".", ".", "."], [".", ".", "."]]


def test_a_fogged_position_shows_what_the_report_found():
    hostile = fleet("Xi", "B2", hp=9), fleet("Xi", "A1", 2, 4, (0, 0, 0)), fleet("Xi", "G1", 3, 17)
    month = Month(position(*hostile, stock=(0, 1, 0, 0)), Isis=SCAN)
    known, report = fogged(month.after, "Isis"), month.reports["Isis"]
    drawn = text.draw(known, report)
    assert all(part in drawn for part in (".?9", "Xi fleet sighted: 4 HP", "pulses: A1"))
    assert "17" not in drawn
    assert picture.draw(known, report) != picture.draw(known)


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_picture_has_one_size_for_a_board_and_every_empires_colour(grid):
    empires = [f"Empire {seat}" for seat in range(8)]
    empty = position(empires=["Isis", "Xi", *empires[2:]], board=["." * 26] * 26, grid=grid)
    crowded = empty | {"fleets": [fleet(empire["name"], "M13") for empire in empty["empires"]], "month": 30}
    drawn = picture.draw(crowded)
    assert drawn.size == picture.draw(empty).size
    assert max(drawn.size) <= 1600
    middle = drawn.crop((0, 0, drawn.width * 2 // 3, drawn.height))
    colours = {"#{:02x}{:02x}{:02x}".format(*colour) for _, colour in middle.getcolors(1 << 24)}
    assert set(SEAT_COLOURS) <= colours


def test_orders_that_came_to_nothing_are_not_told():
    futile = order(move="G1", scan=True) | {
        "spells": [spell("cloud", "B2")],
        "systems": {"Home": {"build": 1}},
    }
    assert told(position(fleet("Isis", "B2", cargo=(5, 0, 5)), stock=(24, 0, 0, 1)), Isis=futile) == [
        "Nothing stirs."
    ]


def test_a_month_is_told_in_the_order_of_its_steps():
    ours = fleet("Isis", "G5", plan=ALL_E), fleet("Isis", "D2", 2), fleet("Isis", "A3", 3, hp=5)
    theirs = fleet("Xi", "G7", hp=5), fleet("Xi", "E2", 2, cargo=(0, 0, 0))
    orders = {
        "spells": [spell("shield", 1), spell("mirage", "E2")],
        "fleets": {"1": {"move": "G7"}, "2": {"move": "E2"}, "3": {"move": "A4"}},
        "systems": {"Home": {"build": 5}},
    }
    assert told(position(*ours, *theirs, stock=(50, 0, 0, 3), well="E1"), Isis=orders) == [
        "Isis casts Shield on fleet 1.",
        "Isis casts Mirage on Vega (E2), which a Dispell cancels.",
        "Isis fleet 1 jumps from G5 to Prime (G7).",
        "Isis fleet 2 moves from D2 to Vega (E2).",
        "Isis fleet 3 moves from A3 to A4.",
        "Isis fleet 3 is destroyed by hazard.",
        "Isis fleet 1 beats Xi fleet 1 at Prime (G7): 5 HP dealt, 0 taken in 2 rounds."
        " Xi fleet 1 is destroyed.",
        "Isis takes Prime (G7) from Xi.",
        "Isis takes Vega (E2).",
        "Isis captures Xi fleet 2 at E2, now its fleet 10.",
        "Isis builds fleets 11, 12 at Home (A1).",
        "Xi is out.",
    ]


def test_a_captured_empty_fleet_is_not_mistaken_for_a_built_one():
    before = position(fleet("Isis", "A1"), fleet("Xi", "A1", cargo=(0, 0, 0)))
    assert told(before, Isis={"systems": {"Home": {"build": 1}}}) == [
        "Isis captures Xi fleet 1 at A1, now its fleet 10."
    ]


def test_events_agree_with_the_engine_on_every_reference_case():
    fates = Counter()
    for case in (recorded["case"] for recorded in reference_cases()):
        result = adjudicate(case)
        turn = case | {"reports": result["reports"]}
        events = Events(turn, result["position"])
        for old, new in zip(case["position"]["systems"], result["position"]["systems"], strict=True):
            paid = sum(
                SPELL_COSTS[cast.spell] for cast in events.casts if cast.order["system"] == old["name"]
            )
            assert new["stock"][3] == old["stock"][3] - paid + new["income"][3] * bool(new["owner"])
        assert None not in events.prizes.values()
        for loss in events.losses.values():
            assert loss.fate != "hazard" or events.before.terrain[loss.sector].name == "HAZARD"
            fates[loss.fate] += 1
        for seat in events.before.seats:
            assert frames.frame(turn, result["position"], seat).heading == events.before.heading()
    assert set(fates) == {"imploded", "scuttled", "hazard", "combat", "captured"}


def test_what_a_seat_cannot_know_leaves_its_frame_unchanged():
    quiet = Month(position(fleet("Isis", "B2"), fleet("Xi", "G1")), Isis={"spells": [spell("shield", 1)]})
    busy = Month(
        position(fleet("Isis", "B2"), fleet("Xi", "G3", hp=3), fleet("Xi", "D7", 2)),
        Isis={"spells": [spell("shield", 1)]},
        Xi=order(move="G4", scan=True) | {"spells": [spell("major_dispell", "B2", "Prime")]},
    )
    assert frames.frame(quiet.turn, quiet.after, "Isis") == frames.frame(busy.turn, busy.after, "Isis")
    assert frames.frame(quiet.turn, quiet.after, None) != frames.frame(busy.turn, busy.after, None)

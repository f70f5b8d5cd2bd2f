"""What the menus' choices come to, and what a seat makes of its reports."""

import numpy as np
import pytest

from starseat.engine.isis.constants import Spell
from starseat.engine.isis.orders import SPELL_NAMES
from starseat.engine.isis.position import default_plan
from starseat.envs import make_batch
from starseat.envs.isis import actions

BOARD = [".........", "...~.....", "...~.....", "...~.....", "........."]


def fleet(empire, number, sector, cargo=(10, 7, 8), hp=25, mettle=0):
    entry = {"empire": empire, "number": number, "sector": sector, "hp": hp, "cargo": list(cargo)}
    return entry | {"mettle": mettle, "plan": default_plan()}


def start(*fleets, stock=(30, 10, 10, 20)):
    systems = [("Home", "B3", "Isis"), ("Far", "I3", "Xi"), ("Free", "E3", None)]
    batch = make_batch(
        {
            **{"game": "isis", "grid": "square", "month": 1, "well": None, "board": BOARD, "max_fleets": 4},
            **{"month_limit": 20, "victory_systems": 3, "losers_stand": False, "fleets": list(fleets)},
            "empires": [{"name": name, "next_fleet": 5, "score": 0, "out": None} for name in ("Isis", "Xi")],
            "systems": [
                {"name": name, "sector": sector, "owner": owner, "income": [0, 1, 0, 0], "stock": list(stock)}
                for name, sector, owner in systems
            ],
        },
        games=1,
        strict=True,
    )
    batch.reset()
    return batch


def choose(batch, choices):
    """Isis plays these choices, by head. Returns the orders that they came to."""
    history, action = batch.watch(0), batch.default_actions()
    for head, choice in choices.items():
        action[0, 0, head] = choice
    batch.step(action)
    return history.turns[-1]["orders"]["Isis"]


def hostile_hp(batch):
    """What Isis believes, by sector."""
    plane = batch.layout.views(batch.seen.observation[0, 0])["hostile_hp"]
    return {
        f"{'ABCDEFGHI'[x]}{y + 1}": round(float(plane[y, x]) * 50)
        for y, x in zip(*plane.nonzero(), strict=True)
    }


def tell(batch, isis=None, xi=None):
    batch.step(batch.default_actions(), {(0, 0): isis or {}, (0, 1): xi or {}})


def test_heading_for_a_system_goes_round_hazard_and_jumps():
    batch, path = start(fleet("Isis", 1, "B3")), []
    while batch.position(0)["fleets"][0]["sector"] != "E3":
        path.append(choose(batch, {actions.MOVE: actions.HEAD_FOR + 2})["fleets"]["1"]["move"])
    assert path in (["D1", "E3"], ["D5", "E3"])


def test_a_fleet_without_bellevidium_walks():
    batch = start(fleet("Isis", 1, "E1", (9, 0, 0)))
    assert choose(batch, {actions.MOVE: actions.HEAD_FOR + 2})["fleets"]["1"]["move"] in ("E2", "F2")


def test_nearby_moves_are_numbered_in_reading_order_from_the_centre():
    moves = {1: "H3", 2: "I3", 5: "G4", 13: "E1", 24: "F3"}
    assert {
        move: choose(start(fleet("Isis", 1, "G3")), {actions.MOVE: move})["fleets"]["1"]["move"]
        for move in moves
    } == moves


def test_a_load_unloads_first_and_fills_the_room_that_a_shortage_leaves():
    batch = start(fleet("Isis", 1, "B3", (0, 20, 0)), stock=(3, 0, 30, 0))
    choose(batch, {actions.LOAD: actions.MENU})  # 8, 8, 9
    assert batch.position(0)["fleets"][0]["cargo"] == [3 - 1, 8, 14]


def test_sharing_takes_half_of_the_difference():
    batch = start(fleet("Isis", 1, "G1", (0, 4, 0)), fleet("Isis", 2, "G1", (10, 0, 5)))
    choose(batch, {actions.LOAD: actions.SHARE})
    assert [entry["cargo"] for entry in batch.position(0)["fleets"]] == [[4, 4, 2], [4, 0, 3]]


def test_mettle_and_blessings_become_the_first_units_of_a_plan():
    blessing = next(i for i, row in enumerate(actions.FLEET_SPELLS) if row[0] == Spell.BLESSING_FROM_HIGH)
    orders = choose(
        start(fleet("Isis", 1, "B3", mettle=2)),
        {actions.PLAN: actions.COUNTER, actions.FLEET_SPELL: blessing},
    )
    assert orders["fleets"]["1"]["plan"] == [
        [2, 0, 0, 3],
        [0, 5, 0, 0],
        [0, 0, 5, 0],
        [5, 0, 0, 0],
        [0, 5, 0, 0],
    ]


def test_the_counter_plan_answers_what_the_enemy_has_fielded():
    batch = start(fleet("Isis", 1, "G1"), fleet("Isis", 2, "A1"), fleet("Xi", 1, "G1", (25, 0, 0)))
    tell(batch, xi={"fleets": {"1": {"plan": [[5, 0, 0, 0]] * 5}}})
    orders = choose(batch, {actions.PLAN: actions.COUNTER})
    assert next(iter(orders["fleets"].values()))["plan"][1] == [0, 0, 5, 0]


def test_random_play_reaches_every_spell_and_every_kind_of_order():
    batch = make_batch("isis/grand", 2, strict=True)
    batch.reset()
    histories = [batch.watch(game) for game in range(2)]
    for _ in range(12):
        batch.step(batch.sample_actions())
    given = [orders for history in histories for turn in history.turns for orders in turn["orders"].values()]
    assert {spell["spell"] for orders in given for spell in orders["spells"]} == set(SPELL_NAMES)
    keys = {
        key
        for orders in given
        for pieces in ("fleets", "systems")
        for piece in orders[pieces].values()
        for key in piece
    }
    assert keys == {"move", "plan", "scuttle", "power", "scan", "supply", "repair", "build"}
    ends = {(type(order["from"]), type(order["to"])) for orders in given for order in orders["transfers"]}
    assert ends == {(str, int), (int, str), (int, int)}


def test_a_fleet_is_unknown_until_it_is_scanned():
    batch = start(fleet("Xi", 1, "C1", hp=17))
    tell(batch)
    assert hostile_hp(batch) == {}
    tell(batch, {"systems": {"Home": {"scan": True}}})
    assert hostile_hp(batch) == {"C1": 17}


def test_a_sighting_is_remembered_for_a_while():
    batch = start(fleet("Xi", 1, "C1", hp=17))
    tell(batch, {"systems": {"Home": {"scan": True}}})
    tell(batch, xi={"fleets": {"1": {"move": "E1"}}})
    assert hostile_hp(batch) == {"C1": 17}
    for _ in range(3):
        tell(batch)
    assert hostile_hp(batch) == {}


def test_a_fleet_seen_again_elsewhere_is_not_counted_twice():
    batch = start(fleet("Xi", 1, "C1", hp=17))
    tell(batch, {"systems": {"Home": {"scan": True}}})
    tell(batch, xi={"fleets": {"1": {"move": "A2"}}}, isis={"systems": {"Home": {"scan": True}}})
    assert hostile_hp(batch) == {"A2": 17}


@pytest.mark.parametrize(("order", "sector"), [({"scan": True}, "G3"), ({"move": "E3"}, "E3")])
def test_a_pulse_or_a_capture_betrays_a_fleet(order, sector):
    batch = start(fleet("Xi", 1, "G3"))
    tell(batch, {"systems": {"Home": {"scan": True}}}, {"fleets": {"1": order}})
    assert list(hostile_hp(batch)) == [sector]


def test_seats_that_stand_alike_observe_alike():
    batch = make_batch("isis/duel", 1)
    first, second = (batch.layout.views(row) for row in batch.reset().observation[0])
    for block in ("race", "empires", "summary"):
        np.testing.assert_equal(first[block], second[block])


def test_the_enemy_s_fleet_numbers_do_not_sway_what_is_believed():
    def believed(numbers):
        first, second, lurker = numbers
        batch = start(
            fleet("Xi", first, "E1", hp=10), fleet("Xi", second, "E5", hp=10), fleet("Xi", lurker, "C3")
        )
        seen = []
        for moves in ({}, {first: "C1", second: "C5", lurker: "D3"}, {}):
            xi = {"fleets": {number: {"move": sector} for number, sector in moves.items()}}
            tell(batch, {"systems": {"Home": {"scan": True}}}, xi)
            contacts = batch.knowledge.contacts[0, 0, : batch.knowledge.memory["contact_count"][0, 0]]
            seen.append(contacts[["sector", "hp", "month"]].tolist())
        return seen

    assert believed((1, 2, 3)) == believed((2, 1, 3)) == believed((3, 2, 1))

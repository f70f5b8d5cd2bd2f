"""Cases and scenarios as people write them, and what they are told when one is wrong."""

import json
import re
from pathlib import Path

import pytest
from isis_cases import Month, fleet, order, position, spell, system

from starseat.engine import InputError, adjudicate, load_scenario

SCENARIO = '''
game = "isis"
empires = ["Isis", "Xi"]
board = """
. . ~
. # .
"""
systems = [
    { name = "Home", sector = "A1", owner = "Isis", income = [12, 5, 8, 2] },
    { name = "Prime", sector = "C2", owner = "Xi", income = [12, 5, 8, 2] },
]
fleets = [{ empire = "Isis", sector = "A1", count = 2, cargo = [10, 7, 8], plan = "RRBBE" }]
'''


@pytest.fixture
def load(tmp_path):
    def load(text):
        (path := tmp_path / "map.toml").write_text(text, "utf-8", newline="")
        return load_scenario(path)

    return load


def refused(message):
    return pytest.raises(InputError, match=re.escape(message))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "isys"}, "position: game: unknown game 'isys'; did you mean 'isis'?"),
        ({"board": ["..", "."]}, "position: board: row 2 has 1 sectors, but row 1 has 2"),
        ({"board": ["." * 27]}, "board: must have 1 to 26 rows"),
        ({"well": "H1"}, "well: H1 is off the board, which ends at G7"),
        ({"month": 31}, "the game is over, as month 30 has been played"),
        ({"month": True}, "month: should be a valid integer"),
        ({"max_fleets": 65}, "max_fleets: should be less than or equal to 64"),
        ({"victory_systems": 1}, "victory_systems: must be more than half of the 3 systems"),
        ({"empires": ("Isis", "ISIS")}, "empires: the empire 'Isis' is given twice"),
        ({"stock": (2**31, 0, 0, 0)}, "systems: entry 1 ('Home'): stock: is over the limit of 1,000,000"),
        ({"systems": [system("Sol", "A4", None)]}, "entry 1 ('Sol'): sector: A4 is hazard"),
        ({"fleets": [fleet("Isis", "F6")]}, "fleets: entry 1: sector: F6 is Edge"),
        ({"fleets": [fleet("Isis", "A1", hp=26)]}, "fleets: entry 1: hp: should be less than or equal to 25"),
        ({"fleets": [fleet("Isis", "A1", cargo=(9, 9, 9))]}, "cargo: holds 27 units"),
        ({"fleets": [fleet("Isis", "A1", plan=[[0, 0, 0, 2]] * 5)]}, "plan: uses 10 Mettle in all"),
        ({"fleets": [fleet("Isis", "A1", 10)]}, "number: must be below its empire's next_fleet, 10"),
        ({"fleets": [fleet("Isis", "A1")] * 2}, "'Isis' has 2 fleets numbered 1"),
    ],
)
def test_a_bad_position_is_refused_with_its_place_and_cause(change, message):
    with refused(message):
        Month(position(**change))


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ({"Isys": {}}, "orders: unknown empire 'Isys'; did you mean 'Isis'?"),
        ({"Isis": order(mvoe="A2")}, "orders: Isis: fleets: 1: mvoe: is not a known key"),
        ({"Isis": order(move="A0")}, "move: a sector is a column letter and a row number"),
        ({"Isis": order("first")}, "a fleet is named by its number"),
        ({"Isis": {"spells": [spell("mirror", "A1")]}}, "spells: entry 1: spell: unknown spell 'mirror'"),
        ({"Isis": {"spells": [spell("shield", "A1")]}}, "shield names fleet and nothing else"),
        ({"Isis": {"spells": [spell("cloud", "A1", "Hme")]}}, "unknown system 'Hme'; did you mean 'Home'?"),
        ({"Isis": {"spells": [spell("cloud", "A1")] * 1025}}, "at most 1024 items"),
        ({"Isis": {"systems": {"Home": {"build": -1}}}}, "build: should be greater than or equal to 0"),
    ],
)
def test_bad_orders_are_refused_with_their_place_and_cause(orders, message):
    with refused(message):
        Month(position(), **orders)


def test_orders_may_use_any_letter_case_and_spacing():
    before = position(fleet("Isis", "B2"))
    sloppy = {"Spells": [spell("Black like Night", " b 3", "HOME")], "fleets": {"1": {"Move": "c2"}}}
    clean = {"spells": [spell("black_like_night", "B3")]} | order(move="C2")
    assert Month(before, isis=sloppy).after == Month(before, Isis=clean).after


def test_extra_keys_of_a_position_are_kept():
    month = Month(position(fleet("Isis", "B2") | {"name": "7th Assault"}, thread="Game 12"))
    assert (month.fleet()["name"], month.after["thread"]) == ("7th Assault", "Game 12")


def test_a_scenario_becomes_an_opening_position(load):
    opening = load(SCENARIO).opening
    assert (opening.board, opening.victory_systems) == (["..~", ".#."], 2)
    assert [(one.number, one.hp, one.plan[4]) for one in opening.fleets] == [
        (n, 25, [5, 0, 0, 0]) for n in (1, 2)
    ]
    assert [empire.next_fleet for empire in opening.empires] == [3, 1]


def test_a_scenario_saved_on_windows_is_the_same(load):
    assert load("\ufeff" + SCENARIO.replace("\n", "\r\n")).opening == load(SCENARIO).opening


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('game = "isis"', "game = isis", "map.toml: Invalid value (at line 2"),
        ('game = "isis"', "", "map.toml: game: is missing"),
        ("empires =", "version = 2\nempires =", "version: this Starseat reads versions up to 1"),
        ("empires =", "month_limt = 2\nempires =", "month_limt: is not a known key"),
        (
            "empires =",
            "max_fleets = 1\nempires =",
            "fleets: entry 1: gives 'Isis' more fleets than max_fleets",
        ),
        ('"Xi"]', '"Xi", "Thoth"]', "empires: 'Thoth' starts with no system and no fleet"),
        (". # .", ". x .", "map.toml: board: sector B2 is 'x'"),
        ('"C2"', '"A1"', "systems: entry 2 ('Prime'): sector: A1 already holds 'Home'"),
        ('owner = "Xi"', 'owner = "Xii"', "systems: entry 2 ('Prime'): owner: unknown empire 'Xii'"),
        ("RRBBE", "RRBB", "fleets: entry 1: plan: must be five letters"),
        ("fleets =", "menus = { loads = [[20, 20, 0]] }\nfleets =", "menus: loads: entry 1: holds 40 units"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_file_place_and_cause(load, old, new, message):
    with refused(message):
        load(SCENARIO.replace(old, new))


def test_names_that_look_the_same_are_the_same():
    systems = [system("Zo\u00eb's Star", "A1", "Isis", (25, 0, 0, 0)), system("Prime", "G7", "Xi")]
    month = Month(position(systems=systems), Isis={"systems": {"Zoe\u0308\u2019s\u00a0Star": {"build": 1}}})
    assert month.fleet("Isis", 10)["sector"] == "A1"


def examples(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_manuals_examples_work(load):
    drawn, generated, menus = examples("isis-scenarios.md", "toml")
    assert load(drawn + menus).menus.loads == [[8, 8, 9], [15, 5, 5]]
    assert len(load(generated).opening.systems) == 7
    [case] = examples("isis-rules.md", "json")
    assert [one["sector"] for one in adjudicate(json.loads(case))["position"]["fleets"]] == ["C1", "A1"]

"""Scenario files, positions and orders as people write them, rightly and wrongly."""

import re

import networkx
import pytest
from jaehadar_cases import WIN, holdings, play, position, started

from starseat.engine import InputError, adjudicate, load_scenario

SCENARIO = """
version = 1
game = "jaehadar"
factions = [{ name = "Red", capital = "Ash", provinces = ["Birch"] }, { name = "Blue", capital = "Elm" }]
regions = [
    { name = "Sauli", bonus = 2, provinces = ["Ash", "Birch", "Cedar"] },
    { name = "Targus", bonus = 1, provinces = ["Dry Dune", "Elm"] },
]
[borders]
Birch = ["Ash", "Cedar"]
"Dry Dune" = ["Cedar", "Elm"]
"""
GENERATED = 'game = "jaehadar"\nfactions = {}\n[generator]\nplanets = {}\nprovinces = {}\nhandicap = 2\n'


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "map.toml").write_text(text)
        return tmp_path / "map.toml"

    return write


def test_a_scenario_file_gives_an_opening(written):
    opening = started(written(SCENARIO + "[divisions]\nCedar = 4")).position(0)
    assert holdings(opening) == "R7 R1 -4 -1 B8"
    assert len(opening["borders"]) == 4


def test_case_spacing_and_a_border_given_from_both_sides_change_nothing(written):
    typed = SCENARIO.replace('"jaehadar"', '"Jae\'Hadar"').replace("bonus", "Bonus")
    typed = typed.replace('"Dry Dune" =', '" dry  DUNE" =').replace('"Ash", provinces', '"ASH ", provinces')
    clean = started(written(SCENARIO)).position(0)
    assert started(written(typed + 'ash = ["birch"]')).position(0) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '["Cedar", "Elm"]',
            '["Elm"]',
            "borders: the map is not connected: no way leads from 'Ash' to 'Dry Dune', 'Elm'",
        ),
        (
            '["Cedar", "Elm"]',
            '["Cedar", "Elms"]',
            "borders: Dry Dune: unknown province 'Elms'; did you mean 'Elm'?",
        ),
        ('"Birch", "Cedar"] }', '"Birch"] }', "(it is in no region)"),
        ('"Dry Dune", "Elm"]', '"Dry Dune", "ash"]', "regions: the province 'Ash' is given twice"),
        ('"Targus"', '"Sauli"', "regions: the region 'Sauli' is given twice"),
        ('"Blue"', '"red"', "factions: the faction 'Red' is given twice"),
        ('capital = "Elm"', 'capital = "Birch"', "entry 2 ('Blue'): 'Birch' is already a province of 'Red'"),
        ('["Birch"] }', '["Birch"], divisions = 1 }', "its 2 provinces need one each"),
        ('Birch = ["Ash"', 'Birch = ["Birch", "Ash"', "borders: Birch: cannot border itself"),
        ("bonus = 2", "bonus = 1001", "bonus: should be less than or equal to 1000"),
        ("version = 1", "version = 2", "a later one needs an upgrade"),
        ("[borders]", "[coordinates]\nAsh = [0, 0]\n[borders]", "coordinates: Birch: is missing"),
        ("[borders]", "[divisions]\nAsh = 1000001\n[borders]", "less than or equal to 1000000"),
    ],
)
def test_a_broken_map_is_refused_with_its_file_and_fault(written, old, new, message):
    with pytest.raises(InputError, match=r"map\.toml: .*" + re.escape(message)):
        load_scenario(written(SCENARIO.replace(old, new)))


@pytest.mark.parametrize(
    ("before", "message"),
    [
        (position("R0 R1 -1 -1 B1 B5"), "provinces: A: divisions: a faction's province holds at least 1"),
        (position("G1 R1 -1 -1 B1 B5"), "provinces: A: owner: unknown faction 'Green'"),
        (position("B1 R1 -1 -1 B1 B5"), "turns_left: must be null while it holds its capital"),
        (position("-1 R1 -1 -1 B1 B5", {"Red": 2}), "capital: 'A' has no owner"),
        (position("B1 B1 -1 -1 B1 B5", {"Red": 2}), "holds no province, so it must be out"),
        (position("R1000001 R1 -1 -1 B1 B5"), "is over the opening limit of 1,000,000"),
        (position("R9000000 R1 -1 -1 B1 B5", round=2), "the divisions are over the limit"),
        (position(round=11), "the game is over"),
        (position(turn="Rex"), "turn: unknown faction 'Rex'; did you mean 'Red'?"),
        (position(provinces={}), "provinces: A: is missing"),
        (position(under_way={"stage": "move", "points": 2}), "under_way: points"),
        (position(borders=[["A", "B"]] * 2501), "at most 2500 items"),
    ],
)
def test_an_impossible_position_is_refused(before, message):
    with pytest.raises(InputError, match="^position: .*" + re.escape(message)):
        play(before)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"orders": {"attacks": [["B", "Q"]]}}, "orders: attacks: entry 1: unknown province 'Q'"),
        ({"orders": {"deploy": [["B", -1]]}}, "orders: deploy: entry 1: entry 2: should be greater"),
        ({"orders": {"attack": []}}, "orders: attack: is not a known key"),
        ({"orders": {"attacks": [["B", "C"]] * 1025}}, "at most 1024 items"),
        ({"dice": [[13, 2]]}, "dice: entry 1: entry 1: should be less than or equal to 12"),
        ({"orders": {"attacks": [["B", "C"]]}, "dice": [[7, 7]]}, "dice: too few"),
    ],
)
def test_bad_orders_and_dice_are_refused(case, message):
    with pytest.raises(InputError, match=re.escape(message)):
        adjudicate({"position": position("R1 R5 -1 -1 B1 B5")} | case)


def test_the_largest_armies_and_unknown_keys_survive_a_turn_and_load_again():
    before = position("R1000000 R1000000 -1 -1 B1 B5", note="kept")
    after = play(before, [WIN], attacks=[["B", "C"]], moves=[["A", "C", 10**7]])["position"]
    assert play(after)["position"]["provinces"]["C"]["divisions"] == 2_000_001
    assert after["note"] == "kept"


def test_the_standard_map_has_the_sixteen_regions_and_six_equal_starts():
    opening = started("jaehadar/standard").position(0)
    bonuses = sorted(region["bonus"] for region in opening["regions"])
    assert bonuses == [3, 4, 4, 4, 5, 5, 5, 5, 6, 7, 7, 7, 8, 8, 8, 10]
    assert len(opening["factions"]) == 6
    for faction in opening["factions"]:
        held = [
            province for province in opening["provinces"].values() if province["owner"] == faction["name"]
        ]
        assert sorted(province["divisions"] for province in held) == [1, 1, 1, 5]
    graph = networkx.Graph(map(tuple, opening["borders"]))
    assert all(networkx.cut_size(graph, region["provinces"]) >= 2 for region in opening["regions"])


@pytest.mark.parametrize(
    ("factions", "planets", "provinces"), [(2, 3, 19), (2, 2, 8), (3, 5, 30), (6, 16, 68)]
)
def test_random_maps_differ_and_look_the_same_from_every_seat(written, factions, planets, provinces):
    batch = started(written(GENERATED.format(list("UVWXYZ"[:factions]), planets, provinces)), games=4)
    openings = [batch.position(game) for game in range(4)]
    assert len({str(opening["borders"]) for opening in openings}) > 1
    for game, opening in enumerate(openings):
        assert (started(opening).seen.observation[0] == batch.seen.observation[game]).all()
        graph = networkx.Graph(map(tuple, opening["borders"]))
        bonus = {name: region["bonus"] for region in opening["regions"] for name in region["provinces"]}
        views = [
            sorted((far, bonus[name], graph.degree[name]) for name, far in distances.items())
            for distances in (
                networkx.shortest_path_length(graph, faction["capital"]) for faction in opening["factions"]
            )
        ]
        assert views == [views[0]] * factions


@pytest.mark.parametrize(
    ("provinces", "message"), [(10, "3 planets need at least 11"), (300, "the limit is 500")]
)
def test_a_recipe_that_cannot_be_drawn_is_refused(written, provinces, message):
    with pytest.raises(InputError, match=message):
        load_scenario(written(GENERATED.format(["U", "V"], 3, provinces)))

"""Varied scenarios are valid, differ, and can be played by name."""

import json
from itertools import combinations

import networkx as nx
import pytest

from starseat.agents.naming import make_agent
from starseat.arena.match import play_match
from starseat.display.isis.chart import Chart
from starseat.engine import InputError, load_scenario
from starseat.engine.games import GAMES, draw_varied, game_module
from starseat.engine.isis.constants import Terrain

TABLES = [(game, seats) for game in GAMES for seats in game_module("engine", game, "variety").SEATS]


def fixed_openings(game):
    names = [f"{game}/varied-{seats}-{number}" for seats in (2, 3, 6) for number in range(20)]
    openings = [load_scenario(name).opening for name in names if "generator" not in draw_varied(name)]
    assert len(openings) >= 5
    return openings


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_each_name_is_its_own_valid_scenario(game, seats):
    names = [f"{game}/varied-{seats}-{number}" for number in range(12)]
    contents = [json.dumps(draw_varied(name)) for name in names]
    assert len(set(contents)) == len(names)
    assert json.dumps(draw_varied(names[0])) == contents[0]
    for name in names:
        scenario = load_scenario(name)
        assert (scenario.game, scenario.name, len(scenario.seat_names)) == (game, name, seats)


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_skill_decides_the_games(game, seats):
    scripted, random = make_agent("scripted"), make_agent("random")
    results = [play_match(f"{game}/varied-{seats}-{number}", scripted, random, 8) for number in range(4)]
    assert sum(result.win_share for result in results) / len(results) > 0.7
    assert min(result.mean_turns for result in results) > 2


def test_open_space_joins_the_systems_of_a_fixed_isis_map():
    for opening in fixed_openings("isis"):
        chart = Chart(opening.model_dump())
        board = nx.Graph({sector: chart.adjacent(sector) for sector in chart.terrain})
        safe = board.subgraph(name for name, kind in chart.terrain.items() if kind == Terrain.OPEN)
        assert set(chart.systems) <= nx.node_connected_component(safe, opening.systems[0].sector)


def test_a_fixed_jaehadar_map_has_whole_regions_and_capitals_apart():
    for opening in fixed_openings("jaehadar"):
        borders = nx.Graph(opening.borders)
        for region in opening.regions:
            assert 3 <= len(region.provinces) <= 12
            assert nx.is_connected(borders.subgraph(region.provinces))
        for one, other in combinations(opening.factions, 2):
            assert nx.shortest_path_length(borders, one.capital, other.capital) >= 4


def test_a_name_takes_any_case_and_needs_no_prefix_when_the_game_is_known():
    assert load_scenario("Varied-3-17", "isis").name == "isis/varied-3-17"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("isis/varied-9-1", "isis seats 2 to 8, not 9"),
        ("jaehadar/varied-1-1", "jaehadar seats 2 to 6, not 1"),
        ("isis/varied", "write isis/varied-SEATS-NUMBER"),
        ("isis/varied-3", "write isis/varied-SEATS-NUMBER"),
        ("isis/varied-3--1", "write isis/varied-SEATS-NUMBER"),
        (f"isis/varied-3-{'9' * 21}", "NUMBER has 1 to 20 digits"),
        ("chess/varied-2-1", "unknown scenario"),
    ],
)
def test_a_bad_name_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_scenario(name)

"""Generated maps are fair, joined up, and new for each game."""

import json
from itertools import combinations

import networkx as nx
import pytest

from starseat.display.isis.chart import Chart
from starseat.engine import InputError, load_scenario
from starseat.engine.isis.constants import Terrain
from starseat.envs import make_batch

TABLES = [("square", 2), ("square", 4), ("square", 8), ("hex", 2), ("hex", 3), ("hex", 4), ("hex", 6)]


def recipe(folder, grid, seats, size=13, symmetric=True):
    (path := folder / "recipe.toml").write_text(f"""
        game = "isis"
        grid = "{grid}"
        empires = {json.dumps([f"Empire {seat}" for seat in range(seats)])}
        [generator]
        size = {size}
        symmetric = {json.dumps(symmetric)}
        owned = [{{ name = "Home", income = [12, 5, 8, 2] }}]
        unowned = [{{ name = "Colony", income = [8, 4, 5, 1] }}]
        centre = {{ name = "Eye", income = [14, 6, 8, 3] }}
        fleets = {{ count = 2, cargo = [10, 7, 8] }}
    """)
    return path


def openings(scenario, games, seed=0):
    batch = make_batch(scenario, games, seed)
    batch.reset()
    return [batch.position(game) for game in range(games)]


def graph(chart):
    sectors = [sector for sector, terrain in chart.terrain.items() if terrain != Terrain.EDGE]
    return nx.Graph({sector: chart.adjacent(sector) for sector in sectors})


def outlook(chart, home):
    """The map as seen from a home: for each sector, how far it is and what is in and around it."""
    seen = []
    for sector, distance in nx.shortest_path_length(graph(chart), home["sector"]).items():
        system = chart.systems.get(sector, {"income": [], "owner": None})
        around = sorted(chart.terrain[other] for other in chart.adjacent(sector))
        seen.append(
            (distance, chart.terrain[sector], around, system["income"], system["owner"] == home["owner"])
        )
    return sorted(seen)


@pytest.mark.parametrize(("grid", "seats"), TABLES)
def test_a_map_is_the_same_from_every_seat_and_joined_by_open_space(tmp_path, grid, seats):
    for opening in openings(recipe(tmp_path, grid, seats), 4):
        chart, homes = Chart(opening), opening["systems"][:seats]
        first, *others = (outlook(chart, home) for home in homes)
        assert others == [first] * (seats - 1)
        safe = graph(chart).subgraph(name for name, kind in chart.terrain.items() if kind == Terrain.OPEN)
        assert set(chart.systems) <= nx.node_connected_component(safe, homes[0]["sector"])
        assert Terrain.HAZARD in chart.terrain.values()
        starts = {(fleet["empire"], fleet["sector"]) for fleet in opening["fleets"]}
        assert starts == {(home["owner"], home["sector"]) for home in homes}
        assert load_scenario(opening).opening.model_dump() == opening


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("seats", range(2, 9))
def test_a_map_without_symmetry_has_homes_apart_and_is_joined_by_open_space(tmp_path, grid, seats):
    maps = openings(recipe(tmp_path, grid, seats, symmetric=False), 4)
    assert len({tuple(opening["board"]) for opening in maps}) == 4
    for opening in maps:
        chart, homes = Chart(opening), [system["sector"] for system in opening["systems"][:seats]]
        board = graph(chart)
        assert min(nx.shortest_path_length(board, *pair) for pair in combinations(homes, 2)) >= 4
        safe = board.subgraph(name for name, kind in chart.terrain.items() if kind == Terrain.OPEN)
        assert set(chart.systems) <= nx.node_connected_component(safe, homes[0])
        assert 0.65 < len(safe) / len(board) < 0.8
        assert {fleet["sector"] for fleet in opening["fleets"]} == set(homes)
        assert load_scenario(opening).opening.model_dump() == opening


def test_each_game_has_a_new_map_that_the_seed_decides():
    maps = openings("isis/random", 16)
    assert len({tuple(opening["board"]) for opening in maps}) == 16
    assert maps[:2] == openings("isis/random", 2) != openings("isis/random", 2, seed=1)


@pytest.mark.parametrize(
    ("grid", "seats", "size", "message"),
    [
        ("square", 3, 11, "generator: a symmetric square map seats 2, 4, 8 empires, not 3"),
        ("hex", 2, 10, "generator: size: must be odd"),
        ("square", 8, 5, "generator: 16 systems are too many for a board of size 5"),
    ],
)
def test_an_impossible_recipe_is_refused(tmp_path, grid, seats, size, message):
    with pytest.raises(InputError, match=message):
        load_scenario(recipe(tmp_path, grid, seats, size))


def test_a_map_does_not_depend_on_the_game_played_before_it():
    batch = make_batch("isis/random", 8)
    batch.reset()
    batch.reset(seed=0)
    assert [batch.position(game) for game in range(8)] == openings("isis/random", 8)

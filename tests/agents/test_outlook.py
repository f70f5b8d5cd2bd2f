import networkx
import numpy as np
import pytest
import torch
from jaehadar_cases import position, started

from starseat.agents import make_agent
from starseat.agents.jaehadar import outlook
from starseat.agents.jaehadar.encoding import read_blocks
from starseat.envs.jaehadar.features import unsquashed
from starseat.envs.layout import FEATURE_BOUND, feature_names


def outlook_of(batch):
    blocks = read_blocks(batch.layout, batch.device, torch.from_numpy(batch.seen.observation[:, 0]))
    return {
        f"{block}.{name}": blocks[f"{block}_outlook"][0, ..., column].numpy()
        for block, record in zip(outlook.Outlook._fields, outlook.RECORDS, strict=True)
        for column, name in enumerate(feature_names(record))
    }


def test_a_march_pays_for_each_province_on_its_way():
    seen = outlook_of(started(position("R5 R1 -1 -0 B1 B5")))
    assert unsquashed(seen["provinces.march"][[1, 2]]).round().tolist() == [4 + 1 + 4 + 8, 1 + 4 + 8]


def test_larger_armies_have_better_chances_on_both_sides():
    weak = outlook_of(started(position("R5 R1 -1 -1 B1 B5")))
    for chance, holdings in (("turn.strike", "R5 R60 -1 -1 B1 B5"), ("turn.menace", "R5 R1 -1 -1 B60 B5")):
        assert weak[chance] < 0.1 < 0.9 < outlook_of(started(position(holdings)))[chance]


def test_the_largest_armies_wrap_nothing_around():
    seen = outlook_of(started(position("R1000000 R1 -1 -1 B1000000 B1000000")))
    assert 0.99 * FEATURE_BOUND < seen["provinces.pressure"][1] < FEATURE_BOUND
    assert 0 < seen["turn.strike"] < 0.5


@pytest.mark.parametrize("scenario", ["jaehadar/standard", "jaehadar/random"])
def test_the_march_home_is_the_cheapest_there_is(scenario):
    batch, script = started(scenario), make_agent("scripted")
    for _ in range(60):
        batch.step(script.act(batch))
    now, seen = batch.position(0), outlook_of(batch)
    home = next(faction["capital"] for faction in now["factions"] if faction["name"] == now["turn"])
    costs = networkx.single_source_dijkstra_path_length(
        networkx.Graph(now["borders"]),
        home,
        weight=lambda nearer, *_: now["provinces"][nearer]["divisions"] + 3,
    )
    order = [name for region in now["regions"] for name in region["provinces"]]
    frontier = np.flatnonzero(batch.layout.feature(batch.seen.observation[0, 0], "provinces", "frontier"))
    assert len(frontier) > 3
    assert unsquashed(seen["provinces.home_march"][frontier]).round().tolist() == [
        costs[order[n]] for n in frontier
    ]

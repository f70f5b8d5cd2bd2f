"""Clone, restore and sampling, in every game."""

import pickle
from copy import deepcopy
from functools import cache
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starseat.agents import make_agent
from starseat.engine import GAMES, load_scenario
from starseat.engine.inputs import InputError
from starseat.envs import make_batch

CROWDED = {"isis": "isis/four", "jaehadar": "jaehadar/standard"}
each_game = pytest.mark.parametrize("game", GAMES)


def played(scenario, steps, games=4, seed=0, agent="random"):
    batch, player = make_batch(scenario, games, seed, autoreset=False), make_agent(agent)
    batch.reset()
    for _ in range(steps):
        batch.step(player.act(batch))
    return batch


@cache
def foggy(game):
    position = played(CROWDED[game], 0).position(0)
    return load_scenario(position | ({"fog": True} if "fog" in position else {}))


def future(batch, game, steps=25):
    """All that random play makes of one game."""
    sights = [batch.position(game), [batch.message(game, seat) for seat in range(batch.seats)]]
    for _ in range(steps):
        sights.append([array[game].tobytes() for array in batch.step(batch.sample_actions())])
    return [*sights, batch.position(game)]


@each_game
@pytest.mark.parametrize("kind", ["skirmish", "random"])
def test_a_clone_goes_on_identically_in_any_place_of_any_batch(game, kind):
    batch, other = played(f"{game}/{kind}", 7), played(f"{game}/{kind}", 3, games=3, seed=9)
    other.position(1)
    snapshot, untouched = pickle.loads(pickle.dumps(batch.clone())), deepcopy(other)
    expected = future(batch, 2)
    other.restore(snapshot[2], 1)
    assert future(deepcopy(other), 0) == future(untouched, 0)
    assert future(other, 1) == expected
    batch.restore(snapshot[::-1])
    assert future(batch, 1) == expected


@each_game
def test_a_seed_gives_each_copy_its_own_future(game):
    batch = played(f"{game}/skirmish", 2)
    snapshot, position = batch.clone(0), batch.position(0)
    batch.restore(snapshot, seed=5)
    assert batch.position(0) == batch.position(1) == position
    second, first = future(deepcopy(batch), 1), future(batch, 0)
    assert first != second
    batch.restore(snapshot, seed=5)
    assert future(batch, 0) == first


def test_restore_refuses_what_does_not_fit():
    batch = played("isis/skirmish", 12)
    snapshot, position = batch.clone(), played("isis/skirmish", 0).position(0)
    with pytest.raises(InputError, match="another scenario"):
        make_batch(position | {"month_limit": 5}, 4).restore(snapshot)
    with pytest.raises(ValueError, match="is over"):
        make_batch("isis/skirmish", 4).restore(snapshot)
    for places in ([0, 1], [0, 0, 1, 2], [True] * 4):
        with pytest.raises(ValueError, match="places"):
            batch.restore(snapshot, places)
    with pytest.raises(IndexError):
        batch.clone(-1)
    with pytest.raises(IndexError):
        batch.sample_states(snapshot, 2)


def fields_of(batch):
    """Every value that the batch keeps, even in unused slots; the padding of records aside."""
    return [
        (array[name] if name else array).tobytes()
        for array in (batch.numbers, batch.steps, batch.luck(), *batch._game_arrays())
        for name in array.dtype.names or [None]
    ]


def sampled(batch, seat, seed):
    """Into a batch that is full of other games, none of which may show through."""
    target = played(batch.scenario, 2, batch.games, seed=int(batch.steps[0]))
    target.sample_states(batch.clone(), seat, seed=seed)
    return target


@each_game
@settings(max_examples=8)
@given(st.integers(0, 2**32), st.integers(0, 40), st.integers(0, 3), st.sampled_from(["random", "scripted"]))
def test_a_sample_fits_what_the_seat_knows_and_depends_on_nothing_else(game, seed, steps, seat, agent):
    batch = played(foggy(game), steps, 3, seed, agent)
    sample = sampled(batch, seat, seed)
    for index in range(batch.games):
        assert sample.message(index, seat) == batch.message(index, seat)
        if not batch.ranks()[index].all():
            load_scenario(sample.position(index))  # checks it as it would a user's
    assert np.array_equal(np.hstack(sample.observe(range(3), seat)), np.hstack(batch.observe(range(3), seat)))
    import_module(f"secrets_{game}").change_secrets(batch, seat, np.random.default_rng(seed))
    contents, expected = fields_of(sample), future(sample, 1, 3)
    # Another sample differs in every secret, even in the number of fleets.
    for source in (batch, sampled(batch, seat, seed + 1)):
        twin = sampled(source, seat, seed)
        assert fields_of(twin) == contents
        assert future(twin, 1, 3) == expected


@each_game
def test_samples_differ_from_each_other_and_from_call_to_call(game):
    batch = played(foggy(game), 8, agent="scripted")
    snapshot, positions = batch.clone(0), [batch.position(0)]
    for _ in range(2):
        batch.sample_states(snapshot, 0)
        positions += map(batch.position, range(4))
    assert len(set(map(str, positions))) == 9


@pytest.mark.parametrize("scenario", ["isis/skirmish", "isis/random", "isis/four"])
def test_sampled_fleets_agree_with_the_scans(scenario):
    batch, script, checked = played(scenario, 0, 6), make_agent("scripted"), 0
    target = make_batch(scenario, 6, autoreset=False)
    for _ in range(10):
        batch.step(script.act(batch))
        target.sample_states(batch.clone(), 0)
        for index in range(6):
            report, position = batch.message(index, 0)["report"], target.position(index)
            hostile = [
                fleet for fleet in position["fleets"] if fleet["empire"] != batch.scenario.seat_names[0]
            ]
            for sector, seen in report["local_scans"].items():
                there = [[one["empire"], one["hp"]] for one in position["fleets"] if one["sector"] == sector]
                assert sorted(there) == sorted(seen)
            changed = {*report["local_scans"], *(combat["sector"] for combat in report["combats"])}
            for echoes in report["deep_scans"].values():
                for sector in echoes.keys() - changed:
                    assert (
                        sum(fleet["hp"] for fleet in hostile if fleet["sector"] == sector) == echoes[sector]
                    )
                    checked += 1
    assert checked


def test_sampled_dice_are_new_even_where_nothing_is_hidden():
    batch = played("jaehadar/skirmish", 4)
    snapshot, position, key = batch.clone(0), batch.position(0), batch.arrays.state["dice_key"][0]
    batch.sample_states(snapshot, 0)
    assert batch.position(3) == position
    assert len({key, *batch.arrays.state["dice_key"]}) == 5

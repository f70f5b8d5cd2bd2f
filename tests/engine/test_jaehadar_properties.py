"""What holds after any orders at all."""

from hypothesis import given, settings
from hypothesis import strategies as some
from jaehadar_cases import reference_cases

from starseat.engine import adjudicate, load_scenario
from starseat.engine.jaehadar.log import as_case


@some.composite
def cases(draw):
    before = draw(
        some.sampled_from(range(len(reference_cases()))).map(
            lambda line: reference_cases()[line]["case"]["position"]
        )
    )
    province, amount = some.sampled_from(list(before["provinces"])), some.integers(0, 12)
    border = some.sampled_from(before["borders"]).flatmap(some.permutations)
    orders = {
        "deploy": some.lists(some.tuples(province, amount), max_size=5),
        "attacks": some.lists(border, min_size=5, max_size=20),
        "moves": some.lists(some.tuples(province, province, amount), max_size=8),
    }
    return {
        "position": before,
        "orders": draw(some.fixed_dictionaries(orders)),
        "seed": draw(some.integers(0, 99)),
    }


def _divisions(position):
    return sum(province["divisions"] for province in position["provinces"].values())


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(cases())
def test_the_log_accounts_for_every_division_and_plays_the_turn_again(case):
    result = adjudicate(case)
    log, after = result["log"], result["position"]
    deployed = sum(entry["divisions"] for entry in log if entry["order"] in ("deploy", "leftover"))
    lost = sum(
        entry["divisions"] + entry["defenders"] - entry["attackers_left"] - entry["defenders_left"]
        for entry in log
        if "rolls" in entry
    )
    assert _divisions(after) == _divisions(case["position"]) + deployed - lost
    assert adjudicate({"position": case["position"]} | as_case(log))["position"] == after
    if result["ranks"] is None:
        assert load_scenario(after).opening.turn != case["position"]["turn"]

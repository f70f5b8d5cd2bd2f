"""What holds for any position and any orders."""

import json
from copy import deepcopy

from hypothesis import given, settings
from hypothesis import strategies as st
from isis_cases import Month, fleet, position, spell, system

from starseat.engine import adjudicate
from starseat.engine.inputs import MAX_INCOME, MAX_OPENING_AMOUNT, MAX_ORDERS
from starseat.engine.isis.orders import RESOURCE_NAMES, SPELL_NAMES

EMPIRES = [f"Empire {seat}" for seat in range(8)]
SYSTEMS = {"Ash": "A1", "Birch": "C1", "Cedar": "B3"}
SECTORS = [column + row for row in "123" for column in "ABC"]  # few, so that fleets meet
quick = settings(max_examples=50, derandomize=True, deadline=None, database=None)


def _units(size, most):
    """So many counts that are `most` at most in all."""
    cuts = st.lists(st.integers(0, most), min_size=size, max_size=size).map(sorted)
    return cuts.map(lambda cuts: [high - low for low, high in zip([0, *cuts], cuts, strict=False)])


plans = _units(3, 4).map(lambda row: [[*row, 1], [*row[::-1], 1]] * 2 + [[*row, 0]])
targets, numbers = st.sampled_from([*SECTORS, "D2", "Z26"]), st.integers(1, 4)
names, resources = st.sampled_from(list(SYSTEMS)), st.sampled_from(RESOURCE_NAMES)
handover = {"from": names | numbers, "to": names | numbers, "resource": resources}
ON_FLEETS = ("shield", "blessing_from_high", "restore")
ON_SECTORS = [name for name in SPELL_NAMES if name not in (*ON_FLEETS, "fardrop")]
spells = (
    st.builds(spell, st.sampled_from(ON_SECTORS), targets, names)
    | st.builds(spell, st.sampled_from(ON_FLEETS), numbers, names)
    | st.fixed_dictionaries({"system": names, "spell": st.just("fardrop")} | handover)
)
flags = dict.fromkeys(("scuttle", "power", "scan", "supply"), st.booleans())
amounts = st.integers(0, 30) | st.just(10**30)
repairs = st.lists(st.fixed_dictionaries({"fleet": numbers, "hp": amounts}), max_size=2)
orders = st.fixed_dictionaries(
    {
        "spells": st.lists(spells, max_size=4),
        "transfers": st.lists(st.fixed_dictionaries(handover | {"amount": amounts}), max_size=3),
        "fleets": st.dictionaries(
            numbers.map(str), st.fixed_dictionaries({}, optional=flags | {"move": targets, "plan": plans})
        ),
        "systems": st.dictionaries(
            names, st.fixed_dictionaries({"scan": st.booleans(), "repair": repairs, "build": amounts})
        ),
    }
)


@st.composite
def cases(draw):
    empires = EMPIRES[: draw(st.sampled_from([2, 3, 8]))]
    terrain = {
        sector: "." if sector in SYSTEMS.values() else draw(st.sampled_from("..~#")) for sector in SECTORS
    }
    places = st.sampled_from([sector for sector in SECTORS if terrain[sector] != "#"])
    owners = [*empires[:2], draw(st.sampled_from([None, *empires]))]
    keys = draw(st.sets(st.tuples(st.sampled_from(empires), st.integers(1, 3)), min_size=2, max_size=10))
    hp, mettle = st.integers(1, 25), st.integers(0, 10)
    before = position(
        *(
            draw(st.builds(fleet, st.just(empire), places, st.just(number), hp, _units(3, 25), mettle, plans))
            for empire, number in sorted(keys)
        ),
        empires=empires,
        systems=[
            system(name, sector, owner, draw(_units(4, 120)), draw(_units(4, 30)))
            for (name, sector), owner in zip(SYSTEMS.items(), owners, strict=True)
        ],
        board=["".join(terrain[column + row] for column in "ABC") for row in "123"],
        grid=draw(st.sampled_from(["square", "hex"])),
        well=draw(st.none() | places),
        month=draw(st.integers(1, 30)),
        max_fleets=draw(st.integers(3, 4)),
        losers_stand=draw(st.booleans()),
    )
    return {"position": before, "orders": {empire: draw(orders) for empire in empires[:3]}}


def _held(state, resource):
    holds = [one["cargo"] for one in state["fleets"]] + [one["stock"] for one in state["systems"]]
    return sum(hold[resource] for hold in holds)


@quick
@given(cases())
def test_a_month_keeps_the_invariants_and_its_result_reloads(case):
    before = case["position"]
    result = json.loads(json.dumps(adjudicate(case)))
    after = result["position"]
    assert after["month"] == before["month"] + 1
    for resource in range(3):
        income = sum(one["income"][resource] for one in after["systems"] if one["owner"])
        assert _held(after, resource) <= _held(before, resource) + income
    assert min(amount for one in after["systems"] for amount in one["stock"]) >= 0
    for one in after["fleets"]:
        assert (1 <= one["hp"] <= 25, 0 <= one["mettle"] <= 10) == (True, True)
        assert 0 <= min(one["cargo"]) <= sum(one["cargo"]) <= 25
    for empire in after["empires"]:
        held = [one["number"] for one in after["fleets"] if one["empire"] == empire["name"]]
        assert held == sorted(set(held))
        assert len(held) <= before["max_fleets"]
        assert empire["score"] == sum(one["owner"] == empire["name"] for one in after["systems"])
    if result["ranks"] is None:
        assert adjudicate(result)["position"]["month"] == after["month"] + 1
    else:
        ranks = sorted(result["ranks"].values())
        assert ranks == [ranks.index(rank) + 1 for rank in ranks]


@quick
@given(cases())
def test_the_order_of_empires_and_fleets_in_a_case_changes_nothing(case):
    original = deepcopy(case)
    reversed_ = {
        "position": case["position"] | {"fleets": case["position"]["fleets"][::-1]},
        "orders": dict(reversed(case["orders"].items())),
    }
    assert adjudicate(reversed_) == adjudicate(case)
    assert case == original


def test_a_game_at_every_limit_plays_and_reloads():
    sectors = [f"{column}{row}" for column in "ACEGIKMZ" for row in range(19, 27)]
    rich = [MAX_OPENING_AMOUNT] * 4, [MAX_INCOME] * 4
    before = position(
        *(fleet(empire, "A1", number) for empire in EMPIRES for number in range(1, 65)),
        empires=EMPIRES,
        systems=[system(sector, sector, EMPIRES[index % 8], *rich) for index, sector in enumerate(sectors)],
        board=["." * 26] * 26,
        max_fleets=64,
        victory_systems=33,
    )
    for empire in before["empires"]:
        empire["next_fleet"] = MAX_OPENING_AMOUNT
    scanning = {"systems": {sector: {"scan": True} for sector in sectors}}
    mirages = {
        empire: scanning | {"spells": [spell("mirage", "Z24", sectors[seat])] * MAX_ORDERS}
        for seat, empire in enumerate(EMPIRES)
    }
    month = Month(before, **mirages)
    report = month.reports["Empire 7"]
    assert (len(report["combats"]), report["deep_scans"]["Z26"]) == (64, {"Z24": 8 * MAX_ORDERS})
    assert Month(month.after).system("Z26")["stock"][0] == MAX_OPENING_AMOUNT + 2 * MAX_INCOME

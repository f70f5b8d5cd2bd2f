"""Each order that is cut or skipped gets a note."""

import pytest
from game_master import ISIS, opening

from starseat.engine import adjudicate


def transfer(giver, to, amount):
    return {"transfers": [{"from": giver, "to": to, "resource": "energel", "amount": amount}]}


def spell(name, system="Isis Star", **target):
    return {"spells": [{"system": system, "spell": name, **target}]}


def star(**orders):
    return {"systems": {"Isis Star": orders}}


def first(**orders):
    return {"fleets": {"1": orders}}


def notes(fleet, orders, rival=None):
    position = opening(ISIS)
    position["fleets"][0] |= fleet
    position["systems"][0]["stock"] = [30, 0, 0, 5]
    result = adjudicate({"position": position, "orders": {"Isis": orders, "Xi": rival or {}}})
    return [(note["order"][-1], note["done"], note["cause"]) for note in result["notes"]["Isis"]]


@pytest.mark.parametrize(
    ("fleet", "orders", "expected"),
    [
        ({}, first(move="C3", scan=True) | star(build=1) | transfer(1, "Isis Star", 2), []),
        ({}, spell("major_dispell", sector="B2"), [(0, 0, "no_potential")]),
        ({}, spell("mirage", sector="Z9"), [(0, 0, "ill_aimed")]),
        ({}, spell("mirage", "Xi Prime", sector="B2"), [(0, 0, "foreign_system")]),
        ({}, spell("fardrop", to=1, resource="energel", **{"from": 2}), [(0, 0, "no_room")]),
        ({}, transfer(1, "Isis Star", 12), [(0, 10, "too_little"), ("power", 0, "no_energel")]),
        ({"cargo": [9, 7, 7]}, transfer(2, 1, 5), [(0, 2, "no_room")]),
        ({"sector": "B1"}, transfer(1, 2, 1), [(0, 0, "apart")]),
        ({}, transfer(1, 1, 1), [(0, 0, "same_piece")]),
        ({}, transfer(1, 9, 1), [(0, 0, "gone")]),
        ({}, first(move="D4"), [("move", 0, "out_of_reach")]),
        ({}, first(move="H1"), [("move", 0, "edge")]),
        ({}, first(move="B1", power=False), [("move", 0, "unpowered")]),
        (
            {"cargo": [5, 0, 0]},
            first(move="C1", scan=True),
            [("move", 0, "no_bellevidium"), ("scan", 0, "no_rahtium")],
        ),
        ({"sector": "D1"}, first(move="B1", scan=True), [("move", 0, "in_hazard"), ("scan", 0, "in_hazard")]),
        ({"cargo": [0, 1, 1]}, first(scuttle=True, power=False), [("scuttle", 0, "no_energel")]),
        ({}, {"fleets": {"9": {"scan": True}}}, [("scan", 0, "gone")]),
        ({"hp": 22}, star(repair=[{"fleet": 1, "hp": 5}]), [(0, 3, "full")]),
        ({"hp": 22}, star(repair=[{"fleet": 1}]) | first(move="B1"), [(0, 0, "apart")]),
        ({}, star(scan=True, build=2), [("scan", 0, "no_rahtium"), ("build", 1, "no_energel")]),
    ],
)
def test_the_cause_is_noted(fleet, orders, expected):
    assert notes(fleet, orders) == expected


@pytest.mark.parametrize("cargo", [[10, 7, 8], [1, 0, 0]])
def test_no_note_tells_of_a_hostile_dispell(cargo):
    fardrop = spell("fardrop", to=1, resource="energel", **{"from": 2})
    dispell = spell("major_dispell", "Xi Prime", sector="A1")
    assert notes({"cargo": cargo}, fardrop, dispell) == notes({"cargo": cargo}, fardrop)

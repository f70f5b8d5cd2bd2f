"""Small Isis positions to write rule tests with, and the recorded reference cases."""

import json
from functools import cache
from pathlib import Path

from starseat.engine import adjudicate

ALL_E, ALL_R, ALL_B = ([row] * 5 for row in ([5, 0, 0, 0], [0, 5, 0, 0], [0, 0, 5, 0]))
NO_UNITS = [[0, 0, 0, 0]] * 5
BOARD = [
    ".......",
    ".......",
    ".......",
    "~~~....",
    ".......",
    ".....#.",
    ".......",
]


@cache
def reference_cases():
    lines = (Path(__file__).parent / "engine/cases/isis.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def fleet(empire, sector, number=1, hp=25, cargo=(5, 5, 5), mettle=0, plan=NO_UNITS):
    state = {"hp": hp, "cargo": list(cargo), "mettle": mettle, "plan": plan}
    return {"empire": empire, "number": number, "sector": sector} | state


def system(name, sector, owner, stock=(0, 0, 0, 0), income=(0, 0, 0, 0)):
    return {"name": name, "sector": sector, "owner": owner, "income": list(income), "stock": list(stock)}


def position(*fleets, stock=(0, 0, 0, 30), empires=("Isis", "Xi"), **settings):
    """Isis owns Home (A1), Xi owns Prime (G7), and Vega (E2) has no owner. New fleets get number 10."""
    systems = [system("Home", "A1", "Isis", stock), system("Prime", "G7", "Xi", stock)]
    return {
        "game": "isis",
        "grid": "square",
        "month": 1,
        "well": None,
        "board": BOARD,
        "max_fleets": 8,
        "month_limit": 30,
        "victory_systems": 3,
        "losers_stand": False,
        "empires": [{"name": name, "next_fleet": 10, "score": 0, "out": None} for name in empires],
        "systems": [*systems, system("Vega", "E2", None, (7, 0, 0, 0), (1, 1, 1, 1))],
        "fleets": list(fleets),
    } | settings


def spell(name, target, payer="Home"):
    return {"system": payer, "spell": name, "fleet" if isinstance(target, int) else "sector": target}


def order(number=1, **given):
    return {"fleets": {str(number): given}}


class Month:
    """One month played: `Month(position, Isis=orders)`."""

    def __init__(self, before, **orders):
        result = adjudicate({"position": before, "orders": orders})
        self.after, self.reports, self.ranks = result["position"], result["reports"], result["ranks"]
        self.turn = {"position": before, "orders": orders, "reports": self.reports}

    def fleet(self, empire="Isis", number=1):
        fleets = self.after["fleets"]
        return next((one for one in fleets if (one["empire"], one["number"]) == (empire, number)), None)

    def system(self, name="Home"):
        return next(one for one in self.after["systems"] if one["name"] == name)

"""Small Jae'Hadar positions to write rule tests with, and the recorded reference cases."""

import json
from functools import cache
from pathlib import Path

from starseat.engine import adjudicate
from starseat.envs import make_batch

WIN, LOSE = [12, 2], [2, 12]  # by 10


@cache
def reference_cases():
    lines = (Path(__file__).parent / "engine/cases/jaehadar.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def position(holdings="R5 R1 -1 -1 B1 B5", clocks=None, capitals="AF", **settings):
    """Provinces A to F in a row; West (+2) is A to C, and East (+4) the rest. Red plays first.

    `R5` is five divisions of Red, `B` is Blue, `G` is Green, and `-` is nobody.
    """
    owners = {"R": "Red", "B": "Blue", "G": "Green", "-": None}
    return {
        "game": "jaehadar",
        "round": 1,
        "turn": "Red",
        "round_limit": 10,
        "provinces_per_point": 3,
        "regions": [
            {"name": "West", "bonus": 2, "provinces": ["A", "B", "C"]},
            {"name": "East", "bonus": 4, "provinces": ["D", "E", "F"]},
        ],
        "borders": [list(pair) for pair in ("AB", "BC", "CD", "DE", "EF")],
        "factions": [
            {"name": name, "capital": capital, "turns_left": (clocks or {}).get(name), "out": None}
            for name, capital in zip(("Red", "Blue", "Green"), capitals, strict=False)
        ],
        "provinces": {
            name: {"owner": owners[held[0]], "divisions": int(held[1:])}
            for name, held in zip("ABCDEF", holdings.split(), strict=True)
        },
    } | settings


def holdings(after):
    return " ".join(f"{(held['owner'] or '-')[0]}{held['divisions']}" for held in after["provinces"].values())


def play(before, dice=(), **orders):
    return adjudicate({"position": before, "orders": orders, "dice": list(dice)})


def started(scenario, games=1, seed=0, **options):
    batch = make_batch(scenario, games, seed, **{"autoreset": False} | options)
    batch.reset()
    return batch


def foggy(scenario):
    return started(scenario).position(0) | {"fog": True}

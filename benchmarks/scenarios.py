"""Scenarios that nothing was tuned on, built by code, up to the limits of each game."""

import json
from collections.abc import Callable
from functools import partial
from itertools import product
from math import dist
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import Any

Json = dict[str, Any]

_WEALTH = {"income": [12, 5, 8, 2], "stock": [25, 12, 16, 6]}
_CARGO = [10, 7, 8]


def isis_generated(side: int = 13, empires: int = 2, max_fleets: int = 24, grid: str = "square") -> Json:
    """A new map for each game, with three systems and four fleets for each empire."""
    return {
        "game": "isis",
        "grid": grid,
        "max_fleets": max_fleets,
        "empires": [f"Empire {seat + 1}" for seat in range(empires)],
        "generator": {
            "size": side,
            "hazard_percent": 20,
            "owned": [{"name": "Home", **_WEALTH}],
            "unowned": [{"name": name, "income": [8, 4, 5, 1]} for name in ("Near", "Far")],
            "fleets": {"count": 4, "cargo": _CARGO},
        },
    }


def isis_largest() -> Json:
    """26x26, with 64 systems on a lattice. Each of 8 empires starts with 4 of them, and with 64 fleets."""
    empires, luck = [f"Empire {seat + 1}" for seat in range(8)], Random(0)
    board = [["~" if luck.random() < 0.15 else "." for _ in range(26)] for _ in range(26)]
    systems, fleets = [], []
    for row, column in product(range(8), repeat=2):
        x, y = 2 + 3 * column, 2 + 3 * row
        board[y][x], sector = ".", f"{ascii_uppercase[x]}{y + 1}"
        systems.append({"name": f"Star {sector}", "sector": sector, **_WEALTH})
        if (row + column) % 2:
            systems[-1]["owner"] = owner = empires[row // 2 * 2 + column // 4]
            fleets.append({"empire": owner, "sector": sector, "count": 16, "cargo": _CARGO})
    return {
        "game": "isis",
        "max_fleets": 64,
        "empires": empires,
        "well": "M13",
        "board": "\n".join(map("".join, board)),
        "systems": systems,
        "fleets": fleets,
    }


def jaehadar_lattice(provinces: int = 120, factions: int = 2, borders_each: int = 2, **settings: Any) -> Json:
    """Regions of five provinces, each region a row of a lattice whose nearest provinces are joined."""
    names = [f"Province {number + 1}" for number in range(provinces)]
    width = 5 * round(provinces**0.5 / 5)
    pairs = [(one, other) for other in range(provinces) for one in range(max(other - 3 * width, 0), other)]
    Random(0).shuffle(pairs)
    pairs.sort(key=lambda pair: dist(*(divmod(province, width) for province in pair)))
    borders: dict[str, list[str]] = {name: [] for name in names}
    for one, other in pairs[: borders_each * provinces]:
        borders[names[one]].append(names[other])
    homes = [5 * (provinces * (2 * seat + 1) // (10 * factions)) for seat in range(factions)]
    return settings | {
        "game": "jaehadar",
        "factions": [
            {"name": f"Faction {seat + 1}", "capital": names[home], "provinces": names[home : home + 5]}
            for seat, home in enumerate(homes)
        ],
        "regions": [
            {"name": f"Region {first // 5 + 1}", "bonus": 2, "provinces": names[first : first + 5]}
            for first in range(0, provinces, 5)
        ],
        "borders": borders,
    }


GROWING: dict[str, Callable[[], Json]] = {
    **{f"isis/side-{side}": partial(isis_generated, side) for side in (7, 13, 25)},
    **{f"isis/side-25-seats-{seats}": partial(isis_generated, 25, seats) for seats in (4, 8)},
    "isis/side-13-room-for-64": partial(isis_generated, max_fleets=64),
    **{f"jaehadar/provinces-{count}": partial(jaehadar_lattice, count) for count in (30, 120, 480)},
    **{f"jaehadar/provinces-120-seats-{seats}": partial(jaehadar_lattice, 120, seats) for seats in (4, 6)},
}
BUILT: dict[str, Callable[[], Json]] = {
    "isis/hex": partial(isis_generated, 15, 3, grid="hex"),
    "isis/largest": isis_largest,
    "jaehadar/fog": partial(jaehadar_lattice, 80, 4, 3, fog=True),
    "jaehadar/largest": partial(jaehadar_lattice, 500, 6, 5, round_limit=20),
    **GROWING,
}

SMALL = ("isis/skirmish", "jaehadar/skirmish")
USUAL = ("isis/duel", "jaehadar/standard")
UNTUNED = ("isis/hex", "jaehadar/fog")
LARGEST = ("isis/largest", "jaehadar/largest")


def by_game(*groups: tuple[str, ...]) -> list[str]:
    return sorted((name for group in groups for name in group), key=lambda name: name.partition("/")[0])


def source_of(name: str, folder: Path) -> str:
    """A built scenario is written to a file, so that commands can take it too."""
    if name not in BUILT:
        return name
    file = folder / f"{name.replace('/', '-')}.toml"
    file.write_text("\n".join(f"{key} = {_toml(value)}" for key, value in BUILT[name]().items()))
    return str(file)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(key)} = {_toml(part)}' for key, part in value.items())}}}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value)

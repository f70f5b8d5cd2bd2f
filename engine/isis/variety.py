"""Scenarios of every kind that a game master might set, for training a policy that plays them all."""

import math
from typing import NamedTuple

import numpy as np

from ..chance import happens, pick, whole
from ..inputs import Json
from .constants import MAX_CARGO, MAX_EMPIRES, MAX_HP
from .generator import has_symmetry, symmetry
from .sketch import draw_sketch

SEATS = range(2, MAX_EMPIRES + 1)

_EMPIRES = ("Isis", "Xi", "Thoth", "Karnak", "Sobek", "Nut", "Khepri", "Maat")
_OWNED, _UNOWNED = ("Home", "Colony", "Outpost"), ("Altair", "Castor", "Deneb", "Mira")
_CENTRE = "Daemon's Eye"
_SMALLEST, _LARGEST = 7, 25
_MOST_SYSTEMS = 32  # apart from the centre's

# Energel, Rahtium, Bellevidium and Psycho-Potential, as in the shipped duel.
_HOME_INCOME, _USUAL_INCOME, _CENTRE_INCOME = (12, 5, 8, 2), (8, 4, 5, 1.2), (14, 6, 8, 3)


class Economy(NamedTuple):
    """What all of a scenario's systems have in common."""

    scales: np.ndarray  # of the usual incomes
    unevenness: float
    months_in_stock: float

    def system(self, random: np.random.Generator, name: str, usual: tuple[float, ...], stocked: bool) -> Json:
        luck = np.exp(self.unevenness * (random.uniform(-1, 1) + random.uniform(-1, 1, 4)))
        income = np.rint(self.scales * usual * luck).astype(int)
        income[0] = max(income[0], usual[0] // 2)  # with less Energel, fleets go dark before they meet
        stock = np.rint(income * self.months_in_stock * stocked * random.uniform(0.5, 1.5, 4)).astype(int)
        return {"name": name, "income": income.tolist(), "stock": stock.tolist()}


def draw_scenario(random: np.random.Generator, seats: int) -> Json:
    """The content of a scenario file."""
    kind = pick(random, {"symmetric": 0.5, "asymmetric": 0.32, "sketched": 0.18})
    grids = [grid for grid in ("square", "hex") if kind == "symmetric" and has_symmetry(grid, seats)]
    grid = str(random.choice(grids or ["square", "hex"]))
    max_fleets = pick(random, {6: 1, 8: 1, 12: 2, 16: 3, 20: 1, 24: 10, 32: 2})
    economy = _economy(random)
    generator = _generator(random, economy, seats, max_fleets)
    if grids:
        generator["size"] = _symmetric_size(generator, grid, seats)
    settings = {
        "game": "isis",
        "grid": grid,
        "empires": list(_EMPIRES[:seats]),
        "max_fleets": max_fleets,
        "month_limit": _month_limit(random, generator["size"]),
        "victory_systems": _victory_systems(random, generator, seats),
        "losers_stand": happens(random, 0.5),
    }
    if kind == "sketched":
        return settings | draw_sketch(random, generator, _EMPIRES[:seats])
    return settings | {"generator": generator | {"symmetric": bool(grids)}}


def _economy(random: np.random.Generator) -> Economy:
    resources = 2 ** (random.triangular(-0.8, 0, 1.1) + random.uniform(-0.35, 0.35, 3))
    if happens(random, 0.22):  # where a port builds every month, the game is another one
        resources *= 2 ** (random.uniform(1, 2.4) * np.array([1, *random.random(2)]))
    magic = pick(random, {0.3: 3, 1.0: 8, 2.0: 3, 4.0: 3, 6.5: 3})
    return Economy(
        scales=np.append(resources, magic),
        unevenness=pick(random, {0.0: 2, 0.2: 4, 0.4: 3}),
        months_in_stock=pick(random, {0.0: 1, 1.0: 3, 2.0: 5, 4.0: 2, 8.0: 1, 12.0: 0.5}),
    )


def _generator(random: np.random.Generator, economy: Economy, seats: int, max_fleets: int) -> Json:
    sets = min(5, _MOST_SYSTEMS // seats)
    owned = pick(random, {1: 4, 2: 5, 3: 1.5})
    unowned = pick(random, {0: 1, 1: 4, 2: 3, 3: 1} if seats < 5 else {0: 2, 1: 5, 2: 1})
    unowned = min(max(unowned, 2 - owned), sets - owned)  # there is more to take than the homes
    area = seats * (owned + unowned) * random.uniform(7, 15) + random.uniform(10, 50)
    area *= pick(random, {1: 13, 2: 3, 4: 2, 6: 2})
    treasure = happens(random, 0.25)
    generator = {
        "size": min(max(int(math.sqrt(area)) | 1, _SMALLEST), _LARGEST),
        "hazard_percent": 0 if happens(random, 0.08) else round(random.triangular(0, 28, 40)),
        "well": happens(random, 0.7),
        "owned": [
            economy.system(random, name, _USUAL_INCOME if number else _HOME_INCOME, stocked=True)
            for number, name in enumerate(_OWNED[:owned])
        ],
        "unowned": [economy.system(random, name, _USUAL_INCOME, treasure) for name in _UNOWNED[:unowned]],
        "fleets": _fleets(random, max_fleets),
    }
    if happens(random, 0.7):
        generator["centre"] = economy.system(random, _CENTRE, _CENTRE_INCOME, treasure)
    return generator


def _fleets(random: np.random.Generator, max_fleets: int) -> Json:
    load = MAX_CARGO if happens(random, 0.7) else whole(random, 12, MAX_CARGO)
    energel = round(load * random.uniform(0.32, 0.56))
    rahtium = round((load - energel) * random.uniform(0.3, 0.65))
    return {
        "count": min(pick(random, {1: 1, 2: 3, 3: 4, 4: 5, 5: 2, 6: 2, 8: 1}), max_fleets - 2),
        "hp": MAX_HP if happens(random, 0.75) else whole(random, 13, MAX_HP),
        "cargo": [energel, rahtium, load - energel - rahtium],
        "mettle": pick(random, {0: 4, 1: 5, 2: 2, 3: 1, 5: 1}),
    }


def _systems(generator: Json, seats: int) -> int:
    return seats * (len(generator["owned"]) + len(generator["unowned"])) + ("centre" in generator)


def _symmetric_size(generator: Json, grid: str, seats: int) -> int:
    """Symmetry rules some sectors out, so the board may have to grow."""
    size = generator["size"]
    while size < _LARGEST and len(symmetry(grid, size, seats)[1]) < 7 * _systems(generator, seats):
        size += 2
    return size


def _month_limit(random: np.random.Generator, size: int) -> int:
    """A larger board takes longer to cross."""
    if happens(random, 0.1):
        return whole(random, *pick(random, {(8, 14): 1, (46, 60): 1}))
    return round(random.triangular(max(12, size + 3), 30, 45))


def _victory_systems(random: np.random.Generator, generator: Json, seats: int) -> int:
    systems = _systems(generator, seats)
    if happens(random, 0.1):
        return systems + 1  # only the score, or the last rival's end, decides
    if seats == 2 and happens(random, 0.8):
        # A bare majority often goes to whoever is nearer the unowned systems, without a fight.
        return whole(random, systems * 3 // 4 + 1, systems)
    least, most = systems // 2 + 1, round(systems * 0.8)
    return whole(random, least, most)

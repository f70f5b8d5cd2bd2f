"""Fixed maps with what `[generator]` never makes: oblong boards, Edge, clouds, and unequal empires."""

import numpy as np
from scipy import ndimage

from ..chance import happens, spread_out
from ..inputs import Json
from ..records import Array
from .board import SYMBOLS, sector_name
from .constants import Terrain

_SHORTEST, _LONGEST = 7, 19
_SPACING = 3  # systems any nearer are a single jump apart


def draw_sketch(random: np.random.Generator, generator: Json, empires: tuple[str, ...]) -> Json:
    """The `board`, `well`, `systems` and `fleets` of a scenario, with the pieces of a generator's table."""
    terrain, mainland = _terrain(random, generator["size"], generator["hazard_percent"] / 100)
    sites = np.argwhere(mainland)
    names = [sector_name(column, row) for row, column in sites.tolist()]
    distances = np.abs(sites[:, None] - sites).max(axis=2)
    homes = spread_out(random, distances, len(empires))
    taken, systems = list(homes), []

    def settle(appeal: Array) -> int:
        room = np.minimum(distances[taken].min(axis=0), _SPACING)
        taken.append(int(np.argmax(np.where(room > 0, room + appeal + random.random(len(sites)), -np.inf))))
        return taken[-1]

    if "centre" in generator:
        systems.append(generator["centre"] | {"sector": names[settle(-distances[homes].max(axis=0))]})
    for number, wealth in enumerate([*generator["owned"], *generator["unowned"]]):
        owned = number < len(generator["owned"])
        for seat, (empire, home) in enumerate(zip(empires, homes, strict=True)):
            site = settle(-distances[home] * (0.6 if owned else 0.2)) if number else home
            income = np.rint(wealth["income"] * random.uniform(0.8, 1.2, 4)).astype(int).tolist()
            system = wealth | {
                "name": f"{wealth['name']} {seat + 1}",
                "sector": names[site],
                "income": income,
            }
            systems.append(system | {"owner": empire} if owned else system)
    sketch = {
        "board": ["".join(SYMBOLS[kind] for kind in row) for row in terrain.tolist()],
        "systems": systems,
        "fleets": _fleets(random, generator["fleets"], systems, empires),
    }
    if generator["well"]:
        on_centre = "centre" in generator and happens(random, 0.5)
        sketch["well"] = systems[0]["sector"] if on_centre else names[settle(np.zeros(len(sites)))]
    return sketch


def _terrain(random: np.random.Generator, size: int, hazard: float) -> tuple[Array, Array]:
    """The board, and its largest stretch of open space."""
    stretch = random.uniform(0.75, 1.33)
    shape = np.clip(np.ceil([size * stretch, size / stretch]), _SHORTEST, _LONGEST).astype(int)
    rows, columns = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    remoteness = np.hypot(rows, columns) + 0.2 * _noise(random, shape, 1.2)
    edge = remoteness > np.quantile(remoteness, random.uniform(0.82, 0.97) if happens(random, 0.6) else 1)
    clouds = _noise(random, shape, random.uniform(0.3, 1.2))
    while True:
        terrain = np.where(clouds > np.quantile(clouds, 1 - hazard), Terrain.HAZARD, Terrain.OPEN)
        terrain[edge] = Terrain.EDGE
        # Neighbours along a row or a column are adjacent on both grids.
        stretches = np.zeros(shape, int)
        ndimage.label(terrain == Terrain.OPEN, output=stretches)
        mainland = stretches == 1 + np.bincount(stretches.ravel())[1:].argmax()
        if hazard == 0 or mainland.sum() >= 0.85 * np.count_nonzero(stretches):
            return terrain, mainland
        hazard = max(hazard - 0.03, 0)


def _noise(random: np.random.Generator, shape: Array, grain: float) -> Array:
    noise = ndimage.gaussian_filter(random.normal(size=tuple(shape)), grain, mode="wrap")
    return noise / noise.std()


def _fleets(
    random: np.random.Generator, squadron: Json, systems: list[Json], empires: tuple[str, ...]
) -> list[Json]:
    dispersed, fleets = happens(random, 0.5), []
    for empire in empires:
        bases = [system["sector"] for system in systems if system.get("owner") == empire]
        for number in range(squadron["count"] + happens(random, 0.15)):
            sector = bases[number % len(bases) if dispersed else 0]
            fleets.append(squadron | {"empire": empire, "sector": sector, "count": 1})
    return fleets

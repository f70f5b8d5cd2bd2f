"""The learner's opponents: scripts and variants of them, itself, its past selves, and its exploiters."""

from collections import defaultdict
from copy import deepcopy

import numpy as np

from ..agents.agent import Agent, Orders
from ..agents.learned import Learned
from ..agents.naming import make_agent
from ..agents.network import Policy
from ..agents.script import Script, play_styles, styles_of
from ..arena.seating import VACANT
from ..engine.device import Device
from ..engine.inputs import InputError
from ..engine.records import Array
from ..envs.batch import Batch
from .config import TrainingConfig

LEARNER = VACANT
_MEMORY = 2_000  # games: older results against an opponent fade
_LEAST_WEIGHT = 0.05  # so that no opponent is forgotten
_ONE_KIND_TABLES = 0.5  # else a table that is all scripts, as a game master's often is, would be rare
_NEGLECTED = 0.08  # the share of a variant's numbers that all but vanish, as a simpler bot has no such idea
_VARIANT_SPREAD = (0.2, 1.0)  # of the logarithms of a variant's numbers


class Pool:
    """`agents` holds the configured opponents, then their variants, then the snapshots."""

    def __init__(self, config: TrainingConfig, game: str) -> None:
        self._config, self._game = config, game
        self.agents: list[Agent] = [make_agent(name, seed) for seed, name in enumerate(config.opponents, 1)]
        self.agents += _variants(self.agents, game, config)
        self._fixed, self.snapshots_taken = len(self.agents), 0
        self.wins, self.games = np.zeros((2, self._fixed + config.snapshots))
        self.scripts = np.flatnonzero([isinstance(agent, Script) for agent in self.agents])
        # Indexed by place; the two spare entries at the end are for LEARNER and for a seat that is out.
        self._style_of = np.full(len(self.wins) + 2, -1)
        self._style_of[self.scripts] = np.arange(len(self.scripts))
        self._styles: dict[Device, Array] = {}

    @property
    def snapshots(self) -> list[Learned]:
        return [agent for agent in self.agents[self._fixed :] if isinstance(agent, Learned)]

    def is_script(self, places: Array) -> Array:
        return self._style_of[places] >= 0

    def add_snapshot(self, policy: Policy, kind: str = "snapshot") -> None:
        """Once the pool is full it replaces the easiest, also in games under way."""
        full = len(self.agents) == len(self.wins)
        place = self._fixed + int(self._hardness()[self._fixed :].argmin()) if full else len(self.agents)
        frozen = deepcopy(policy).requires_grad_(False)
        self.agents[place : place + 1] = [
            Learned(f"{kind} {place - self._fixed + 1}", self._game, frozen, place + 1)
        ]
        self.wins[place] = self.games[place] = 0
        self.snapshots_taken += 1

    def draw_places(self, random: np.random.Generator, games: int, seats: int) -> Array:
        """The learner takes a random seat. Each other seat favours the opponents that it loses to."""
        config, listed, hardness = self._config, len(self._config.opponents), self._hardness()
        hardness[listed : self._fixed] *= listed / max(config.variants, 1)  # together, as much as the listed
        chances = [config.self_play or float(not self.agents)]
        for part, share in (
            (hardness[: self._fixed], 1 - config.self_play - config.snapshot_play),
            (hardness[self._fixed :], config.snapshot_play),
        ):
            chances += (max(share, 1e-9) * part / max(part.sum(), 1e-9)).tolist()
        places = random.choice(len(chances), (games, seats), p=np.divide(chances, sum(chances))) + LEARNER
        places = np.where(random.random((games, 1)) < _ONE_KIND_TABLES, places[:, :1], places)
        places[np.arange(games), random.integers(seats, size=games)] = LEARNER
        return places

    def decide(self, batch: Batch, to_act: Array, actions: Array) -> Orders:
        """Let the opponents act. All scripts share a launch, which on a GPU takes as long as one script's."""
        orders: Orders = {}
        device, picks = batch.device, self._style_of[to_act]
        if len(rows := np.flatnonzero(picks >= 0)):
            play_styles(batch, device.put(rows), self._styles_on(device), device.put(picks), 1, actions)
        for place in np.flatnonzero(np.bincount(to_act[(to_act >= 0) & (picks < 0)])):
            self.agents[place].decide(batch, device.put(np.flatnonzero(to_act == place)), actions, orders)
        return orders

    def record(self, places: Array, ranks: Array) -> None:
        """Note how often the learner's seats finished ahead of each opponent's, at these finished tables."""
        learner = places == LEARNER
        ahead = (np.sign(ranks[:, :, None] - ranks[:, None]) + 1) / 2
        score = (ahead * learner[:, None]).sum(2) / learner.sum(1, keepdims=True)
        met, known = places[~learner], len(self.wins)
        games = np.bincount(met, minlength=known)[:known]
        kept = (1 - 1 / _MEMORY) ** games
        self.wins = kept * self.wins + np.bincount(met, score[~learner], known)[:known]
        self.games = kept * self.games + games

    def win_rates(self) -> dict[str, float]:
        """The variants count as one."""
        tallies, variants = defaultdict(lambda: np.zeros(2)), range(len(self._config.opponents), self._fixed)
        for place, agent in enumerate(self.agents):
            tallies["variants" if place in variants else agent.name] += self.wins[place], self.games[place]
        return {name: float(wins / games) for name, (wins, games) in tallies.items() if games}

    def _hardness(self) -> Array:
        return (1 - (self.wins + 0.5) / (self.games + 1))[: len(self.agents)] ** 2 + _LEAST_WEIGHT

    def _styles_on(self, device: Device) -> Array:
        if device not in self._styles:
            records = [agent.style_records(self._game) for agent in self.agents if isinstance(agent, Script)]
            self._styles[device] = device.put(np.concatenate(records))
        return self._styles[device]


def _variants(listed: list[Agent], game: str, config: TrainingConfig) -> list[Script]:
    """Each number of a listed script, times a random factor. A resumed run gets the same ones."""
    names, random = (
        [agent.name for agent in listed if isinstance(agent, Script)],
        np.random.default_rng(config.seed),
    )
    if config.variants and not names:
        raise InputError("variants: there is no script among the opponents to vary")
    variants = []
    for index in range(config.variants):
        name, spread = names[index % len(names)], random.uniform(*_VARIANT_SPREAD)
        numbers = styles_of(game).get(name, {})
        factors = np.where(
            random.random(len(numbers)) < _NEGLECTED, 0.02, random.lognormal(0, spread, len(numbers))
        )
        variants.append(Script(name, 0, dict(zip(numbers, factors * list(numbers.values()), strict=True))))
    return variants

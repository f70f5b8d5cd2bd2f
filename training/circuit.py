"""The scenarios that a learner trains on, and a round of training on some of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..agents.agent import Agent
from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError
from ..envs.batch import make_batch
from .cluster import Cluster
from .config import TrainingConfig
from .pool import Pool
from .ppo import Learner, Lesson
from .rollout import Collector, Guidance

_LEAST_GAMES_A_THREAD = 128
_STAY = 3  # games in each place of a batch, after which a varied scenario or shared maps make way for others
_UNSEEN_NUMBERS = (2**62, 2**63)  # for seeds and varied scenarios: none that a person would choose


class Round(NamedTuple):
    samples: int
    games: int
    figures: dict[str, float]


@dataclass
class _Venue:
    scenario: Scenario | None  # None for whichever varied one is drawn
    collectors: list[Collector] = field(default_factory=list)


class Circuit:
    def __init__(
        self,
        config: TrainingConfig,
        learner: Learner,
        pool: Pool,
        threads: int,
        cluster: Cluster,
        random: np.random.Generator,
    ) -> None:
        self._config, self._learner, self._pool, self._random = config, learner, pool, random
        self._main = load_scenario(config.scenario)
        named = [self._main, *(load_scenario(name, self._main.game) for name in config.more_scenarios)]
        self._venues = [_Venue(scenario) for scenario in [*named, *[None] * config.varied]]
        chances = [(1 - config.varied_share) / len(named)] * len(named)
        self._chances = np.array(
            chances + [config.varied_share / config.varied for _ in range(config.varied)]
        )
        allowed = game_module("engine", self._main.game, "variety").SEATS
        self._varied_seats = config.varied_seats or list(allowed)
        if strays := set(self._varied_seats) - set(allowed):
            raise InputError(f"varied_seats: {self._main.game} has at most {allowed[-1]}, not {max(strays)}")
        if config.rehearsals and not make_batch(self._main, 1).simultaneous:
            raise InputError(
                f"rehearsals: they need seats that act together, and those of {self._main.game} take turns"
            )
        has_programs = any(agent.games_at_once for agent in pool.agents)
        on_gpu = config.device.startswith("cuda") and config.algo == "native" and not has_programs
        self._device = config.device if on_gpu else "cpu"
        # Each thread plays and learns from games of its own. Torch's own threads gain less on networks this
        # small, and as they spin while they wait, one other busy process slows them many times over.
        alone = config.device != "cpu" or has_programs or cluster.size > 1
        self._hands = 1 if alone else max(min(threads, config.games // _LEAST_GAMES_A_THREAD), 1)
        self._crew, self._threads = ThreadPoolExecutor(self._hands), max(threads // self._hands, 1)
        self._games = max(config.games // (self._hands * cluster.size), 1)
        self._main_size = _step_size(self._main)

    def warm_up(self, teacher: Agent | None) -> None:
        """Compiles, off the clock."""
        for collector in self._collectors_of(self._venues[0]):
            collector.collect(1, Guidance(teacher, 1.0))

    def play_round(self, lesson: Lesson, teacher: Agent | None) -> Round:
        config, random, chances = self._config, self._random, self._chances / self._chances.sum()
        drawn = random.choice(len(chances), min(config.scenarios_a_round, len(chances)), False, chances)
        collectors = [collector for index in drawn for collector in self._collectors_of(self._venues[index])]
        games_before = sum(collector.games_played for collector in collectors)
        guidance = Guidance(teacher, lesson.teacher_plays)
        if not lesson.cloning:
            guidance = guidance._replace(keep=config.keep, rehearsals=config.rehearsals)
        rollouts = list(
            self._crew.map(lambda collector: collector.collect(config.steps, guidance), collectors)
        )
        minibatches = [minibatch for rollout in rollouts for minibatch in rollout.minibatches]
        figures = self._learner.learn(minibatches, lesson, random, self._crew, self._hands)
        samples = sum(rollout.samples for rollout in rollouts)
        return Round(samples, sum(collector.games_played for collector in collectors) - games_before, figures)

    def _collectors_of(self, venue: _Venue) -> list[Collector]:
        if all(self._is_stale(venue, collector) for collector in venue.collectors):
            scenario = venue.scenario or self._draw_varied()
            venue.collectors = [
                self._collector(scenario, random) for random in self._random.spawn(self._hands)
            ]
        return venue.collectors

    def _is_stale(self, venue: _Venue, collector: Collector) -> bool:
        batch = collector.batch
        passing = not venue.scenario or (batch.has_random_maps and self._config.maps is not None)
        return passing and collector.games_played >= _STAY * batch.games

    def _draw_varied(self) -> Scenario:
        seats, number = self._random.choice(self._varied_seats), self._random.integers(*_UNSEEN_NUMBERS)
        return load_scenario(f"{self._main.game}/varied-{seats}-{number}")

    def _collector(self, scenario: Scenario, random: np.random.Generator) -> Collector:
        config, games = self._config, max(self._games * self._main_size // _step_size(scenario), 1)
        seed, options = int(random.integers(*_UNSEEN_NUMBERS)), {"reward": config.reward, "maps": config.maps}
        batch = make_batch(scenario, games, seed, self._threads, self._device, in_place=True, **options)
        return Collector(batch, self._learner.policy, self._learner.critic, self._pool, config, random)


def _step_size(scenario: Scenario) -> int:
    """In features. A larger scenario gets fewer games, so that its step takes about as long."""
    batch = make_batch(scenario, 1)
    return batch.actors * batch.layout.size

"""A tournament's agents and scenarios, loaded and ready to play."""

import hashlib
import json
import os
import shlex
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...agents.agent import Agent
from ...agents.naming import make_agent, names_code
from ...agents.script import Script, styles_of
from ...agents.shipped import Shipped
from ...configs import shipped
from ...engine.games import draw_varied, load_scenario
from ...engine.inputs import blame, read_file
from ...engine.records import Array
from ...envs.batch import make_batch
from ..playing import Outcomes, batch_size, play_games
from ..replay import Replay, record_game
from ..replay_file import RULES_VERSION
from .config import Entry, TournamentConfig
from .schedule import Rotation, seatings, stable_key

_CODE_SUFFIXES = (".py", ".js", ".mjs", ".rb", ".pl", ".lua", ".sh", ".jar")


class Unit(NamedTuple):
    """Played as one batch and stored in one transaction."""

    scenario: str
    rotations: Sequence[Rotation]

    def places(self, seats: int) -> Array:
        """[games, seats]: an index into each game's own table."""
        return seatings(np.array([rotation.number for rotation in self.rotations]), seats).reshape(-1, seats)


class Field:
    def __init__(self, config: TournamentConfig, **time_limits: float) -> None:
        self.seed, self._config, self._time_limits = config.seed, config, time_limits
        self.scenarios = {entry.name: load_scenario(entry.source) for entry in config.scenarios}
        self.agents = {entry.name: self._make_agent(entry) for entry in config.agents}
        # Shipped weights are loaded now, so that they travel: another machine may have others installed.
        for agent, scenario in product(self.agents.values(), self.scenarios.values()):
            if isinstance(agent, Shipped):
                agent.player_of(scenario.game)

    def _make_agent(self, entry: Entry) -> Agent:
        """An agent's luck follows its name, not its place in the list."""
        return make_agent(entry.source, stable_key(entry.name), level=None, **self._time_limits)

    def _programs(self) -> list[Entry]:
        return [entry for entry in self._config.agents if names_code(entry.source)]

    def find_programs_here(self) -> None:
        """A program's command holds paths of the machine that made it, such as its Python's."""
        self.agents |= {entry.name: self._make_agent(entry) for entry in self._programs()}

    def script_digests(self) -> dict[str, str]:
        """Of the scripts that programs name. Not of executables, which are built for each machine."""
        files = (path for entry in self._programs() for path in _code_files(entry.source))
        return {str(path): _digest(path.read_bytes()) for path in files if path.suffix in _CODE_SUFFIXES}

    def seats(self, scenario: str) -> int:
        return len(self.scenarios[scenario].seat_names)

    def rehearse(self) -> None:
        """Refuse an agent of another game now, not in the middle. It also compiles once for all workers."""
        for name, scenario in self.scenarios.items():
            batch = make_batch(scenario, 1)
            batch.reset()
            with blame(name), _one_torch_thread():
                for entry in self._config.agents:
                    if not names_code(entry.source):
                        self.agents[entry.name].act(batch)
            batch.step(batch.default_actions())

    def fingerprints(self) -> dict[str, str]:
        """For everything that decides results, a value that changes when it does."""
        parts: dict[str, Any] = {"the version of the rules": RULES_VERSION}
        for entry in self._config.scenarios:
            path = shipped("scenarios").get(entry.source, Path(entry.source))
            parts[f"the scenario {entry.name!r}"] = draw_varied(entry.source) or read_file(path)
        for entry in self._config.agents:
            for game in {scenario.game for scenario in self.scenarios.values()}:
                parts[f"the {game} agent {entry.name!r}"] = _essence(
                    self.agents[entry.name], entry.source, game
                )
        return {
            what: _digest(json.dumps(part, sort_keys=True, default=str).encode())
            for what, part in parts.items()
        }

    def units(self, scenario: str, rotations: Sequence[Rotation]) -> Iterator[Unit]:
        """They do not depend on the number of workers, as a network's floats may depend on its batch."""
        seats = self.seats(scenario)
        sizes = {
            table: max(batch_size([self.agents[name] for name in table], seats) // seats, 1)
            for table in {rotation.table for rotation in rotations}
        }

        def size_of(rotation: Rotation) -> int:
            return sizes[rotation.table]

        for size, alike in groupby(sorted(rotations, key=size_of), size_of):
            waiting = list(alike)
            yield from (
                Unit(scenario, waiting[start : start + size]) for start in range(0, len(waiting), size)
            )

    def play(self, unit: Unit) -> Outcomes:
        seats, (tables, numbers) = self.seats(unit.scenario), zip(*unit.rotations, strict=True)
        indices = {name: index for index, name in enumerate(sorted(set().union(*tables)))}
        members = np.repeat([[indices[name] for name in table] for table in tables], seats, axis=0)
        places, agents = np.take_along_axis(members, unit.places(seats), 1), [self.agents[n] for n in indices]
        with _one_torch_thread():
            outcomes = play_games(
                self.scenarios[unit.scenario], agents, places, np.repeat(numbers, seats), self.seed
            )
        for agent in agents:
            agent.faults.clear()
        return outcomes

    def record(self, scenario: str, names: list[str], number: int) -> Replay:
        with _one_torch_thread():
            replay = record_game(self.scenarios[scenario], [self.agents[n] for n in names], self.seed, number)
        replay.scenario, replay.agents = scenario, names
        return replay


def _essence(agent: Agent, source: str, game: str) -> Any:
    """A script's numbers, a network's weights, or a program's command and the code that it names."""
    if isinstance(agent, Script):
        return styles_of(game).get(agent.name)
    if isinstance(agent, Shipped):
        player: Any = agent.player_of(game)
        networks = [getattr(player, part) for part in ("policy", "critic") if hasattr(player, part)]
        return [agent.name, player.temperature, player.lapses, *map(_weight_digests, networks)]
    if policy := getattr(agent, "policy", None):
        return _weight_digests(policy)
    return [source, *(_digest(path.read_bytes()) for path in _code_files(source))]


def _weight_digests(network: Any) -> dict[str, str]:
    return {name: _digest(weights.cpu().numpy().tobytes()) for name, weights in network.state_dict().items()}


def _code_files(source: str) -> list[Path]:
    """Not other files in a command, which the program may write to."""
    kind, _, rest = source.partition(":")
    module = rest.rpartition(":")[0].strip()
    words = shlex.split(rest) if kind.lower() == "cmd" else [module, f"{module.replace('.', '/')}.py"]
    files = map(Path, filter(os.path.isfile, words))
    return [path for path in files if path.suffix in _CODE_SUFFIXES or os.access(path, os.X_OK)]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _one_torch_thread() -> Generator[None]:
    """Each worker has one core, and a sum's last digits depend on how many threads share it."""
    torch = sys.modules.get("torch")
    threads = torch and torch.get_num_threads()
    if torch:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if torch:
            torch.set_num_threads(threads)

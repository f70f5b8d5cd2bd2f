"""A tournament's folder keeps its games in SQLite, where a death at any moment leaves whole units only."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from ...engine.inputs import InputError, blame, validate
from ..playing import Outcomes
from .config import TournamentConfig
from .field import Unit
from .results import Results, ScenarioGames
from .schedule import Table

STORE_FILE = "tournament.sqlite"
FORMAT_VERSION = 1
_APPLICATION = int.from_bytes(b"StTo")

# The order of a row's games and seats is that of `places`. Its primary key is why no game counts twice.
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (id INTEGER PRIMARY KEY, config TEXT NOT NULL);
CREATE TABLE fingerprints (what TEXT PRIMARY KEY, digest TEXT NOT NULL);
CREATE TABLE tables (id INTEGER PRIMARY KEY, scenario TEXT, agents TEXT, UNIQUE (scenario, agents));
CREATE TABLE rotations (
    table_id INTEGER, map INTEGER, games BLOB NOT NULL, PRIMARY KEY (table_id, map)
) WITHOUT ROWID;
CREATE TABLE first_faults (
    agent TEXT, scenario TEXT, map INTEGER, seat INTEGER, turn INTEGER, cause TEXT
);
COMMIT;
"""


def _game_record(seats: int) -> np.dtype:
    """A rotation's blob has one for each game. `places` are indices into its table's agents."""
    return np.dtype(
        [("places", "i1", seats), ("ranks", "i1", seats), ("faults", "<i4", seats), ("turns", "<i2")]
    )


@contextmanager
def _refusing_damage() -> Generator[None]:
    """SQLite notices damage to its own pages, not to the values in them."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise sqlite3.DatabaseError(f"it is damaged ({error})") from error


class Store:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self._path, self._database = path, database
        # The lock is held until the connection closes, or its process dies.
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            database.executescript(_SCHEMA)
        elif application != _APPLICATION:
            raise InputError(f"{path}: is not a Starseat tournament")
        elif version > FORMAT_VERSION:
            raise InputError(
                f"{path}: has version {version}; this Starseat reads up to {FORMAT_VERSION}. Upgrade it"
            )

    @_refusing_damage()
    def config(self) -> TournamentConfig | None:
        """None in a new store."""
        row = self._database.execute("SELECT config FROM settings").fetchone()
        with blame(self._path):
            return row and validate(TournamentConfig, json.loads(row[0]))

    def begin(self, config: TournamentConfig, fingerprints: Mapping[str, str]) -> None:
        """Keep the settings, unless they would mix the games of different players or rules."""
        known = dict(
            self._database.execute("SELECT * FROM fingerprints WHERE EXISTS (SELECT 1 FROM rotations)")
        )
        for what, digest in fingerprints.items():
            if known.get(what, digest) != digest:
                raise InputError(
                    f"{self._path.parent}: {what} has changed since its games were played; "
                    "restore it, or start a tournament in another folder"
                )
        with self._database:
            self._database.execute("REPLACE INTO settings VALUES (1, ?)", [config.model_dump_json()])
            self._database.executemany("REPLACE INTO fingerprints VALUES (?, ?)", fingerprints.items())

    @_refusing_damage()
    def played(self, scenario: str) -> dict[Table, set[int]]:
        """The maps that each table has played."""
        query = "SELECT map FROM rotations WHERE table_id = ?"
        return {
            table: {number for (number,) in self._database.execute(query, [key])}
            for table, key in self._tables(scenario)
        }

    def add(self, unit: Unit, outcomes: Outcomes) -> None:
        count, seats = outcomes.ranks.shape
        games, first_faults = np.zeros(count, _game_record(seats)), defaultdict[str, list[tuple]](list)
        games["places"], games["ranks"], games["turns"] = unit.places(seats), outcomes.ranks, outcomes.turns
        for game, number, seat, turn, cause in outcomes.faults:
            games["faults"][game, seat] += 1
            agent = unit.rotations[game // seats].table[games["places"][game, seat]]
            first_faults[agent].append((agent, unit.scenario, number, seat, turn, cause))
        with self._database:
            keys = {
                table: self._key(unit.scenario, table) for table in {table for table, _ in unit.rotations}
            }
            rows = zip(unit.rotations, games.reshape(-1, seats), strict=True)
            self._database.executemany(
                "INSERT INTO rotations VALUES (?, ?, ?)",
                ((keys[table], number, played.tobytes()) for (table, number), played in rows),
            )
            self._database.executemany(
                "INSERT INTO first_faults VALUES (?, ?, ?, ?, ?, ?)", map(min, first_faults.values())
            )

    @_refusing_damage()
    def results(self, config: TournamentConfig, seat_names: Mapping[str, tuple[str, ...]]) -> Results:
        agents = sorted(entry.name for entry in config.agents)
        faults = self._database.execute(
            "SELECT * FROM first_faults ORDER BY scenario, map, seat, turn, cause"
        )
        first_faults: dict[str, str] = {}
        for agent, scenario, number, seat, turn, cause in faults:
            first_faults.setdefault(agent, f"{cause} ({scenario}, map {number}, seat {seat}, turn {turn})")
        scenarios = [self._games(name, seats, agents) for name, seats in seat_names.items()]
        return Results(config.seed, agents, scenarios, first_faults)

    def _games(self, scenario: str, seat_names: tuple[str, ...], agents: Sequence[str]) -> ScenarioGames:
        seats, maps, parts = len(seat_names), list[int](), list[np.ndarray]()
        for table, key in self._tables(scenario):
            rows = self._database.execute(
                "SELECT map, games FROM rotations WHERE table_id = ? ORDER BY map", [key]
            )
            numbers, blobs = zip(*rows, strict=True)
            games = np.frombuffer(bytearray().join(blobs), _game_record(seats))
            games["places"] = np.array([agents.index(name) for name in table])[games["places"]]
            maps += numbers
            parts.append(games)
        games = np.concatenate(parts)
        columns = {name: np.ascontiguousarray(games[name]) for name in games.dtype.names or ()}
        return ScenarioGames(scenario, seat_names, np.repeat(maps, seats), **columns)

    def _tables(self, scenario: str) -> list[tuple[Table, int]]:
        rows = self._database.execute("SELECT agents, id FROM tables WHERE scenario = ?", [scenario])
        return sorted((tuple(json.loads(agents)), key) for agents, key in rows)

    def _key(self, scenario: str, table: Table) -> int:
        row = (scenario, json.dumps(table))
        self._database.execute("INSERT OR IGNORE INTO tables (scenario, agents) VALUES (?, ?)", row)
        return self._database.execute(
            "SELECT id FROM tables WHERE scenario = ? AND agents = ?", row
        ).fetchone()[0]


@contextmanager
def open_store(folder: Path) -> Generator[Store]:
    """Makes the store if there is none."""
    path = folder / STORE_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(path, timeout=0.2)) as database:
            yield Store(path, database)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"{folder} is in use by another tournament") from None
        raise InputError(f"{path}: cannot be used: {error}") from None

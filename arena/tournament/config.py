"""A tournament's settings. What is stored, what a file says and what is asked for now apply in that order."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from ...agents.naming import built_in_name, names_code
from ...configs import shipped
from ...engine.inputs import (
    InputError,
    Json,
    Keyword,
    Model,
    Name,
    Names,
    between,
    blame,
    format_version,
    read_file,
    validate,
)

FORMAT_VERSION = 1
MAX_GAMES = 2_000_000
MAX_AGENTS = 64
MAX_SCENARIOS = 32
MAX_REPLAYS = 32

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Entry(Model):
    """An agent or a scenario. Results are kept under its name."""

    source: _Text
    name: Name = ""  # by default the source, as it was written


_Entry = Annotated[
    Entry, BeforeValidator(lambda value: {"source": value} if isinstance(value, str) else value)
]


class TournamentConfig(Model):
    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = 1
    scenarios: Annotated[list[_Entry], Field(default_factory=list, max_length=MAX_SCENARIOS), _ONE_OR_MORE]
    agents: Annotated[list[_Entry], Field(default_factory=list, max_length=MAX_AGENTS), _ONE_OR_MORE]
    games: Annotated[int, between(1, MAX_GAMES)] = 1000  # in all
    seed: Annotated[int, between(0, 2**63 - 1)] = 0
    gauntlet: Annotated[list[_Text], Field(default_factory=list), _ONE_OR_MORE]  # every table has one of them
    tables: Annotated[Literal["mixed", "pairs"], Keyword] = "mixed"  # of three or more seats
    anchor: _Text | None = None  # by default `scripted`, or else the first agent
    replays: Annotated[int, between(0, MAX_REPLAYS)] = 4


def is_config(path: Path) -> bool:
    """A TOML file is a scenario if it names its game."""
    return path.suffix.lower() == ".toml" and not any(key.lower() == "game" for key in read_file(path))


def blame_file(file: Path | None) -> AbstractContextManager[None]:
    return blame(file) if file else nullcontext()


def settle_config(
    stored: TournamentConfig | None, folder: Path, file: Path | None, asked: Json, allow_code: bool
) -> TournamentConfig:
    """The whole settings. A tournament only grows: agents are added, and none that has played is lost."""
    layers = [(validate(TournamentConfig, asked), Path())]
    trusted = {entry.source for entry in layers[0][0].agents}
    if file:
        content = read_file(file)
        with blame(file):
            layers.insert(0, (validate(TournamentConfig, content), file.parent))
    for place, config in ((file, layers[0][0]), (folder, stored)):
        for entry in config.agents if config and not allow_code else ():
            if names_code(entry.source) and entry.source not in trusted:
                raise InputError(
                    f"{place}: agents: {entry.source[:200]!r} runs code; if you trust it, add --allow-code"
                )
    settings = dict(stored or validate(TournamentConfig, {}))
    scenarios_named = set[str]()
    for layer, home in layers:
        with blame_file(file if layer is layers[0][0] else None):
            scenarios = _named(layer.scenarios, settings["scenarios"], home, _shipped_scenario)
            agents = _named(layer.agents, settings["agents"], home, _shipped_agent)
        scenarios_named |= set(scenarios)
        settings |= {key: getattr(layer, key) for key in layer.model_fields_set} | {
            "scenarios": _joined(settings["scenarios"], scenarios),
            "agents": _joined(settings["agents"], agents),
        }
    config = validate(TournamentConfig, settings)
    if stored:
        with blame(folder):
            _check_continues(stored, config, scenarios_named)
    with blame_file(file):
        return _completed(config)


def _named(
    entries: Sequence[Entry], earlier: Sequence[Entry], home: Path, built_in: Callable[[str], str | None]
) -> dict[str, Entry]:
    """Files become absolute, so that a tournament resumes from anywhere; one met before keeps its name."""
    named, repeats = list[Entry](), Counter[str]()
    for entry in entries:
        source = name = built_in(entry.source) or entry.source
        # A file of that name in the working folder must not stand in for one that `home` lacks.
        if not built_in(entry.source) and any(map(os.path.exists, (home / source, source))):
            source, name = str((home / source).resolve()), Path(source).as_posix()
        if not entry.name:
            repeats[source] += 1
            known = [other.name for other in earlier if other.source == source][repeats[source] - 1 :]
            name = known[0] if known else _label(name, repeats[source])
        named.append(Entry(source=source, name=entry.name or name))
    Names("name", (entry.name for entry in named))
    return {entry.name: entry for entry in named}


def _label(written: str, repeat: int) -> str:
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in written).split()) or "?"
    return (text if len(text) <= 96 else f"{text[:34]}..{text[-60:]}") + (f" #{repeat}" if repeat > 1 else "")


def _joined(earlier: Sequence[Entry], later: dict[str, Entry]) -> list[Entry]:
    return list(({entry.name: entry for entry in earlier} | later).values())


def _shipped_scenario(written: str) -> str | None:
    return written.lower() if written.lower() in shipped("scenarios") else None


def _shipped_agent(written: str) -> str | None:
    return written if names_code(written) else built_in_name(written)


def _check_continues(stored: TournamentConfig, config: TournamentConfig, scenarios_named: set[str]) -> None:
    if config.seed != stored.seed:
        raise InputError(
            f"holds a tournament with the seed {stored.seed}; seed {config.seed} needs another folder"
        )
    if scenarios_named and (left_out := [e.name for e in stored.scenarios if e.name not in scenarios_named]):
        raise InputError(f"holds a tournament on {', '.join(left_out)}; name that too, or use another folder")


def _completed(config: TournamentConfig) -> TournamentConfig:
    if not config.scenarios:
        raise InputError("scenarios: a tournament needs at least one")
    if len(config.agents) < 2:
        raise InputError(f"agents: a tournament needs at least two (got {len(config.agents)})")
    names = Names("agent", (entry.name for entry in config.agents))

    def spelling(key: str, written: str) -> str:
        with blame(key):
            is_path = written not in names.names and _label(Path(written).as_posix(), 1) in names.names
            return names.spelling(_label(Path(written).as_posix(), 1) if is_path else written)

    anchor = config.anchor or ("scripted" if "scripted" in names.names else names.names[0])
    gauntlet = [spelling("gauntlet", name) for name in config.gauntlet]
    return config.model_copy(update={"anchor": spelling("anchor", anchor), "gauntlet": gauntlet})

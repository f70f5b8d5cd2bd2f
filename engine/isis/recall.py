"""Rebuilds one seat's knowledge from the messages that it was sent, and from nothing else."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..inputs import Json
from .constants import NOBODY, RESOURCES, ROUNDS
from .knowledge import NEVER, Knowledge
from .loading import FIRST_GAME
from .position import Position
from .reading import RESULTS
from .state import FindingKind, Games
from .tracking import learn


def alone(seen: Json) -> Json:
    """A fogged position made whole: the other empires have no fleets and no stocks."""
    return seen | {
        "empires": [empire | {"next_fleet": empire["next_fleet"] or 1} for empire in seen["empires"]],
        "systems": [system | {"stock": system["stock"] or [0, 0, 0, 0]} for system in seen["systems"]],
    }


def tally_habits(tally: Json | None, report: Json) -> Json:
    """Add a report's combats to those before it. Unlike contacts, they are never forgotten."""
    faced = np.array(tally["faced"]) if tally else np.zeros((ROUNDS, RESOURCES), int)
    for combat in report["combats"]:
        faced[: len(combat["rounds"])] += [round_["faced"] for round_ in combat["rounds"]]
    return {"combats": (tally["combats"] if tally else 0) + len(report["combats"]), "faced": faced.tolist()}


def recall(
    position: Position, games: Games, knowledge: Knowledge, messages: Sequence[Json], tally: Json | None
) -> None:
    """`games` holds one game, in the last message's position. The messages are the latest few, in order."""
    seat, empires = position.empire_names.index(messages[-1]["seat"]), games.empires[0]
    knowledge.memory[:], knowledge.looked[:] = 0, NEVER
    for message in messages:
        seen = message["position"]
        games.state["month"] = seen["month"]
        owners = (system["owner"] for system in seen["systems"])
        games.systems["owner"][0] = [position.empire_names.index(name) if name else NOBODY for name in owners]
        empires["out"] = [empire["out"] or 0 for empire in seen["empires"]]
        empires["finding_count"] = empires["battle_count"] = 0
        _load_report(position, games, seat, message["report"])
        learn(FIRST_GAME, games, knowledge)
    if tally:
        knowledge.memory["combats"][0, seat], knowledge.memory["habits"][0, seat] = (
            tally["combats"],
            tally["faced"],
        )


def _load_report(position: Position, games: Games, seat: int, report: Json) -> None:
    findings = [
        (kind, position.index_of(sector), *rest) for kind, sector, *rest in _findings(position, seat, report)
    ]
    games.findings[0, seat, : len(findings)][["kind", "sector", "hp", "owner"]] = findings
    battles = list(zip(games.battles[0, seat], report["combats"], strict=False))
    for battle, combat in battles:
        battle["fleet"], battle["sector"] = combat["fleet"], position.index_of(combat["sector"])
        battle["enemy"], battle["rounds"] = (
            position.empire_names.index(combat["enemy"]),
            len(combat["rounds"]),
        )
        battle["result"] = next(result for result, word in RESULTS.items() if word == combat["result"])
        for field in ("fielded", "faced", "dealt", "taken"):
            battle[field][: battle["rounds"]] = [round_[field] for round_ in combat["rounds"]]
    games.empires["finding_count"][0, seat], games.empires["battle_count"][0, seat] = (
        len(findings),
        len(battles),
    )


def _findings(position: Position, seat: int, report: Json) -> Iterator[tuple[int, str, int, int]]:
    """By kind, as a month makes them."""
    echoes = {sector: hp for found in report["deep_scans"].values() for sector, hp in found.items()}
    yield from ((FindingKind.DEEP_SCAN, sector, 0, NOBODY) for sector in report["deep_scans"])
    yield from ((FindingKind.ECHO, sector, hp, NOBODY) for sector, hp in echoes.items())
    yield from ((FindingKind.PULSE, sector, 0, NOBODY) for sector in report["pulses"] or [])
    yield from ((FindingKind.LOCAL_SCAN, sector, 0, NOBODY) for sector in report["local_scans"])
    for sector, fleets in report["local_scans"].items():
        for empire, hp in fleets:
            if (owner := position.empire_names.index(empire)) != seat:
                yield FindingKind.FLEET, sector, hp, owner

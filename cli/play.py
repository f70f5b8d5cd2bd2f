"""`starseat play`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import (
    MOVE_SECONDS,
    START_SECONDS,
    AgentsArgument,
    MoveSecondsOption,
    ScenarioArgument,
    SeedOption,
    StartSecondsOption,
    make_agents,
    report_faults,
)


def play(
    scenario: ScenarioArgument,
    agents: AgentsArgument,
    seed: SeedOption = 0,
    replay: Annotated[Path | None, typer.Option(help="Also write a viewer (.html) or a replay file.")] = None,
    start_seconds: StartSecondsOption = START_SECONDS,
    move_seconds: MoveSecondsOption = MOVE_SECONDS,
) -> None:
    """Play one game, and tell it turn by turn."""
    from ..arena import record_game
    from ..engine.games import game_module

    players = make_agents(agents, start_seconds, move_seconds)
    record = record_game(scenario, players, seed)
    history, seated = record.history, dict(zip(record.seat_names, record.agents, strict=True))
    draw = game_module("display", record.game, "text").draw
    tell = game_module("display", record.game, "account").tell
    print(", ".join(f"{seat}: {agent}" for seat, agent in seated.items()))
    print(draw(history.turns[0]["position"]), end="\n\n")
    for index, turn in enumerate(history.turns):
        print(tell(turn, history.position_after(index)), end="\n\n")
    print(draw(history.position), end="\n\n")
    for seat, rank in sorted((history.ranks or {}).items(), key=lambda item: item[1]):
        print(f"{rank}. {seat} ({seated[seat]})")
    report_faults(players)
    if replay:
        record.save(replay)
        print(f"Wrote {replay}")

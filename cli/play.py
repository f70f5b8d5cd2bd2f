"""`starseat play`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import AGENT_HELP, ScenarioArgument, SeedOption


def play(
    scenario: ScenarioArgument,
    agents: Annotated[list[str], typer.Argument(help=f"One for each seat, or one for all: {AGENT_HELP}")],
    seed: SeedOption = 0,
    replay: Annotated[Path | None, typer.Option(help="Also write a viewer (.html) or a replay file.")] = None,
) -> None:
    """Play one game, and tell it turn by turn."""
    from ..agents import make_agent
    from ..arena import record_game
    from ..engine.games import game_module

    record = record_game(scenario, [make_agent(name, seat) for seat, name in enumerate(agents)], seed)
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
    if replay:
        record.save(replay)
        print(f"Wrote {replay}")

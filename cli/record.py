"""`starseat record`"""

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
    games_bar,
    make_agents,
    report_faults,
)


def record(
    scenario: ScenarioArgument,
    agents: AgentsArgument,
    out: Annotated[Path, typer.Option(help="The file to write, such as games.npz.")],
    games: Annotated[int, typer.Option(min=1, help="Agents move on a seat with each game.")] = 100,
    seed: SeedOption = 0,
    reward: Annotated[str, typer.Option(help="rank or win.")] = "rank",
    shaping: Annotated[float, typer.Option(min=0, help="The weight of gains in public standing.")] = 0.0,
    start_seconds: StartSecondsOption = START_SECONDS,
    move_seconds: MoveSecondsOption = MOVE_SECONDS,
) -> None:
    """Record games as a dataset of observations, masks, actions and rewards."""
    from ..arena import record_dataset

    players = make_agents(agents, start_seconds, move_seconds)
    with games_bar(games) as show:
        dataset = record_dataset(scenario, players, games, seed, show, reward=reward, shaping=shaping)
    dataset.save(out)
    report_faults(players)
    print(f"Wrote {len(dataset):,} decisions of {games:,} games to {out}")
    if dataset.orders:
        print(f"{len(dataset.orders):,} of them are a program's complete orders, and have no action.")

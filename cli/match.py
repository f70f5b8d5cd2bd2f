"""`starseat match`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from .common import (
    AGENT_HELP,
    MOVE_SECONDS,
    START_SECONDS,
    JsonOption,
    MoveSecondsOption,
    ScenarioArgument,
    SeedOption,
    StartSecondsOption,
    games_bar,
    make_agents,
    percent_with_interval,
    report_faults,
)


def match(
    scenario: ScenarioArgument,
    a: Annotated[str, typer.Argument(help=f"The agent in one seat: {AGENT_HELP}")],
    b: Annotated[str, typer.Argument(help="The agent in all the other seats.")],
    games: Annotated[int, typer.Option(min=1, help="Each map is played with A in every seat.")] = 1000,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    start_seconds: StartSecondsOption = START_SECONDS,
    move_seconds: MoveSecondsOption = MOVE_SECONDS,
) -> None:
    """Play A against B, seats rotated, and print A's share of the wins."""
    from ..arena import play_match
    from ..engine import load_scenario

    loaded = load_scenario(scenario)
    challenger, field = make_agents([a, b], start_seconds, move_seconds)
    with games_bar(games) as show:
        result = play_match(loaded, challenger, field, games, seed, on_progress=show)
    report_faults([challenger, field])
    if as_json:
        print(json.dumps(asdict(result)))
        return
    seats = ", ".join(
        f"{name} {share:.1%}" for name, share in zip(loaded.seat_names, result.seat_shares, strict=True)
    )
    print(f"{a} against {b} on {loaded.name}, {result.games:,} games")
    print(f"Win share, with its 95% interval: {percent_with_interval(result.win_share, result.interval)}")
    print(f"An equal share is {1 / len(loaded.seat_names):.1%}. Wins by seat: {seats}.")
    print(f"Ties: {result.ties:.1%}. Mean length: {result.mean_turns:.1f} turns. Faults: {result.faults}.")

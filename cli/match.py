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

_VERDICTS = {
    "stronger": "{a} is stronger than {b}.",
    "weaker": "{a} is weaker than {b}.",
    "even": "They are even: the win share is within {margin:.1%} of an equal one.",
    "undecided": "The test is undecided. Allow more --games, or a wider --margin.",
}


def match(
    scenario: ScenarioArgument,
    a: Annotated[str, typer.Argument(help=f"The agent in one seat: {AGENT_HELP}")],
    b: Annotated[str, typer.Argument(help="The agent in all the other seats.")],
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Each map is played with A in every seat. [default: 1000; at most 20000 if sequential]",
        ),
    ] = None,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="Stop once A is clearly stronger, weaker or even.")
    ] = False,
    margin: Annotated[
        float | None, typer.Option(help="How near to an equal share is even, if sequential. [default: 0.02]")
    ] = None,
    seed: SeedOption = 0,
    device: Annotated[str, typer.Option(help="cpu, or cuda where no agent is a program.")] = "cpu",
    as_json: JsonOption = False,
    start_seconds: StartSecondsOption = START_SECONDS,
    move_seconds: MoveSecondsOption = MOVE_SECONDS,
) -> None:
    """Play A against B, seats rotated, and print A's share of the wins."""
    from ..arena.match import MARGIN, play_match
    from ..engine import load_scenario

    if margin is not None and not sequential:
        raise typer.BadParameter("--margin is for the sequential test: add --sequential")
    games, margin = games or (20_000 if sequential else 1000), MARGIN if margin is None else margin
    loaded = load_scenario(scenario)
    challenger, field = make_agents([a, b], start_seconds, move_seconds)
    with games_bar(games) as show:
        result = play_match(
            loaded, challenger, field, games, seed, show, sequential=sequential, margin=margin, device=device
        )
    report_faults([challenger, field])
    if as_json:
        print(json.dumps({key: value for key, value in asdict(result).items() if value is not None}))
        return
    seats = ", ".join(
        f"{name} {share:.1%}" for name, share in zip(loaded.seat_names, result.seat_shares, strict=True)
    )
    print(f"{a} against {b} on {loaded.name}, {result.games:,} games")
    print(f"Win share, with its 95% interval: {percent_with_interval(result.win_share, result.interval)}")
    print(f"An equal share is {1 / len(loaded.seat_names):.1%}. Wins by seat: {seats}.")
    print(f"Ties: {result.ties:.1%}. Mean length: {result.mean_turns:.1f} turns. Faults: {result.faults}.")
    if result.verdict:
        print(_VERDICTS[result.verdict].format(a=a, b=b, margin=margin))

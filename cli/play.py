"""`starseat play`"""

from typing import Annotated

import typer

from .common import AGENT_HELP, ScenarioArgument, SeedOption


def play(
    scenario: ScenarioArgument,
    agents: Annotated[list[str], typer.Argument(help=f"One for each seat, or one for all: {AGENT_HELP}")],
    seed: SeedOption = 0,
) -> None:
    """Play one game, and tell it turn by turn."""
    import numpy as np

    from ..agents import make_agent
    from ..arena import Seating
    from ..engine import InputError, load_scenario
    from ..engine.games import game_module
    from ..envs import make_batch

    loaded = load_scenario(scenario)
    seats = len(loaded.seat_names)
    if len(agents) not in (1, seats):
        raise InputError(
            f"{loaded.name} has {seats} seats: name {seats} agents, or one for all (got {len(agents)})"
        )
    seated = [make_agent(name, seat) for seat, name in enumerate(agents * (seats // len(agents)))]
    batch = make_batch(loaded, 1, seed, autoreset=False)
    batch.reset()
    history = batch.watch(0)
    Seating(batch, seated, np.arange(seats)[None]).play_out()
    draw, tell = (
        game_module("display", loaded.game, "text").draw,
        game_module("display", loaded.game, "account").tell,
    )
    print(", ".join(f"{seat}: {agent.name}" for seat, agent in zip(loaded.seat_names, seated, strict=True)))
    print(draw(history.turns[0]["position"]), end="\n\n")
    for index, turn in enumerate(history.turns):
        print(tell(turn, history.position_after(index)), end="\n\n")
    print(draw(history.position), end="\n\n")
    for seat, rank in sorted((history.ranks or {}).items(), key=lambda item: item[1]):
        print(f"{rank}. {seat} ({seated[loaded.seat_names.index(seat)].name})")

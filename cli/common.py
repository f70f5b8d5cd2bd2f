"""Arguments and displays that several commands share."""

import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

if TYPE_CHECKING:
    from ..agents import Agent

AGENT_HELP = (
    "learned, learned:easy, learned:hard, learned:hard:SECONDS, idle, random, scripted, a scripted style, "
    "a run's folder or checkpoint, py:module:Class or cmd:COMMAND."
)

ScenarioArgument = Annotated[
    str, typer.Argument(help="A shipped name such as isis/duel, a TOML scenario, or a JSON position.")
]
AgentsArgument = Annotated[list[str], typer.Argument(help=f"One for each seat, or one for all: {AGENT_HELP}")]
SeedOption = Annotated[
    int, typer.Option(min=0, max=2**63 - 1, help="Decides maps, dice and the agents' luck.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
StartSecondsOption = Annotated[float, typer.Option(min=0, help="The time for a py: or cmd: agent to start.")]
MoveSecondsOption = Annotated[float, typer.Option(min=0, help="The time for a py: or cmd: agent's move.")]
START_SECONDS, MOVE_SECONDS = 10.0, 5.0  # those of `make_agent`, which is too slow to import for --help
_FAULTS_SHOWN = 5


def make_agents(names: Iterable[str], start_seconds: float, move_seconds: float) -> list["Agent"]:
    """Each has luck of its own."""
    from ..agents import make_agent

    return [
        make_agent(name, seed, start_seconds=start_seconds, move_seconds=move_seconds)
        for seed, name in enumerate(names)
    ]


def report_faults(agents: Iterable["Agent"]) -> None:
    """Each agent's first faults, on standard error."""
    for agent in agents:
        for fault in agent.faults[:_FAULTS_SHOWN]:
            place = f"game {fault.number}, seat {fault.seat}, turn {fault.turn}"
            print(f"Fault: {agent.name} ({place}) {fault.cause}", file=sys.stderr)
        if len(agent.faults) > _FAULTS_SHOWN:
            print(f"{agent.name} made {len(agent.faults):,} faults in all.", file=sys.stderr)


def console(stderr: bool = False) -> Console:
    """Names are printed as they are, never read as Rich's markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def games_bar(total: int) -> Generator[Callable[[int], None]]:
    """Shown only on a terminal. Yields a function that takes the number of games played."""
    screen = console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda played: bar.update(task, completed=played)


def percent_with_interval(share: float, interval: tuple[float, float]) -> str:
    return f"{share:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"

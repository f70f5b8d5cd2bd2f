"""Arguments and displays that several commands share."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

AGENT_HELP = "idle, random, scripted, a scripted style, or a run's folder or checkpoint."

ScenarioArgument = Annotated[
    str, typer.Argument(help="A shipped name such as isis/duel, a TOML scenario, or a JSON position.")
]
SeedOption = Annotated[
    int, typer.Option(min=0, max=2**63 - 1, help="Decides maps, dice and the agents' luck.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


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

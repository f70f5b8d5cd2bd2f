"""`starseat train`"""

import os
import shlex
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from .common import console

if TYPE_CHECKING:
    from ..training import Progress

_SECONDS_BETWEEN_LINES = 15

ResumeOption = Annotated[bool, typer.Option("--resume", help="Continue the run in the folder.")]
ThreadsOption = Annotated[int | None, typer.Option(help="[default: every core, up to 8]")]
DeviceOption = Annotated[
    str | None, typer.Option(help="cpu, or cuda for games and networks alike. [default: cpu]")
]


def train(
    source: Annotated[str, typer.Argument(metavar="SCENARIO|CONFIG.toml", help="What to train on, and how.")],
    out: Annotated[Path | None, typer.Option(help="The run's folder. [default: runs/NAME]")] = None,
    minutes: Annotated[
        float | None, typer.Option(help="How long this command trains, compiling aside.")
    ] = None,
    resume: ResumeOption = False,
    algo: Annotated[
        str | None, typer.Option(help="native, or sb3 for Stable-Baselines3's MaskablePPO. [default: native]")
    ] = None,
    seed: Annotated[int | None, typer.Option()] = None,
    threads: ThreadsOption = None,
    device: DeviceOption = None,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Run programs that the config names.")
    ] = False,
) -> None:
    """Train a policy by self-play. Its folder is then an agent."""
    from .. import training

    config = training.load_config(
        source, allow_code, minutes=minutes, algo=algo, seed=seed, threads=threads, device=device
    )
    out = out or Path("runs") / "-".join(Path(source).with_suffix("").parts[-2:]).strip("/")
    try:
        with progress_display() as show:
            tally = training.train(config, out, resume, minutes, show)
    except KeyboardInterrupt:
        print(
            f"Stopped. To go on: starseat train {shlex.quote(source)} --out {shlex.quote(str(out))} --resume"
        )
        raise typer.Exit(130) from None
    if os.environ.get("RANK", "0") != "0":  # under torchrun, one process reports
        return
    speed = tally.samples / max(tally.seconds, 1e-9)
    print(
        f"Trained on {tally.samples:,} samples in {tally.seconds / 60:.1f} minutes ({speed:,.0f} samples/s)."
    )
    print(f"Try it: starseat match {shlex.quote(config.scenario)} {shlex.quote(str(out))} scripted")


@contextmanager
def progress_display() -> Generator[Callable[["Progress"], None]]:
    """A live table on a terminal; elsewhere a line now and then."""
    screen, next_line = console(), 0.0

    def show(progress: "Progress") -> None:
        nonlocal next_line
        if screen.is_terminal:
            live.update(_table(progress), refresh=True)
        elif progress.tally.seconds >= next_line:
            next_line = progress.tally.seconds + max(_SECONDS_BETWEEN_LINES, progress.minutes)
            rates = ", ".join(f"{name} {rate:.0%}" for name, rate in progress.win_rates.items())
            print(_headline(progress) + (f"; wins against {rates}" if rates else ""), flush=True)

    with Live(console=screen, auto_refresh=False) as live:
        yield show


def _headline(progress: "Progress") -> str:
    return (
        f"{'Cloning' if progress.cloning else 'Self-play'}: {progress.tally.seconds / 60:.1f} of "
        f"{progress.minutes:.1f} minutes, {progress.tally.samples:,} samples, "
        f"{progress.samples_per_second:,.0f}/s"
    )


def _table(progress: "Progress") -> Group:
    rates = Table("Opponent", "Recent wins", "", box=None)
    for name, rate in progress.win_rates.items():
        rates.add_row(Text(name), f"{rate:.0%}", ProgressBar(1, rate, width=30))
    return Group(
        Text(_headline(progress)),
        ProgressBar(60 * progress.minutes, progress.tally.seconds, 60),
        Text(),
        rates,
    )

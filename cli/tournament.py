"""`starseat tournament`"""

import json
import shlex
import sys
from contextlib import ExitStack, redirect_stdout
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Column, Table

from .common import (
    AGENT_HELP,
    MOVE_SECONDS,
    START_SECONDS,
    JsonOption,
    MoveSecondsOption,
    StartSecondsOption,
    console,
    games_bar,
    percent_with_interval,
)

if TYPE_CHECKING:
    from ..arena.tournament import Standings

_MOST_IN_MATRIX = 10


def tournament(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO|CONFIG.toml|DIR", help="What to play, or a tournament to go on with."
        ),
    ],
    agents: Annotated[
        list[str] | None, typer.Argument(help=f"Two or more, or those to add: {AGENT_HELP}")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="In all, rounded up to whole maps. [default: 1000]")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A tournament that is there goes on. [default: the first free runs/tournament-N]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Decides maps, dice and the agents' luck. [default: 0]")
    ] = None,
    also: Annotated[list[str] | None, typer.Option(metavar="SCENARIO", help="Play this one too.")] = None,
    gauntlet: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="Play only the tables that this agent is at.")
    ] = None,
    tables: Annotated[
        str | None,
        typer.Option(
            metavar="mixed|pairs", help="With three or more seats; pairs is one against copies of another."
        ),
    ] = None,
    anchor: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Is rated 0. [default: scripted, or the first agent]")
    ] = None,
    replays: Annotated[int | None, typer.Option(help="How many games to record. [default: 4]")] = None,
    workers: Annotated[int | None, typer.Option(help="[default: one for each core]")] = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play on a running Ray cluster: its head's HOST:PORT, or auto."),
    ] = None,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Run py: and cmd: agents that a file or folder names.")
    ] = False,
    as_json: JsonOption = False,
    start_seconds: StartSecondsOption = START_SECONDS,
    move_seconds: MoveSecondsOption = MOVE_SECONDS,
) -> None:
    """Rate agents by playing them against each other, and write a report."""
    from ..arena.tournament import config, exports, run_tournament, store

    if ray is not None and workers is not None:
        raise typer.BadParameter("--ray uses every CPU of the cluster: leave out --workers")
    resuming = (Path(source) / store.STORE_FILE).is_file()
    if resuming and out and out.resolve() != Path(source).resolve():
        raise typer.BadParameter(f"{source} is a tournament, and goes on where it is: leave out --out")
    file = source if not resuming and config.is_config(Path(source)) else None
    free = (folder for number in count(1) if not (folder := Path(f"runs/tournament-{number}")).exists())
    out = Path(source) if resuming else out or next(free)
    settings = {
        "scenarios": [*([] if resuming or file else [source]), *(also or [])],
        "agents": agents,
        "games": games,
        "seed": seed,
        "gauntlet": gauntlet,
        "tables": tables,
        "anchor": anchor,
        "replays": replays,
    }
    try:
        with redirect_stdout(sys.stderr), ExitStack() as stack:  # Ray prints its notices
            bar = cache(lambda total: stack.enter_context(games_bar(total)))  # once the total is known
            standings = run_tournament(
                out,
                file,
                workers=workers,
                ray=ray,
                allow_code=allow_code,
                start_seconds=start_seconds,
                move_seconds=move_seconds,
                on_progress=lambda played, total: bar(total)(played),
                **{key: value for key, value in settings.items() if value is not None},
            )
    except KeyboardInterrupt:
        if (out / store.STORE_FILE).exists():
            arguments = shlex.join([str(out), *(["--ray", ray] if ray else [])])
            print(f"Stopped. To go on: starseat tournament {arguments}", file=sys.stderr)
        raise typer.Exit(130) from None
    if as_json:
        print(json.dumps(exports.as_json(standings)))
    else:
        _print_standings(standings)
        print(f"Open {out / exports.REPORT_FILE}. JSON and CSV files are beside it.")


def _print_standings(standings: "Standings") -> None:
    print(f"{standings.games:,} games. Ratings are Elo points above {standings.anchor}; intervals are 95%.")
    table = _table("Rating", "Interval", "Wins", "Games", "Faults")
    for rank, agent in enumerate(standings.agents, 1):
        interval = " to ".join(f"{round(end):+}" for end in agent.interval)
        figures = (f"{agent.wins.share:.1%}", f"{agent.games:,}", f"{agent.faults:,}")
        rating = ("0", "anchor") if agent.name == standings.anchor else (f"{round(agent.rating):+}", interval)
        table.add_row(str(rank), agent.name, *rating, *figures)
    console().print(table)
    if len(names := list(standings.head_to_head)) <= _MOST_IN_MATRIX:
        print("How often the row finished above the column:")
        matrix = _table(*map(str, range(1, len(names) + 1)))
        for rank, (name, scores) in enumerate(standings.head_to_head.items(), 1):
            matrix.add_row(str(rank), name, *(f"{scores[n].share:.0%}" if n in scores else "" for n in names))
        console().print(matrix)
    for scenario in standings.scenarios:
        seats = (f"{seat} {percent_with_interval(s.share, s.interval)}" for seat, s in scenario.seats.items())
        print(f"Wins by seat on {scenario.name}: {', '.join(seats)}.")
    for warning in standings.warnings:
        print(f"Warning: {warning}")


def _table(*figures: str) -> Table:
    columns = (Column(heading, justify="right", no_wrap=True) for heading in figures)
    return Table(
        Column(justify="right"),
        Column("Agent", overflow="fold"),
        *columns,
        box=box.SIMPLE_HEAD,
        collapse_padding=True,
    )

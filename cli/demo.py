"""`starseat demo`"""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from .common import console, percent_with_interval
from .train import progress_display


def demo(
    minutes: Annotated[float, typer.Option(help="Of training, for each game.")] = 3.0,
    games: Annotated[int, typer.Option(min=1, help="Against each opponent.")] = 400,
    out: Annotated[Path | None, typer.Option(help="[default: the first free runs/demo-N]")] = None,
) -> None:
    """Train a policy on each game's duel, show what it can beat, and write a replay."""
    from ..agents import make_agent, script_names
    from ..arena import play_match, record_game
    from ..engine import GAMES
    from ..training import load_config, train

    out = out or next(
        folder for number in count(1) if not (folder := Path("runs") / f"demo-{number}").exists()
    )
    for game in GAMES:
        scenario, folder = f"{game}/duel", out / game
        print(f"Training on {scenario} for {minutes:g} minutes.", flush=True)
        with progress_display() as show:
            train(load_config(scenario, minutes=minutes), folder, on_progress=show)
        learned = make_agent(folder)
        table = Table("Opponent", "Win share (95% interval)", title=f"{scenario}: {games:,} games each")
        for opponent in ["random", *reversed(script_names(game))]:
            result = play_match(scenario, learned, make_agent(opponent, 1), games)
            table.add_row(opponent, percent_with_interval(result.win_share, result.interval))
        console().print(table)
        record_game(scenario, [learned, make_agent("scripted", 1)], seed=0).save(
            viewer := folder / "replay.html"
        )
        print(f"The policy is in {folder}. Open {viewer} to watch it play `scripted`.\n", flush=True)

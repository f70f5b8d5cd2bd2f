"""Times a campaign's `resolve` and `reports` at turn 2 and at turn 200, with scripted bots in every seat.

    python benchmarks/campaign.py                 isis/four and jaehadar/standard
    python benchmarks/campaign.py isis/grand      only these

Scripts would end the game sooner, so `random` plays the turns between. "Command" includes Python's start.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table

from starseat.campaign.campaign import new_campaign, open_campaign
from starseat.campaign.formats import FORMATS
from starseat.campaign.post import write_reports
from starseat.campaign.reports import Edition
from starseat.campaign.turns import Ruling, resolve
from starseat.envs import make_batch

CAMPAIGN = [sys.executable, "-c", "from starseat.cli.main import main; main()", "campaign"]


def start_long_game(file: Path, scenario: str) -> None:
    batch = make_batch(scenario, 1)
    batch.reset()
    position = batch.position(0)
    limits = ("month_limit", "victory_systems", "round_limit")
    new_campaign(file, position | {key: 1_000 for key in limits if key in position}, ["scripted"])


def play_up_to(file: Path, turn: int) -> bool:
    with open_campaign(file, "write") as campaign:
        for player in ("random", "scripted"):
            for seat in campaign.seats:
                campaign.hand_over(seat, player)
            while player == "random" and campaign.now.turn < turn:
                resolve(campaign, campaign.now.turn, Ruling())
                if campaign.now.ranks:
                    return False
    return True


def reach_turn(file: Path, scenario: str, turn: int) -> None:
    """Even random play may end a game too soon. Each campaign has dice of its own, so try another."""
    while True:
        file.unlink(missing_ok=True)
        start_long_game(file, scenario)
        if play_up_to(file, turn):
            return


def timings(file: Path, turn: int, repeats: int) -> list[float]:
    """The median seconds of resolve and of reports, in this process and then as commands."""
    copy, out = file.with_name("copy.db"), file.with_name("reports")

    def resolve_here() -> None:
        with open_campaign(copy, "write") as campaign:
            resolve(campaign, turn, Ruling())

    def report_here() -> None:
        with open_campaign(copy) as campaign:
            write_reports(campaign, out, FORMATS["html"], Edition(campaign))

    def command(*words: object) -> Callable[[], object]:
        return lambda: subprocess.run([*CAMPAIGN, *map(str, words)], check=True, capture_output=True)

    commands = (
        command("resolve", copy, "--turn", turn),
        command("reports", copy, "--out", out, "--format", "html"),
    )
    rows = []
    for _ in range(repeats):
        rows.append([])
        for pair in ((resolve_here, report_here), commands):
            shutil.copy(file, copy)
            rows[-1] += map(seconds, pair)
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="*", default=["isis/four", "jaehadar/standard"])
    parser.add_argument("--late-turn", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    table = Table(
        "Scenario", "Turn", "Resolve, s", "Reports, s", "Resolve command, s", "Reports command, s", "File, kB"
    )
    for scenario in options.scenarios:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "campaign.db"
            for turn in (2, options.late_turn):
                reach_turn(file, scenario, turn)
                figures = (f"{figure:.2f}" for figure in timings(file, turn, options.repeats))
                table.add_row(scenario, str(turn), *figures, f"{file.stat().st_size / 1000:,.0f}")
    Console().print(table)


if __name__ == "__main__":
    main()

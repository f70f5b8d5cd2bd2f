"""A campaign's commands, early and late in a game."""

import shutil
from pathlib import Path

from starseat.campaign.campaign import new_campaign, open_campaign
from starseat.campaign.turns import Ruling, resolve
from starseat.envs import make_batch

from .processes import run_starseat
from .scenarios import LARGEST
from .table import PEAK, Row, Table, Trial
from .timing import milliseconds

_LIMITS = ("month_limit", "victory_systems", "round_limit")


def measure(trial: Trial, turn: int) -> Row:
    file, copy = trial.folder / "campaign.db", trial.folder / "copy.db"
    turn = min(turn, 20) if trial.settings.quick else turn
    while not _reach_turn(file, trial.scenario, turn):
        file.unlink()  # even random play may end a game too soon, but each campaign has dice of its own

    def rehearse() -> None:
        with open_campaign(file, "rehearse") as campaign:
            resolve(campaign, turn, Ruling())

    shutil.copy(file, copy)
    costs = {
        "`status`": run_starseat("campaign", "status", copy),
        "`resolve`": run_starseat("campaign", "resolve", copy, "--turn", turn),
        "`reports`": run_starseat("campaign", "reports", copy, "--out", trial.folder, "--format", "html"),
    }
    return {
        "Turn": turn,
        **{name: cost.seconds for name, cost in costs.items()},
        "Resolving alone, ms": milliseconds(trial, rehearse),
        "File, kB": file.stat().st_size / 1000,
        PEAK: max(cost.megabytes for cost in costs.values()),
    }


def _reach_turn(file: Path, scenario: str, turn: int) -> bool:
    """Scripts would end the game, so `random` plays the turns before."""
    batch = make_batch(scenario, 1)
    batch.reset()
    position = batch.position(0)
    new_campaign(file, position | {key: 1_000 for key in _LIMITS if key in position}, ["random"])
    with open_campaign(file, "write") as campaign:
        while campaign.now.turn < turn:
            resolve(campaign, campaign.now.turn, Ruling())
            if campaign.now.ranks:
                return False
        for seat in campaign.seats:
            campaign.hand_over(seat, "scripted")
    return True


TABLES = [
    Table(
        "Campaigns",
        "Seconds for a whole command, Python's start included, with `scripted` in every seat and reports in "
        "HTML. The memory is the largest command's.",
        measure,
        ("isis/four", "jaehadar/standard"),
        [{"turn": 2}, {"turn": 200}],
    ),
    Table("Campaigns at the limits", "The same.", measure, LARGEST, [{"turn": 2}]),
]

"""How often the shipped agents win. Seats are rotated, on a seed that neither training nor tuning used."""

from functools import partial

import numpy as np
import torch

from starseat.agents import Agent, make_agent
from starseat.agents.agent import Orders
from starseat.arena import Seating, play_match
from starseat.arena.shares import share_interval
from starseat.engine import load_scenario
from starseat.engine.records import Array
from starseat.envs import Batch, make_batch
from starseat.envs.isis import actions as isis
from starseat.envs.rewards import win_shares

from .scenarios import SMALL, UNTUNED, by_game
from .table import Row, Table, Trial

SEED = 20_270_102
HELD_OUT = {"isis": "magus", "jaehadar": "spoiler"}
_UNMENDED = {"isis": ["admiral"]}
_MAIN = ("isis/duel", "isis/four", "jaehadar/duel", "jaehadar/standard")
_VARIED_MAPS = 20
_TAKEOVER_TURN = {"isis": 8, "jaehadar": 4}
_EVEN = 0.1  # how far from an equal share of the standings the seat may be, as a part of that share


def learned(trial: Trial, level: str = "normal", seed: int = 0) -> Agent:
    torch.set_num_threads(1)
    if run := trial.settings.learned.get(load_scenario(trial.scenario).game):
        return make_agent(run, seed, level=level)
    return make_agent(f"learned:{level}", seed)


def games_of(trial: Trial) -> int:
    return 24 if trial.settings.quick else 1200


def with_interval(share: float, interval: tuple[float, float]) -> str:
    return f"{share:.1%} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"


def share_of(trial: Trial, challenger: Agent, field: Agent) -> str:
    result = play_match(trial.scenario, challenger, field, games_of(trial), SEED)
    return with_interval(result.win_share, result.interval)


def against_scripts(trial: Trial) -> Row:
    scenario, agent = load_scenario(trial.scenario), learned(trial)
    return {
        "Equal share": f"{1 / len(scenario.seat_names):.1%}",
        "`scripted`": share_of(trial, agent, make_agent("scripted")),
        **{
            f"`{name}`": share_of(trial, agent, make_agent(name)) for name in _UNMENDED.get(scenario.game, ())
        },
        "The script held out": share_of(trial, agent, make_agent(HELD_OUT[scenario.game])),
    }


def on_varied_maps(trial: Trial) -> Row:
    scenario, agent, script = load_scenario(trial.scenario), learned(trial), make_agent("scripted")
    names = [f"{scenario.game}/varied-{len(scenario.seat_names)}-{number}" for number in range(_VARIED_MAPS)]
    games = max(games_of(trial) // _VARIED_MAPS, len(scenario.seat_names))
    shares = np.array([play_match(name, agent, script, games, SEED).win_share for name in names])
    interval = share_interval(shares.repeat(games), np.arange(_VARIED_MAPS).repeat(games))
    return {
        "`scripted`": with_interval(shares.mean(), interval),
        "Worst map": f"{shares.min():.0%}",
        "Best map": f"{shares.max():.0%}",
    }


def after_takeover(trial: Trial) -> Row:
    games, script = games_of(trial), make_agent("scripted")
    batch = make_batch(trial.scenario, 4 * games, SEED, autoreset=False)
    batch.reset()
    turn = _TAKEOVER_TURN[batch.scenario.game]
    while len(early := np.flatnonzero((batch.turns() < turn) & batch.seen.acting.any(1))):
        batch.step(script.act(batch), games=early)
    even = (np.abs(batch.standings() * batch.seats - 1) <= _EVEN) & (batch.ranks() == 0)
    origins, seats = (indices[:games] for indices in even.nonzero())
    places, row = (np.arange(batch.seats) != seats[:, None]).astype(np.int64), dict[str, str]()
    for name, successor in (("`learned`", learned(trial)), ("`scripted` plays on", script)):
        rest = make_batch(batch.scenario, len(origins), autoreset=False)
        rest.restore(batch.clone(origins))
        won = win_shares(Seating(rest, [successor, script], places).play_out())[places == 0]
        row[name] = with_interval(won.mean(), share_interval(won, origins))
    return {"From turn": turn, "Games": len(origins), **row}


class Denied(Agent):
    """An Isis agent whose masks lack the deep scans or the spells."""

    def __init__(self, agent: Agent, denied: str) -> None:
        super().__init__(agent.name)
        self._agent, self._denied = agent, denied

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        masks, fleets = batch.by_row(batch.seen.action_mask), batch.layout.blocks["fleets"].shape[0]
        of_fleets = np.arange(fleets) * isis.FLEET_HEADS
        of_systems = np.arange(isis.system_head(fleets, 0), len(batch.heads), isis.SYSTEM_HEADS)
        if self._denied == "deep scans":
            masks[rows[:, None], batch.head_starts[of_fleets + isis.STANCE] + isis.Stance.SCAN] = 0
            heads = of_systems + isis.SCAN
        else:
            heads = np.concatenate([of_fleets + isis.FLEET_SPELL, of_systems + isis.SYSTEM_SPELL])
        for head in heads:
            masks[rows, batch.head_starts[head] + 1 : batch.head_starts[head + 1]] = 0
        self._agent.decide(batch, rows, actions, orders)


def when_denied(trial: Trial, denied: str) -> Row:
    handicapped = Denied(learned(trial), denied)
    return {
        "Denied": denied,
        "`scripted`": share_of(trial, handicapped, make_agent("scripted")),
        "`learned`": share_of(trial, handicapped, learned(trial, seed=1)),
    }


TABLES = [
    Table(
        "Against the scripts",
        "The wins of `learned` in 1,200 games, with a script in every other seat, and their 95% interval.",
        against_scripts,
        by_game(_MAIN, ("isis/grand", "isis/random", "jaehadar/random"), SMALL, UNTUNED),
    ),
    Table(
        "On maps that it never saw",
        f"The same on the varied scenarios numbered 0 to {_VARIED_MAPS - 1}, with as many seats as this one.",
        on_varied_maps,
        _MAIN,
    ),
    Table(
        "Taking over in mid-game",
        f"`scripted` begins in every seat. A seat within {_EVEN:.0%} of an equal standing is taken over.",
        after_takeover,
        _MAIN,
    ),
    Table(
        "Denied scans", "Its wins with no deep scans.", partial(when_denied, denied="deep scans"), _MAIN[:1]
    ),
    Table("Denied spells", "Its wins with no spells.", partial(when_denied, denied="spells"), ["isis/grand"]),
]

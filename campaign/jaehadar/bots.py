"""A bot's turn, as acts."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...agents.agent import Agent
from ...display.jaehadar.chart import Chart
from ...display.jaehadar.frames import seat_names
from ...engine.inputs import InputError, Json
from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.knowledge import as_seen_by
from ...engine.jaehadar.log import as_case
from ...engine.jaehadar.scenario import from_position
from ...envs.jaehadar.batch import JaeHadarBatch
from ..desk import Dice, Past
from ..scribe import Act
from .turn import guessed

_TOO_FEW = "dice: too few; the bot's battles need more than the {:,} given"


def ask_bot(agent: Agent, past: Past, seat: str, luck: int, dice: Dice | None) -> list[Act]:
    """With dice, the bot plays on as they fall, and the same dice then give its acts the same outcome.

    Without, it plays one likely turn, whose later attacks are made to depend on the earlier ones.
    """
    position = next(past()).position
    position = position if dice else guessed(as_seen_by(position, seat))
    batch = JaeHadarBatch(from_position(position, "the campaign"), 1, luck, autoreset=False)
    batch.reset()
    if dice:
        batch.arrays.state["dice_key"] = np.random.SeedSequence(dice.seed).generate_state(1, np.uint64)
        batch.arrays = batch.arrays._replace(dice=np.array(dice.rolls or [], np.int8).reshape(-1, 2))
    agent.recall(batch, 0, seat_names(position).index(seat), _earlier_messages(past, seat))
    history = batch.watch(0)
    while not history.turns:
        actions, orders = batch.default_actions(), {}
        agent.decide(batch, np.arange(1), actions, orders)
        try:
            batch.step(actions, orders)
        except IndexError:  # the log asked for a roll that was not entered
            if not (dice and dice.rolls):
                raise
            raise InputError(_TOO_FEW.format(len(dice.rolls))) from None
    log = history.turns[0]["log"]
    return list(_as_acts(as_case(log)["orders"]) if dice else _as_plan(log, history.position))


def _earlier_messages(past: Past, seat: str) -> Iterator[Json]:
    """Only a program reads them, so only then are they loaded."""
    for position in reversed(
        [step.position for step in islice(past(), 1, None) if step.position["turn"] == seat]
    ):
        yield {"seat": seat, "position": as_seen_by(position, seat), "points": Chart(position).income(seat)}


def _as_acts(orders: Json) -> Iterator[Act]:
    deployed = Counter[str]()
    for target, divisions in orders["deploy"]:
        deployed[target] += divisions
    yield from (
        {"do": "deploy", "to": target, "divisions": divisions} for target, divisions in deployed.items()
    )
    yield from ({"do": "attack", "to": target, "from": source} for source, target in orders["attacks"])
    for source, target, divisions in orders["moves"]:
        yield {"do": "move", "to": target, "from": source, "divisions": divisions}


def _as_plan(log: list[Json], after: Json) -> Iterator[Act]:
    """An attack from a conquest needs two thirds of the force that the bot had; a move that emptied a
    province takes all there is."""
    forces = iter(
        entry["divisions"] + GARRISON for entry in log if entry["order"] == "attack" and entry["divisions"]
    )
    acts, conquests = list(_as_acts(as_case(log)["orders"])), set[str]()
    last_moves = {act["from"]: act for act in acts if act["do"] == "move"}
    for act in acts:
        if act["do"] == "attack":
            needed = next(forces) * 2 // 3
            if act["from"] in conquests and needed > GARRISON + 1:
                act["if"] = [[act["from"], "at least", needed]]
            conquests.add(act["to"])
        elif (
            act is last_moves.get(act.get("from"))
            and after["provinces"][act["from"]]["divisions"] == GARRISON
        ):
            act["divisions"] = None
        yield act

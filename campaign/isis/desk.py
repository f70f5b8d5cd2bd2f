"""Isis Space behind the campaign's `Desk`. A turn is a month.

A step's lore holds the scenario's `menus`, and for each empire its last `reports`, the `habits` that it has
seen in all its combats, and the `names` of its fleets.
"""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice

import numpy as np
from PIL import Image

from ...agents.agent import Agent
from ...display.entry import Entry
from ...display.isis import picture
from ...display.isis.frames import seat_names
from ...engine.games import adjudicate
from ...engine.inputs import InputError, Json, validate
from ...engine.isis.fog import fogged
from ...engine.isis.recall import alone, recall, tally_habits
from ...engine.isis.scenario import IsisScenario, Menus, from_position
from ...envs.batch import Batch
from ...envs.isis.batch import IsisBatch
from ...envs.isis.public import LONG_TIME
from ..desk import Dice, Past, Step
from ..document import Block, Bullets, Table
from ..scribe import Act
from . import books
from . import tables as layout
from .acts import as_acts, as_orders
from .scribe import IsisScribe

CALENDAR = "month"
scribe, from_books = IsisScribe, books.from_books


def opening(scenario: IsisScenario, batch: Batch) -> Step:
    position = batch.position(0)
    reports = {name: batch.message(0, seat)["report"] for seat, name in enumerate(seat_names(position))}
    lore = {"menus": scenario.menus.model_dump(), "reports": reports, "habits": {}, "names": {}}
    return Step(position["month"], position, lore)


def seats_due(position: Json) -> list[str]:
    return [empire["name"] for empire in position["empires"] if not empire["out"]]


def seen_by(step: Step, reader: str | None) -> Json:
    seen = step.position if reader is None else fogged(step.position, reader)
    names = step.lore["names"]
    return seen | {
        "fleets": [
            fleet | names.get(fleet["empire"], {}).get(str(fleet["number"]), {}) for fleet in seen["fleets"]
        ]
    }


def ask_bot(agent: Agent, past: Past, seat: str, luck: int, dice: Dice | None) -> list[Act]:
    """The bot sits in a game that holds nothing but its own pieces and what is public."""
    steps = list(islice(past(), LONG_TIME + 1))[::-1]  # an observation tells no older months apart
    now, messages = steps[-1], [_message(step, seat) for step in steps]
    seen, number = messages[-1]["position"], seat_names(now.position).index(seat)
    position = from_position(alone(seen), "the campaign").opening
    batch = IsisBatch(
        IsisScenario("the campaign", position, validate(Menus, now.lore["menus"])), 1, luck, autoreset=False
    )
    batch.reset()
    recall(position, batch.arrays, batch.knowledge, messages, now.lore["habits"].get(seat))
    batch.refresh(np.arange(1))
    agent.recall(batch, 0, number, _earlier_messages(past, seat))
    actions, orders, history = batch.default_actions(), {}, batch.watch(0)
    agent.decide(batch, np.array([number]), actions, orders)
    batch.step(actions, orders)  # only to turn its choices into orders
    return list(filter(IsisScribe(seen, seat).can_stand, as_acts(history.turns[0]["orders"][seat], seen)))


def _message(step: Step, seat: str) -> Json:
    return {"seat": seat, "position": seen_by(step, seat), "report": step.lore["reports"][seat]}


def _earlier_messages(past: Past, seat: str) -> Iterator[Json]:
    """Only a program reads them, so only then are they loaded."""
    yield from reversed([_message(step, seat) for step in islice(past(), 1, None)])


def play(step: Step, acts: dict[str, list[Act]], dice: Dice) -> Step:
    if dice.rolls is not None:
        raise InputError("Isis Space has no dice")
    orders = {seat: as_orders(given)[0] for seat, given in acts.items()}
    result = adjudicate({"position": step.position, "orders": orders})
    reports, habits, names = result["reports"], step.lore["habits"], deepcopy(step.lore["names"])
    for seat, given in acts.items():
        names.setdefault(seat, {}).update(
            {str(act["piece"]): {"name": act["value"]} for act in given if act["do"] == "name"}
        )
    habits = {seat: tally_habits(habits.get(seat), report) for seat, report in reports.items()}
    lore = step.lore | {"reports": reports, "habits": habits, "names": names}
    record = {"position": step.position, "orders": orders, "reports": reports, "notes": result["notes"]}
    return Step(step.turn + 1, result["position"], lore, result["ranks"], record=record)


def news(entries: list[Entry]) -> list[Block]:
    """Each combat is followed by the table of its rounds."""
    blocks, lines = list[Block](), list[str]()
    for entry in entries:
        lines.append(entry.text)
        if entry.table:
            blocks += [Bullets(lines), Table(entry.table[0], entry.table[1:])]
            lines = []
    return [*blocks, Bullets(lines)] if lines else blocks


def hitches(step: Step, scribe: IsisScribe) -> list[str]:
    return scribe.explain(step.acts[scribe.seat], step.record["notes"][scribe.seat])


def sightings(step: Step, reader: str) -> list[Block]:
    return layout.scans(step.lore["reports"][reader]) if reader in step.lore["reports"] else []


def tables(step: Step, reader: str | None) -> list[Block]:
    blocks = layout.holdings(seen_by(step, reader))
    if reader is not None:
        return blocks + sightings(step, reader)
    return blocks + [
        block
        for seat, report in step.lore["reports"].items()
        for block in layout.scans(report, f" of {seat}")
    ]


def still(step: Step, reader: str | None) -> Image.Image:
    return picture.draw(seen_by(step, reader), step.lore["reports"].get(reader))


def amended(step: Step, piece: str, values: dict[str, str]) -> Json:
    return books.amend(deepcopy(step.position), seen_by(step, None), piece, values)


def fixtures(position: Json) -> Json:
    return {
        "month": position["month"],
        "empires' names": seat_names(position),
        "empires that are out": seats_due(position),
        "board": [position[key] for key in ("board", "grid", "well")],
        "systems' names or sectors": [(system["name"], system["sector"]) for system in position["systems"]],
    }

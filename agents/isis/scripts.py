"""The Isis script: one month's thinking, from one seat's View."""

import numpy as np

from ...engine.isis.constants import BELLEVIDIUM
from ...engine.isis.knowledge import Knowledge, view_at
from ...engine.isis.state import Games
from ...engine.kernel import entry
from ...engine.records import Array, zeros
from ...envs.isis import actions
from ...envs.isis.actions import FLEET_HEADS, Menus
from ...envs.isis.batch import IsisBatch
from ...envs.isis.intents import destination_of
from .council import Council, Duty, Objective
from .logistics import load_fleets, run_systems, send_scouts
from .magic import cast_spells
from .strategy import deploy_fleets
from .tactics import choose_plans


def play(batch: IsisBatch, rows: Array, styles: Array, luck: Array, choices: Array) -> None:
    """Fill in these rows of `choices`. `styles` has one record, or one for each game."""
    count, fleets, systems = len(rows), batch.arrays.battles.shape[2], batch.arrays.systems.shape[1]
    notes = (
        zeros(Objective, count, systems),
        zeros(Duty, count, fleets),
        np.empty((count, fleets, systems), np.float32),
        np.empty((count, systems, 4), np.int64),
    )
    known = (batch.arrays, batch.knowledge, batch.menus)
    _think(np.arange(count), rows, *known, styles, luck, notes, choices, threads=batch.threads)


@entry
def _think(
    index: int,
    rows: Array,
    games: Games,
    knowledge: Knowledge,
    menus: Menus,
    styles: Array,
    luck: Array,
    notes: tuple[Array, Array, Array, Array],
    choices: Array,
) -> None:
    row = rows[index]
    game, seat = divmod(row, games.empires.shape[1])
    view, style, chosen = (
        view_at(games, knowledge, game, seat),
        styles[min(game, len(styles) - 1)],
        choices[row],
    )
    council = Council(
        style, luck[row], notes[0][index], notes[1][index], notes[2][index], notes[3][index], chosen
    )
    for head in range(len(chosen)):
        chosen[head] = 0
    load_fleets(view, council, menus, False)
    deploy_fleets(view, council)
    load_fleets(view, council, menus, True)
    for slot in range(len(view.fleets)):
        duty, move = council.duties[slot], chosen[slot * FLEET_HEADS + actions.MOVE]
        duty.destination = destination_of(
            view, view.fleets[slot], move, duty.cargo[BELLEVIDIUM] > 0, menus.width
        )
    run_systems(view, council)
    send_scouts(view, council)
    choose_plans(view, council, menus)
    cast_spells(view, council)

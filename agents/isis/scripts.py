"""The Isis script: one month's thinking, from one seat's View."""

import numpy as np

from ...engine.bulk import fill_bytes, prefetch
from ...engine.isis.constants import BELLEVIDIUM
from ...engine.isis.knowledge import Knowledge, prefetch_knowledge, view_at
from ...engine.isis.state import Games
from ...engine.kernel import Scratch, entry, shared_row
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


def play(batch: IsisBatch, rows: Array, styles: Array, picks: Array, luck: Array, choices: Array) -> None:
    """Fill in these rows of `choices`. Each row plays the style that it `picks`, counting round the list."""
    fleets, systems = batch.layout.blocks["routes"].shape
    notes = (
        zeros(Objective, systems),
        zeros(Duty, fleets),
        np.zeros((fleets, systems)),
        np.zeros((systems, 4), np.int64),
    )
    known = batch.arrays, batch.knowledge, batch.placed_menus
    batch.device.run(_think, rows, *known, styles, picks, luck, Scratch(notes), choices)


@entry
def _think(
    row: int,
    games: Games,
    knowledge: Knowledge,
    menus: Menus,
    styles: Array,
    picks: Array,
    luck: Array,
    notes: Scratch,
    choices: Array,
) -> None:
    game, seat = divmod(row, games.empires.shape[1])
    upcoming = min(game + 1, len(games.state) - 1)
    prefetch(view_at(games, knowledge, upcoming, seat).fleets)
    prefetch_knowledge(knowledge, upcoming, seat)
    view, style, chosen = (
        view_at(games, knowledge, game, seat),
        styles[shared_row(styles, picks[row])],
        choices[row],
    )
    objectives, duties, appeal, unspent = notes.arrays
    council = Council(style, luck[row], objectives, duties, appeal, unspent, chosen)  # pyright: ignore[reportArgumentType]
    fill_bytes(chosen, 0)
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

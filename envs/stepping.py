"""The parts of a step that are the same for every game. Each game's `step` kernel calls them.

A usual step is a single launch. Where Python has work to do in between, the phases are launched apart.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ..engine.bulk import fill_bytes, where_nonzero
from ..engine.kernel import small_kernel
from ..engine.records import Array, Int64, Table
from ..engine.rng import Key, mix
from .seen import Seen

# The phases, in order.
CHECK = 1  # the actions, against the last masks
ORDER = 2  # turn choices into orders
PLAY = 4
SETTLE = 8  # ranks and rewards
AUTORESET = 16  # restart the games that this step ended
RESTART = 32
SEAT = 64  # say who acts next
OBSERVE = 128

MAP_KEY, DICE_KEY, LUCK_KEY = range(3)


class Place:
    """What a batch knows of one of its places, whichever game is in it."""

    number: Int64  # of its game: it decides the map, dice and luck
    steps: Int64  # taken in this game
    luck_key: Annotated[Key, np.uint64]  # a restored game brings its own
    next_number: Int64
    started: Int64  # games, since the batch was seeded
    epoch: Int64  # goes up whenever the place gets another game


class Ledger(NamedTuple):
    places: Array
    keys: Array  # by MAP_KEY, DICE_KEY and LUCK_KEY
    head_starts: Array
    payouts: Array  # [rank, how many seats have it]
    choices: Array  # [games, actors, heads]: those that this step plays


class Step(NamedTuple):
    phases: int
    actions: Array
    masks: Array  # those that the actions answer
    seen: Seen  # to be filled in


Seats = Table[Any]  # a game's empires or factions, each with its `rank`


@small_kernel
def is_playing(seats: Seats) -> bool:
    playing = False
    for seat in seats:
        playing |= seat.rank == 0
    return playing


@small_kernel
def check_choices(ledger: Ledger, step: Step, index: int, seats: Seats, first_actor: int) -> None:
    """Keep the legal choices; the others become 0, the default, and are counted. Note the ranks so far."""
    starts = ledger.head_starts
    for seat in range(len(seats)):
        step.seen.ranks[index, seat] = seats[seat].rank
    for actor in range(step.actions.shape[1]):
        chosen, mask, kept = (
            step.actions[index, actor],
            step.masks[index, actor],
            ledger.choices[index, actor],
        )
        fill_bytes(kept, 0)
        replaced = 0
        for head in where_nonzero(chosen):
            choice = chosen[head]
            if 0 < choice < starts[head + 1] - starts[head] and mask[starts[head] + choice]:
                kept[head] = choice
            else:
                replaced += 1
        step.seen.masked_choices[index, actor] = replaced * (seats[first_actor + actor].rank == 0)


@small_kernel
def settle(ledger: Ledger, seen: Seen, index: int, seats: Seats) -> None:
    """Pay each seat that has got its rank since `check_choices`."""
    played = False
    for seat in range(len(seats)):
        rank, was_playing, equals = seats[seat].rank, seen.ranks[index, seat] == 0, 0
        for other in seats:
            equals += other.rank == rank
        done = was_playing & (rank > 0)
        seen.ranks[index, seat], seen.done[index, seat] = rank, done
        seen.reward[index, seat] = ledger.payouts[rank, equals] if done else 0.0
        played |= was_playing
    seen.over[index] = played and not is_playing(seats)
    ledger.places[index].steps += played


@small_kernel
def restarts(step: Step, index: int) -> bool:
    return step.phases & RESTART > 0 or (step.phases & AUTORESET > 0 and step.seen.over[index])


@small_kernel
def number_next_game(ledger: Ledger, index: int) -> Key:
    """Returns the key of its dice."""
    place: Place = ledger.places[index]
    place.number, place.steps, place.luck_key = place.next_number, 0, ledger.keys[LUCK_KEY]
    place.started += 1
    place.epoch += 1
    place.next_number = index + len(ledger.places) * place.started
    return mix(ledger.keys[DICE_KEY], place.number)


@small_kernel
def seat_actors(seen: Seen, index: int, seats: Seats, first_actor: int) -> None:
    for actor in range(seen.seat.shape[1]):
        seen.seat[index, actor] = first_actor + actor
        seen.acting[index, actor] = seats[first_actor + actor].rank == 0

"""Other actions that the learner might have taken, tried against the same orders of its rivals.

Much of what follows an action is the rivals' doing. Actions that meet the same orders differ only by their
own merit, so a few of them teach as much as many samples do.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents.network import Choices
from ..engine.records import Array
from ..envs.batch import Batch
from .advantage import Moment


class Rehearsals(NamedTuple):
    chosen: Tensor  # [rehearsals, live heads]
    log_probs: Tensor
    worth: Tensor  # [rehearsals, samples]: the reward to expect after each


class Alternatives(NamedTuple):
    chosen: Tensor
    log_probs: Tensor
    advantages: Tensor  # [1 + rehearsals, samples]: the first row is added to the played action's own


def rehearse(
    batch: Batch,
    rows: Array,
    choices: Choices,
    actions: Array,
    uniforms: Tensor,
    appraise: Callable[[Tensor], Tensor],
) -> Rehearsals:
    """`actions` holds what every seat is to play. `appraise` gives the discounted values of next states."""
    chosen, (games, seats), worth = choices.sample(uniforms), np.divmod(rows, batch.seats), list[Tensor]()
    # Where the learner has several seats, they rehearse in shifts, so that the others' orders stay.
    shift_of = np.arange(len(rows)) - np.searchsorted(games, games)
    shifts = [np.flatnonzero(shift_of == shift) for shift in range(shift_of.max() + 1)]
    previews = [batch.previewer(games[shift], seats[shift]) for shift in shifts]
    in_order, put = torch.as_tensor(np.concatenate(shifts).argsort(), device=chosen.device), batch.device.put
    for alternative in chosen:
        made = put(choices.as_actions(alternative, len(rows), len(batch.heads)).to(batch.device.memory))
        outcomes = []
        for shift, preview in zip(shifts, previews, strict=True):
            tried = batch.device.copy(actions)
            batch.by_row(tried)[put(rows[shift])] = made[put(shift)]
            outcomes.append([torch.as_tensor(part, device=chosen.device) for part in preview(tried)])
        states, reward, done = (torch.cat(parts)[in_order] for parts in zip(*outcomes, strict=True))
        worth.append(torch.where(done, reward, appraise(states)))
    return Rehearsals(chosen, choices.log_prob(chosen), torch.stack(worth))


def compare(rehearsals: Rehearsals, moment: Moment, following: Moment, discount: float) -> Alternatives:
    """The first step of the played action's advantage gives way to a comparison among all that were tried."""
    next_values = np.zeros_like(moment.reward)
    next_values[following.chairs] = following.values
    played = (moment.reward + discount * next_values * ~moment.done)[moment.chairs]
    played, expected = (torch.as_tensor(part).to(rehearsals.worth) for part in (played, moment.values))
    worth = torch.cat([played[None], rehearsals.worth])
    advantages = (worth - worth.mean(0)) / len(rehearsals.worth)
    advantages[0] -= played - expected
    return Alternatives(rehearsals.chosen, rehearsals.log_probs, advantages)

"""Other actions that the learner might have taken, tried against the same orders of its rivals.

Much of what follows an action is the rivals' doing. Actions that meet the same orders differ only by their
own merit, so a few of them teach as much as many samples do.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents.learned import play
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
    appraise: Callable[[Array], Tensor],
) -> Rehearsals:
    """`actions` holds the rivals' choices. `appraise` gives the discounted values of next states."""
    chosen, tried, worth = choices.sample(uniforms), batch.device.copy(actions), list[Tensor]()
    preview = batch.previewer(rows // batch.seats, rows % batch.seats)
    for alternative in chosen:
        play(choices, alternative, batch, rows, tried)
        states, *results = preview(tried)
        reward, done = (torch.as_tensor(result, device=chosen.device) for result in results)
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

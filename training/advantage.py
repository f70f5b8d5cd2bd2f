"""Generalised advantage estimation for seats that need not act at every step."""

from typing import NamedTuple

import numpy as np

from ..engine.records import Array
from .config import TrainingConfig


class Estimates(NamedTuple):
    advantages: Array
    returns: Array
    known: Array  # false where the rollout ended before anything came of the decision


class Moment(NamedTuple):
    """One step of a batch. A *chair* is `game * seats + seat`."""

    chairs: Array  # of the learner's decisions
    turns: Array  # the month or round of each
    values: Array
    reward: Array  # for every chair, from this step, whoever acted
    done: Array
    ends_traces: bool = False  # earlier decisions rely on its values, and hear nothing of what followed


def estimate_advantages(moments: list[Moment], config: TrainingConfig) -> list[Estimates]:
    """For all moments but the last, which only has values.

    A decision earns all that its seat is given until its next one, also during other seats' turns.
    """
    *played, last = moments
    next_value, next_advantage, next_error, next_turn, earned = np.zeros((5, len(last.reward)), np.float32)
    followed = np.zeros(len(last.reward), bool)  # by a later decision of that chair, or by its game's end
    next_value[last.chairs], next_turn[last.chairs], followed[last.chairs] = last.values, last.turns, True
    estimates = []
    for chairs, turns, values, reward, done, ends_traces in reversed(played):
        next_value[done] = next_advantage[done] = next_error[done] = earned[done] = 0
        followed |= done
        earned += reward
        waited = np.maximum(next_turn[chairs] - turns, 0)
        discount, trace = config.discount**waited, config.decision_lambda * config.turn_lambda**waited
        known = followed[chairs]
        surprise = earned[chairs] + discount * next_value[chairs] - values
        advantages = ((surprise + discount * trace * next_advantage[chairs]) * known).astype(np.float32)
        next_error[chairs] = (surprise + discount * config.value_lambda**waited * next_error[chairs]) * known
        estimates.append(Estimates(advantages, values + next_error[chairs], known))
        next_value[chairs], next_advantage[chairs], next_turn[chairs] = values, advantages, turns
        earned[chairs], followed[chairs] = 0, True
        if ends_traces:
            next_advantage[chairs] = next_error[chairs] = 0
    return estimates[::-1]

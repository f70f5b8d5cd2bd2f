"""What a rollout leaves to learn from."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .advantage import Estimates
from .rehearsal import Alternatives

Encode = Callable[[Tensor, Tensor], Any]


class Decisions(NamedTuple):
    """What the learner did, with a row for each sample."""

    chosen: Tensor  # [samples, heads]
    log_probs: Tensor
    taught: Tensor  # the teacher's choices, if there is one
    suspense: Tensor


class Target(NamedTuple):
    """For the critic."""

    state: Any  # encoded
    returns: Tensor
    known: Tensor


class Minibatch(NamedTuple):
    observed: Any  # encoded
    decisions: Decisions
    advantages: Tensor
    target: Target  # after sifting it is of other samples, and all are known
    alternatives: Alternatives | None = None
    rests: Target | None = None  # seats at the end of their turns


class Unencoded(NamedTuple):
    observation: Tensor
    mask: Tensor
    state: Tensor
    scripted_rivals: Tensor


def sift(
    steps: Sequence[tuple[Unencoded, Decisions, Estimates]],
    kept: int,
    encoders: tuple[Encode, Encode],
    random: np.random.Generator,
) -> list[Minibatch]:
    """A minibatch for each step, but smaller. The policy learns from the largest advantages, which hold most
    of what there is to learn. That choice would bias the critic, so it gets samples drawn at random."""
    views, decisions, outcomes = zip(*steps, strict=True)
    seen, made = (list(map(torch.cat, zip(*parts, strict=True))) for parts in (views, decisions))
    advantages, returns, known = map(np.concatenate, zip(*outcomes, strict=True))
    drawn, kept = random.permutation(np.flatnonzero(known)), max(kept, len(steps))
    telling = random.permutation(drawn[np.argpartition(np.abs(advantages[drawn]), -kept)[-kept:]])
    picks, advantages, returns, known = (
        torch.as_tensor(array, device=seen[0].device)
        for array in (np.stack([telling, drawn[:kept]]), advantages, returns, known)
    )
    (observation, mask, state, rivals), (encode, encode_state) = seen, encoders
    return [
        Minibatch(
            encode(observation[acted], mask[acted]),
            Decisions(*(part[acted] for part in made)),
            advantages[acted],
            Target(encode_state(state[judged], rivals[judged]), returns[judged], known[judged]),
        )
        for acted, judged in picks.tensor_split(len(steps), 1)
    ]

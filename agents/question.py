"""One seat's decision under search: what to try, and what the trials have shown."""

import numpy as np
import torch

from ..engine.records import Array
from .network import MASKED_LOGIT, Choices, HeadGroup

_LEAST_CHANCE = 0.02  # a choice that the policy finds less likely is not worth a trial
_CURIOSITY = 1.5  # the temperature at which candidates are drawn


class Question:
    def __init__(self, logits: Array) -> None:
        """`logits` is [heads, choices]. A head is open if more than one of its choices is worth a trial."""
        self._logits = logits
        self._likely = logits >= logits.max(1, keepdims=True) + np.log(_LEAST_CHANCE)
        self.open_heads = np.flatnonzero(self._likely.sum(1) > 1)
        self._counts, self._sums = np.zeros((2, len(self.open_heads), logits.shape[1]))
        self._squares, self._comparisons = 0.0, 0

    def candidates(self, worlds: int, most: int, random: np.random.Generator) -> Array:
        """[worlds, candidates, heads]"""
        logits, open_heads = self._logits, self.open_heads
        if len(logits) == 1:  # then its best few choices can all be tried in every world
            best = np.argsort(-logits[0], kind="stable")[: min(most, self._likely.sum())]
            return np.tile(best[:, None], (worlds, 1, 1))
        candidates = np.tile(logits.argmax(1).astype(np.int16), (worlds * most, 1))
        leanings = np.where(self._likely, logits / _CURIOSITY, MASKED_LOGIT)[open_heads]
        candidates[:, open_heads] = draw(leanings, random.random((len(candidates), len(open_heads))))
        return candidates.reshape(worlds, most, -1)

    def hear(self, candidates: Array, worth: Array) -> None:
        """`worth` is [worlds, candidates]. Heads are drawn apart, so every trial tells of all of them."""
        edges, (heads, choices) = (worth - worth.mean(1, keepdims=True)).ravel(), self._counts.shape
        cells = candidates[..., self.open_heads].reshape(-1, heads) + choices * np.arange(heads)
        for total, weights in ((self._counts, None), (self._sums, edges.repeat(heads))):
            total += np.bincount(cells.ravel(), weights, total.size).reshape(total.shape)
        self._squares += edges @ edges
        self._comparisons += worth.size - len(worth)

    def gains(self, usual_gain: float) -> Array:
        """[open heads, choices]: how much better than others in the same world the trials with a choice did.

        Few or noisy trials count for less.
        """
        unexplained = self._squares - (self._sums**2 / np.maximum(self._counts, 1)).sum(1, keepdims=True)
        freedom = self._comparisons + 1 - np.count_nonzero(self._counts, 1, keepdims=True)
        noise = unexplained / np.maximum(freedom, 1)
        return self._sums / np.maximum(self._counts + noise / usual_gain**2, 1)


def draw(logits: Array, uniforms: Array) -> Array:
    """`Choices.sample` for a table with a row for each head."""
    choices = Choices([HeadGroup(torch.as_tensor(logits.T), torch.arange(len(logits)))])
    return choices.sample(torch.as_tensor(uniforms)).numpy().astype(np.int16)

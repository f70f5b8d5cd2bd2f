"""What a game's networks must be, and the one distribution over all of an action's heads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..engine.games import game_module
from ..envs.batch import Batch
from ..envs.layout import feature_names

MASKED_LOGIT = -1e4  # finite, so that entropy needs no special case
SCRIPTED_RIVALS = "scripted_rivals"  # their share of the other seats: a critic's chances depend on it
_NEVER = -40.0  # a log-probability
_LEAST_CHANCE = torch.tensor(_NEVER).exp().item()
_SMALL = 0.01  # output layers start small, so that every choice starts about as likely


class HeadGroup(NamedTuple):
    """Live heads with equally many choices. Choices come first, as torch is slow along a short last axis."""

    logits: Tensor  # [choices, live heads], MASKED_LOGIT added where masked
    places: Tensor  # [live heads]: sample * heads + head


class Policy(nn.Module, ABC):
    """Built from its sizes alone, so that it fits any map. Heads that it leaves out take their default."""

    def __init__(self, width: int, depth: int = 0) -> None:
        """`depth` is how many more times each piece is reconsidered in the light of the others."""
        super().__init__()
        self.width, self.depth = width, depth

    @staticmethod
    @abstractmethod
    def encoder(batch: Batch) -> Callable[[Tensor, Tensor], Any]:
        """A function from observations and masks to the input of `forward`. It reads no secret of `batch`.

        Whatever has no weights belongs here, as it is done once for both acting and learning.
        """

    @abstractmethod
    def forward(self, encoded: Any) -> list[HeadGroup]: ...


class Critic(nn.Module, ABC):
    """Sees everything, so it shares no weights with the policy."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width, self.depth = width, depth

    @staticmethod
    @abstractmethod
    def encoder(batch: Batch) -> Callable[[Tensor, Tensor], Any]:
        """A function to the input of `forward`, from all-seeing states and each one's SCRIPTED_RIVALS."""

    @staticmethod
    def shortcut(batch: Batch) -> Callable[[Any, Tensor], Any] | None:
        """Where nothing is hidden: the same, but from the policy's input, which saves encoding it twice."""
        return None

    @abstractmethod
    def forward(self, encoded: Any) -> Tensor:
        """The expected reward of each state's seat."""


def new_policy(game: str, width: int, depth: int = 0) -> Policy:
    return game_module("agents", game, "network").POLICY(width, depth)


def new_critic(game: str, width: int, depth: int = 0) -> Critic:
    return game_module("agents", game, "network").CRITIC(width, depth)


class NamedLinear(nn.Linear):
    """Reads features. A checkpoint stores their names, so a feature added later starts with zero weights."""

    def __init__(self, features: Sequence[str], width: int) -> None:
        super().__init__(len(features), width)
        self.features = list(features)


def qualified_names(*records: type) -> list[str]:
    return [f"{record.__name__}.{name}" for record in records for name in feature_names(record)]


class OutputLayer(nn.Linear):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        with torch.no_grad():
            self.weight.mul_(_SMALL)
            self.bias.zero_()


class Refinement(nn.Module):
    """Corrects what is thought of each piece, from its news and from the whole."""

    def __init__(self, width: int, news: int, whole: int) -> None:
        super().__init__()
        self.read, self.brief = nn.Linear(width + news, width, bias=False), nn.Linear(whole, width)
        self.correct = OutputLayer(width, width)

    def forward(
        self, pieces: Tensor, news: Sequence[Tensor], whole: Tensor, sample: Tensor | None = None
    ) -> Tensor:
        """Pieces are [samples, pieces, width], or else flat, with the `sample` of each."""
        briefing = self.brief(whole)
        briefing = briefing[:, None] if sample is None else briefing.index_select(0, sample)
        return pieces + self.correct((self.read(torch.cat([pieces, *news], -1)) + briefing).relu_())


class Review(nn.Sequential):
    """Corrects what is thought of the whole, from its pieces' news."""

    def __init__(self, width: int, news: int) -> None:
        super().__init__(nn.Linear(width + news, width), nn.ReLU(), OutputLayer(width, width))

    def forward(self, whole: Tensor, *news: Tensor) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        return whole + super().forward(torch.cat([whole, *news], 1))


def sum_by(index: Tensor, rows: Tensor, count: int) -> Tensor:
    return rows.new_zeros(count, *rows.shape[1:]).index_add_(0, index, rows)


def mask_logits(mask: Tensor) -> Tensor:
    """What to add to logits: 0 where a mask allows a choice."""
    return (1 - mask.float()) * MASKED_LOGIT


class Choices:
    """Independent choices for the live heads of many samples. Results have an entry for each live head."""

    def __init__(self, groups: Sequence[HeadGroup]) -> None:
        self._log_probs = [group.logits.log_softmax(0, torch.float32) for group in groups]
        self._sizes = [len(group.places) for group in groups]
        self.places = torch.cat([group.places for group in groups])

    def sample(self, uniforms: Tensor) -> Tensor:
        """The choices on which these numbers from 0 to 1 fall. A masked choice has no width to fall on.

        Here and in `log_prob`, a leading axis runs over several draws.
        """
        chosen = []
        for log_probs, uniform in zip(self._log_probs, uniforms.split(self._sizes, -1), strict=True):
            below = _probabilities(log_probs).cumsum(0)
            points = uniform * below[-1] * (1 - 1e-6)
            chosen.append((below <= points.unsqueeze(-2)).sum(-2, dtype=torch.int16))
        return torch.cat(chosen, -1).long()

    def log_prob(self, chosen: Tensor) -> Tensor:
        parts = zip(self._log_probs, torch.atleast_2d(chosen.long()).split(self._sizes, 1), strict=True)
        return torch.cat([log_probs.gather(0, part) for log_probs, part in parts], 1).view(chosen.shape)

    def entropy(self) -> Tensor:
        return -torch.cat([(_probabilities(log_probs) * log_probs).sum(0) for log_probs in self._log_probs])

    def as_actions(self, chosen: Tensor, samples: int, heads: int) -> Tensor:
        return self.by_head(chosen.to(torch.int16), samples, heads)

    def by_head(self, values: Tensor, samples: int, heads: int) -> Tensor:
        """The live heads' values as [samples, heads], with 0 for the others."""
        return values.new_zeros(samples * heads).index_copy_(0, self.places, values).view(samples, heads)

    def live(self, table: Tensor) -> Tensor:
        """The inverse of `by_head`."""
        return table.flatten().index_select(0, self.places)


def _probabilities(log_probs: Tensor) -> Tensor:
    # `exp` is many times slower where it underflows, as it does for every masked choice.
    return log_probs.clamp(min=_NEVER).exp() - _LEAST_CHANCE

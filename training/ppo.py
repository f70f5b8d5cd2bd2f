"""Learning from a rollout: PPO, the critic's error, and imitation of a teacher."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..agents.network import MASKED_LOGIT, Choices, Critic, Policy
from .cluster import Cluster
from .config import TrainingConfig
from .minibatch import Minibatch, Target
from .optimiser import Soap
from .revival import revive_units
from .rollout import low_precision

_MOST_GRADIENT = 1.0
_LEAST_SUSPENSE = 0.03
_STEPS_BETWEEN_REVIVALS = 400
_LAST_REVIVAL = 0.8  # of a run: later, a new unit would not have time to learn
_REST_WEIGHT = 3.0  # a turn has many decisions but one end, on whose value they all lean


class Lesson(NamedTuple):
    """What the schedule asks for at one time in a run."""

    cloning: bool
    learning_rate: float
    imitation: float
    teacher_plays: float
    entropy: float = 0.0
    revives: bool = True


def lesson_at(config: TrainingConfig, minutes: float, cloning_minutes: float) -> Lesson:
    if minutes < cloning_minutes:
        left = 1 - minutes / cloning_minutes
        # The learner takes over as it improves, so that it is also taught how to mend its own mistakes.
        return Lesson(True, config.cloning_learning_rate * min(0.1 + 2 * left, 1), 1.0, max(2 * left - 1, 0))
    done = min((minutes - cloning_minutes) / max(config.minutes - cloning_minutes, 1e-9), 1)
    rate = config.learning_rate + done * (config.final_learning_rate - config.learning_rate)
    pull = config.imitation if config.teacher else 0.0
    imitation = pull * max(1 - done / max(config.imitation_share, 1e-9), 0)
    final_entropy = config.entropy if config.final_entropy is None else config.final_entropy
    entropy = config.entropy + done * (final_entropy - config.entropy)
    return Lesson(False, rate, imitation, 0.0, entropy, done < _LAST_REVIVAL)


class Learner(nn.Module):
    def __init__(self, policy: Policy, critic: Critic, config: TrainingConfig, cluster: Cluster) -> None:
        super().__init__()
        self.policy, self.critic, self._config, self._cluster = policy, critic, config, cluster
        self.to(config.device)
        self.optimiser = Soap(self.parameters())
        self._steps = 0
        self._loss: Callable[..., Any] = cluster.sharing_gradients(self)

    def learn(
        self,
        minibatches: list[Minibatch],
        lesson: Lesson,
        random: np.random.Generator,
        crew: Executor,
        at_once: int,
    ) -> dict[str, float]:
        """A step takes `at_once` minibatches, a thread to each. Returns the means of the losses."""
        if not (count := int(self._cluster.least(len(minibatches)))):  # every process must take as many steps
            return {}
        self.optimiser.param_groups[0]["lr"] = lesson.learning_rate
        advantages = torch.cat([minibatch.advantages for minibatch in minibatches])
        advantages = advantages[torch.cat([minibatch.target.known for minibatch in minibatches])]
        centre, spread = advantages.mean(), advantages.std(correction=0).clamp(min=0.05)
        networks = [list(network.parameters()) for network in (self.policy, self.critic)]
        figures = list[dict[str, Tensor]]()

        def add_gradients(index: int) -> dict[str, Tensor]:
            with low_precision(self._config.device):
                loss, seen = self._loss(minibatches[index], lesson, centre, spread)
            (loss / at_once).backward()
            return seen

        for _ in range(self._config.epochs):
            order = random.permutation(len(minibatches))[:count]
            for start in range(0, count, at_once):
                self.optimiser.zero_grad()
                figures += crew.map(add_gradients, order[start : start + at_once])
                for weights in networks:
                    nn.utils.clip_grad_norm_(weights, _MOST_GRADIENT, foreach=True)
                self.optimiser.step()
                self._steps += 1
                if self._steps % _STEPS_BETWEEN_REVIVALS == 0 and lesson.revives:
                    revive_units(self, self.optimiser, self._steps)
        return {name: torch.stack([seen[name] for seen in figures]).mean().item() for name in figures[0]}

    def forward(
        self, minibatch: Minibatch, lesson: Lesson, centre: Tensor, spread: Tensor
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss. Terms of live heads are summed within a sample, as in its action's log-probability."""
        config, made, samples = self._config, minibatch.decisions, len(minibatch.advantages)
        choices = Choices(self.policy(minibatch.observed))
        loss = self._value_error(minibatch.target) / samples
        figures = {"value_loss": loss}
        if minibatch.rests:
            loss = loss + _REST_WEIGHT * self._value_error(minibatch.rests) / samples
        if lesson.imitation:
            taught = choices.log_prob(choices.live(made.taught))
            # A choice that the mask forbids cannot be learnt.
            figures["imitation_loss"] = -(taught * (taught > MASKED_LOGIT / 2)).sum() / samples
            loss = loss + lesson.imitation * figures["imitation_loss"]
        if not lesson.cloning:
            sample_of = choices.places // made.chosen.shape[1]
            chosen, log_probs, advantages = _tried(minibatch, choices, centre)
            advantages = (advantages / spread * minibatch.target.known).index_select(1, sample_of)
            # Each head is clipped apart: the ratio of dozens of heads together would seldom be in range.
            ratios = (choices.log_prob(chosen) - log_probs).exp()
            gain = torch.minimum(
                ratios * advantages, ratios.clamp(1 - config.clip, 1 + config.clip) * advantages
            )
            # Where little is at stake an even bonus would outweigh the game, and elsewhere count for nothing.
            suspense = made.suspense + _LEAST_SUSPENSE
            figures["entropy"] = choices.entropy() @ suspense[sample_of] / samples
            figures["clipped"] = ((ratios - 1).abs() > config.clip).float().mean()
            loss = loss - gain.sum() / samples - lesson.entropy * figures["entropy"]
        return loss, {name: figure.detach() for name, figure in figures.items()}

    def _value_error(self, target: Target) -> Tensor:
        return ((self.critic(target.state) - target.returns).square() * target.known).sum()


def _tried(minibatch: Minibatch, choices: Choices, centre: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each action that was tried: the live heads' choices and log-probabilities, and the advantages."""
    made = minibatch.decisions
    chosen, log_probs = choices.live(made.chosen)[None].long(), choices.live(made.log_probs)[None]
    advantages, others = (minibatch.advantages - centre)[None], minibatch.alternatives
    if not others:
        return chosen, log_probs, advantages
    advantages = torch.cat([advantages + others.advantages[:1], others.advantages[1:]])
    return torch.cat([chosen, others.chosen]), torch.cat([log_probs, others.log_probs]), advantages

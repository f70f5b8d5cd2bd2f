"""TorchRL: every seat of one game, as the group `player`."""

# pyright: reportMissingImports=false

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tensordict.nn import TensorDictModule
from torch import Tensor, distributions, nn
from torchrl.envs import PettingZooWrapper
from torchrl.modules import ProbabilisticActor

from ...agents.network import mask_logits
from ...engine.games import Scenario, load_scenario
from ...engine.inputs import Json
from ...envs.parallel import ParallelEnv

GROUP = "player"
OBSERVATION = (GROUP, "observation", "observation")
MASK = (GROUP, "action_mask")
_LOGITS = (GROUP, "logits")


def make_env(scenario: str | Path | Json | Scenario, seed: int | None = None, **options: Any) -> Any:
    """A seat that waits or is out may only pass, and gets its rank's reward when the game ends.

    The `options` are those of the PettingZoo faces.
    """
    scenario = load_scenario(scenario)
    table = ParallelEnv(scenario.game, scenario, fixed_seats=True, **options)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PettingZoo in TorchRL is tested using")
        return PettingZooWrapper(table, seed=seed, categorical_actions=True)


def make_actor(env: Any, network: nn.Module) -> Any:
    """A policy that obeys the masks. `network` maps an observation to one logit for each entry of a mask."""
    return ProbabilisticActor(
        TensorDictModule(network, in_keys=[OBSERVATION], out_keys=[_LOGITS]),
        in_keys={"logits": _LOGITS, "mask": MASK},
        out_keys=[env.action_key],
        distribution_class=MaskedHeads,
        distribution_kwargs={"heads": env.batch.heads.tolist()},
        return_log_prob=True,
    )


class MaskedHeads(distributions.Independent[distributions.Categorical]):
    """Heads of different sizes as one padded Categorical. TorchRL's MaskedCategorical has one head."""

    def __init__(self, logits: Tensor, mask: Tensor, heads: Sequence[int]) -> None:
        sizes = torch.tensor(heads, device=logits.device)
        real = torch.arange(max(heads), device=logits.device) < sizes[:, None]
        padded = mask_logits(torch.zeros(*logits.shape[:-1], *real.shape, device=logits.device))
        padded[..., real] = logits + mask_logits(mask)
        many = len(heads) > 1
        categorical = distributions.Categorical(logits=padded if many else padded[..., 0, :])
        super().__init__(categorical, int(many))

    @property
    def deterministic_sample(self) -> Tensor:
        return self.mode

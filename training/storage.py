"""A run's folder. One file holds all that resuming needs, so no death can leave it half saved."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..agents.checkpoint import (
    CRITIC_FILE,
    POLICY_FILE,
    align_features,
    describe,
    load_weights,
    read_checkpoint,
    save_critic,
    save_policy,
    write_checkpoint,
)
from ..engine.inputs import InputError, Json, blame, validate
from .config import TrainingConfig
from .optimiser import blank_state
from .pool import Pool
from .ppo import Learner

RUN_FILE = "run.safetensors"


@dataclass
class Tally:
    """How far a run has come. With the config, it decides every schedule and seed."""

    cloning_minutes: float
    seconds: float = 0.0
    samples: int = 0
    games: int = 0
    iterations: int = 0
    trials: int = 0  # for a place among the snapshots
    exploiter_samples: int = 0  # they count among `samples` too


def training_notes(config: TrainingConfig, tally: Tally) -> Json:
    return {"config": config.model_dump(), "tally": asdict(tally)}


def save_run(
    folder: Path, game: str, config: TrainingConfig, tally: Tally, learner: Learner, pool: Pool
) -> None:
    tensors = _prefixed("weights", learner.state_dict())
    for name, weight in learner.named_parameters():
        tensors |= {f"{part}/{name}": tensor for part, tensor in learner.optimiser.state[weight].items()}
    for index, snapshot in enumerate(pool.snapshots):
        tensors |= _prefixed(f"snapshot{index}/policy", snapshot.policy.state_dict(), ".")
    training = training_notes(config, tally)
    opponents = {
        "wins": pool.wins.tolist(),
        "games": pool.games.tolist(),
        "snapshots_taken": pool.snapshots_taken,
        "names": [snapshot.name for snapshot in pool.snapshots],
    }
    description = describe(game, learner.policy, learner, training | {"pool": opponents})
    write_checkpoint(folder / RUN_FILE, description.model_copy(update={"kind": "run"}), tensors)
    save_policy(folder / POLICY_FILE, game, learner.policy, training)
    save_critic(folder / CRITIC_FILE, game, learner.critic)


class SavedRun:
    def __init__(self, folder: Path) -> None:
        self._path = folder / RUN_FILE
        self._description, self._tensors = read_checkpoint(self._path)
        with blame(self._path):
            if self._description.kind != "run":
                raise InputError("holds a policy, not a trainer's state")
            self.config = validate(TrainingConfig, self._description.training.get("config"))
            trials = {"trials": self._description.training["pool"]["snapshots_taken"]}  # in version 2
            self.tally = Tally(**trials | self._description.training["tally"])

    def restore(self, learner: Learner, pool: Pool) -> None:
        saved = self._description.training["pool"]
        with blame(self._path):
            for index in range(min(saved["snapshots_taken"], self.config.snapshots)):
                weights = self._part(f"snapshot{index}", learner)
                load_weights(
                    learner.policy, {name.removeprefix("policy."): weights[name] for name in weights}
                )
                pool.add_snapshot(learner.policy)
            for snapshot, name in zip(pool.snapshots, saved.get("names", ()), strict=False):
                snapshot.name = name
            load_weights(learner, self._part("weights", learner))
        pool.wins, pool.games, pool.snapshots_taken = (
            np.array(saved["wins"]),
            np.array(saved["games"]),
            saved["snapshots_taken"],
        )
        for name, weight in learner.named_parameters():
            state = blank_state(weight)
            stored = {part: self._tensors.get(f"{part}/{name}", blank) for part, blank in state.items()}
            # A layer that has gained features finds its axes anew.
            if all(stored[part].shape == blank.shape for part, blank in state.items()):
                learner.optimiser.state[weight] = {part: state[part].copy_(stored[part]) for part in state}

    def _part(self, prefix: str, learner: torch.nn.Module) -> dict[str, Tensor]:
        named = ((*name.split("/", 1), tensor) for name, tensor in self._tensors.items())
        return align_features(
            learner, self._description, {name: tensor for part, name, tensor in named if part == prefix}
        )


def _prefixed(prefix: str, tensors: dict[str, Tensor], separator: str = "/") -> dict[str, Tensor]:
    return {f"{prefix}{separator}{name}": tensor for name, tensor in tensors.items()}

"""From a MaskablePPO model to a checkpoint that plays without Stable-Baselines3 or pickle."""

from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from torch import nn

from ...agents.checkpoint import save_policy
from ...agents.flat import Activation, FlatPolicy, FlatShape, input_names
from ...agents.network import Policy
from ...engine.games import Scenario, load_scenario
from ...engine.inputs import InputError, Json, blame
from ...envs.batch import Batch, make_batch
from ...envs.spaces import action_space, observation_space
from .policy import StarseatPolicy

_TRIAL_GAMES, _TRIAL_STEPS = 4, 4


def export(model: MaskablePPO, scenario: str | Path | Json | Scenario, path: str | Path) -> None:
    """Write a checkpoint, which is then an AGENT. `scenario` is the one that the model was trained on."""
    scenario = load_scenario(scenario)
    training = {"library": "sb3", "scenario": scenario.name, "samples": model.num_timesteps}
    save_policy(Path(path), scenario.game, seat_policy(model, scenario), training)


def load_model(path: str | Path, allow_code: bool = False) -> MaskablePPO:
    """Stable-Baselines3 saves pickles, and reading a pickle runs whatever code its author put in it."""
    with blame(path):
        if not Path(path).is_file():
            raise InputError("is not a file")
        if not allow_code:
            raise InputError(
                "a Stable-Baselines3 zip holds pickles, so reading it can run any code; "
                "add --allow-code if you made it or trust who did"
            )
        try:
            return MaskablePPO.load(path, device="cpu")
        except Exception as error:  # unpickling can raise anything
            raise InputError(f"is not a MaskablePPO model that can be loaded here: {error}") from None


def seat_policy(model: MaskablePPO, scenario: Scenario) -> Policy:
    """The model's own network if it is the game's, or else a checked copy of its plain one."""
    batch = make_batch(scenario, _TRIAL_GAMES)
    if model.action_space != action_space(batch):
        raise InputError(f"the model's actions are not those of {scenario.name}")
    if _is_normalised(model):
        raise InputError("the model's observations went through VecNormalize; train with norm_obs=False")
    if isinstance(model.policy, StarseatPolicy):
        return model.policy.policy
    keys = _keys_read(model.observation_space, batch)
    policy = _copy_plain(model, batch, keys)
    _check_copy(model, policy, batch, keys)
    return policy


def _is_normalised(model: MaskablePPO) -> bool:
    if wrapper := model.get_vec_normalize_env():
        return wrapper.norm_obs
    # A saved model has lost its wrappers, but keeps its last observation from both sides of that one.
    both: tuple[Any, Any] = (model._last_original_obs, model._last_obs)
    raw, shown = (list(kept.values()) if isinstance(kept, dict) else [kept] for kept in both)
    return raw[0] is not None and not all(map(np.array_equal, raw, shown))


def _keys_read(space: spaces.Space[Any], batch: Batch) -> list[str]:
    """The parts of our observation that the model reads, in its order. A wrapper may drop or join them."""
    ours = observation_space(batch)
    if isinstance(space, spaces.Dict) and all(part == ours.get(key) for key, part in space.items()):
        return list(space.spaces)
    if space == spaces.flatten_space(ours):
        return list(ours.spaces)
    if space == ours["observation"]:
        return ["observation"]
    raise InputError(f"the model's observations are not those of {batch.scenario.name}")


def _copy_plain(model: MaskablePPO, batch: Batch, keys: list[str]) -> FlatPolicy:
    theirs, names = model.policy, input_names(batch)
    activation: Any = theirs.activation_fn.__name__
    if activation not in get_args(Activation):
        raise InputError(f"the activation {activation} is not one of {', '.join(get_args(Activation))}")
    layers = [layer for layer in theirs.mlp_extractor.policy_net if isinstance(layer, nn.Linear)]
    shape = FlatShape(
        scenario=batch.scenario.name,
        inputs=[name for key in keys for name in names[key]],
        hidden=[layer.out_features for layer in layers],
        activation=activation,
        heads=batch.heads.tolist(),
    )
    with torch.random.fork_rng(devices=[]):  # the weights drawn here are replaced; the user's draws go on
        policy = FlatPolicy(shape)
    try:
        policy.layers.load_state_dict(nn.ModuleList([*layers, theirs.action_net]).state_dict())
    except RuntimeError:
        raise _not_plain() from None
    return policy


@torch.no_grad()
def _check_copy(model: MaskablePPO, policy: FlatPolicy, batch: Batch, keys: list[str]) -> None:
    """A custom feature extractor or subclass can have the usual shapes and still compute something else."""
    batch.reset()
    for _ in range(_TRIAL_STEPS):
        batch.step(batch.sample_actions())
    observation, mask = (torch.from_numpy(batch.by_row(array)) for array in batch.seen[:2])
    parts = {key: {"observation": observation, "action_mask": mask}[key].to(model.device) for key in keys}
    shown = parts if isinstance(model.observation_space, spaces.Dict) else torch.cat([*parts.values()], 1)
    theirs: Any = model.policy.get_distribution(shown)
    heads = theirs.distributions if len(batch.heads) > 1 else [theirs.distribution]
    ours = policy.logits(policy.encoder(batch)(observation, mask)[0]).split(policy.shape.heads, 1)
    for head, logits in zip(heads, ours, strict=True):
        if not torch.allclose(head.logits.cpu(), logits.log_softmax(1), rtol=1e-4, atol=1e-4):
            raise _not_plain()


def _not_plain() -> InputError:
    return InputError(
        "only MultiInputPolicy, MlpPolicy and StarseatPolicy can be exported, with no custom feature "
        "extractor; seat any other model as a py: agent"
    )

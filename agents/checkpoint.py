"""Checkpoints: one safetensors file with a JSON description in its header. Loading one runs no code."""

import json
from pathlib import Path
from typing import Annotated, Literal

import torch
from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from ..engine.games import GAMES, game_module
from ..engine.inputs import InputError, Json, OpenModel, between, blame, format_version, unknown, validate
from ..engine.outputs import write_atomically
from .flat import FlatPolicy, FlatShape
from .network import Critic, NamedLinear, Policy, new_critic, new_policy

FORMAT_VERSION = 3  # 2 added `flat`; 3 added `depth` and critics
POLICY_FILE, CRITIC_FILE = "policy.safetensors", "critic.safetensors"
MAX_WIDTH, MAX_DEPTH = 1024, 8
_HEADER_KEY = "starseat"
_MISFIT = "has weights that do not fit the network that it describes"


class Description(OpenModel):
    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = FORMAT_VERSION
    kind: Literal["policy", "critic", "run"] = "policy"
    game: str
    encoding_version: int
    width: Annotated[int, between(8, MAX_WIDTH)] = 64
    depth: Annotated[int, between(0, MAX_DEPTH)] = 0
    features: dict[str, list[str]]  # for each layer that reads features, their names in order
    flat: FlatShape | None = None  # a plain network, in place of the game's own of that width
    training: Json = Field(default_factory=dict)


def describe(game: str, sized: Policy | Critic, network: nn.Module, training: Json) -> Description:
    """Of a network that is, or holds, the `sized` one."""
    layers = {
        name: layer.features for name, layer in network.named_modules() if isinstance(layer, NamedLinear)
    }
    return Description(
        game=game,
        encoding_version=_encoding(game),
        width=sized.width,
        depth=sized.depth,
        features=layers,
        training=training,
    )


def save_policy(path: Path, game: str, policy: Policy, training: Json) -> None:
    if isinstance(policy, FlatPolicy):
        description = Description(
            game=game, encoding_version=_encoding(game), features={}, flat=policy.shape, training=training
        )
    else:
        description = describe(game, policy, policy, training)
    write_checkpoint(path, description, policy.state_dict())


def load_policy(path: Path, allow_flat: bool = False) -> tuple[Policy, Description]:
    """From a checkpoint, or from the folder of a run. The trainers take only the game's own network."""
    path = path / POLICY_FILE if path.is_dir() else path
    description, tensors = read_checkpoint(path)
    with blame(path):
        if description.kind != "policy":
            held = "a trainer's state" if description.kind == "run" else "a critic"
            raise InputError(f"holds {held}; the agent is its folder, or {POLICY_FILE} beside it")
        if description.flat and not allow_flat:
            raise InputError("holds a plain network, which can play but cannot be trained further here")
        with torch.random.fork_rng(devices=[]):  # the weights drawn here are replaced; the user's draws go on
            policy = _blank_policy(description, tensors)
        load_weights(policy, align_features(policy, description, tensors))
    return policy.eval(), description


def save_critic(path: Path, game: str, critic: Critic) -> None:
    description = describe(game, critic, critic, {}).model_copy(update={"kind": "critic"})
    write_checkpoint(path, description, critic.state_dict())


def load_critic(path: Path, policy: Description) -> Critic | None:
    """The critic that lies beside a policy, or in its run's folder, if there is one that goes with it."""
    if not (path := (path if path.is_dir() else path.parent) / CRITIC_FILE).exists():
        return None
    description, tensors = read_checkpoint(path)
    if (description.game, description.width) != (policy.game, policy.width):
        return None
    with blame(path), torch.random.fork_rng(devices=[]):
        critic = new_critic(description.game, description.width, description.depth)
        load_weights(critic, align_features(critic, description, tensors))
    return critic.eval()


def write_checkpoint(path: Path, description: Description, tensors: dict[str, Tensor]) -> None:
    """Whenever the process dies, `path` holds the old checkpoint or the new one."""
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(tensors, {_HEADER_KEY: description.model_dump_json()}))


def read_checkpoint(path: Path) -> tuple[Description, dict[str, Tensor]]:
    with blame(path):
        try:
            with safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {})[_HEADER_KEY])
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except FileNotFoundError:
            raise InputError("does not exist") from None
        except (SafetensorError, OSError, KeyError, ValueError, RecursionError):
            hint = "; `starseat export` converts a Stable-Baselines3 model" if path.suffix == ".zip" else ""
            raise InputError(f"is not a Starseat checkpoint, or is damaged{hint}") from None
        description = validate(Description, header)
        if description.game not in GAMES:
            raise InputError(unknown("game", description.game, GAMES))
        if description.encoding_version != (current := _encoding(description.game)):
            raise InputError(
                f"has encoding version {description.encoding_version}; this Starseat has {current}"
            )
        return description, tensors


def align_features(
    network: nn.Module, description: Description, tensors: dict[str, Tensor]
) -> dict[str, Tensor]:
    """Put the columns of stored weights in the order of today's features. A new feature gets zeros."""
    aligned = dict(tensors)
    for name, layer in network.named_modules():
        stored, weight = description.features.get(name), tensors.get(f"{name}.weight")
        if (
            isinstance(layer, NamedLinear)
            and stored
            and weight is not None
            and weight.shape[1:] == (len(stored),)
        ):
            if lost := set(stored) - set(layer.features):
                raise InputError(f"uses the feature {min(lost)!r}, which this Starseat lacks; upgrade it")
            columns = [
                stored.index(feature) if feature in stored else len(stored) for feature in layer.features
            ]
            aligned[f"{name}.weight"] = nn.functional.pad(weight, (0, 1))[:, columns]
    return aligned


def load_weights(network: nn.Module, tensors: dict[str, Tensor]) -> None:
    try:
        network.load_state_dict(tensors)
    except RuntimeError:
        raise InputError(_MISFIT) from None
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise InputError("has weights that are not finite numbers")


def _blank_policy(description: Description, tensors: dict[str, Tensor]) -> Policy:
    if not description.flat:
        return new_policy(description.game, description.width, description.depth)
    # Checked first, so that a header cannot ask for more memory than its file takes.
    needed = sum((inputs + 1) * outputs for inputs, outputs in description.flat.layers)
    if needed != sum(tensor.numel() for tensor in tensors.values()):
        raise InputError(_MISFIT)
    return FlatPolicy(description.flat)


def _encoding(game: str) -> int:
    return game_module("envs", game, "batch").BATCH.encoding_version

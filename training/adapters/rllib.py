"""RLlib: every seat of one game, and a PPO module that obeys the masks."""

# pyright: reportMissingImports=false

from pathlib import Path
from typing import Any

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchCategorical, TorchMultiCategorical
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.multi_agent_env import MultiAgentEnv
from torch import Tensor

from ...agents.network import mask_logits
from ...engine.games import load_scenario
from ...engine.inputs import Json
from ...envs.parallel import ParallelEnv
from ..perceptron import perceptron

POLICY = "shared"


class TableEnv(MultiAgentEnv):
    """A seat gets an observation only when it is to act or has ended, but a reward whenever it earns one."""

    def __init__(self, config: Json) -> None:
        """`config` holds a `scenario`, such as `isis/duel`, and any options of the PettingZoo faces."""
        super().__init__()
        scenario = load_scenario(config["scenario"])
        self.table = table = ParallelEnv(scenario.game, **{**config, "scenario": scenario})
        self.possible_agents, self.agents = table.possible_agents, list(table.possible_agents)
        self.observation_spaces, self.action_spaces = table.observation_spaces, table.action_spaces
        self._asked: set[str] = set()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        observations, infos = self.table.reset(seed, options)
        self.agents, self._asked = list(self.table.agents), set()
        return self._due(observations), self._due(infos)

    def step(self, action_dict: Json) -> tuple[Json, Json, Json, Json, Json]:
        self.agents = list(self.table.agents)  # RLlib wants a seat listed in its last step
        self._asked.update(action_dict)
        observations, rewards, terminations, truncations, infos = self.table.step(action_dict)
        over, cut = not self.table.agents, any(truncations.values())
        terminations, truncations = self._due(terminations), self._due(truncations)
        terminations["__all__"], truncations["__all__"] = over and not cut, cut
        return self._due(observations), rewards, terminations, truncations, self._due(infos)

    def _due(self, by_agent: Json) -> Json:
        """RLlib cannot end the episode of a seat that was never asked to act."""
        seen, playing = self.table.batch.seen, self.table.agents
        acting = {self.possible_agents[seat] for seat in seen.seat[0][seen.acting[0]]}
        return {
            agent: value
            for agent, value in by_agent.items()
            if agent in (acting if agent in playing else self._asked)
        }


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Two perceptrons of `model_config["width"]`. Replace `actor` and `critic` in a subclass's `setup`."""

    def setup(self) -> None:
        width = (self.model_config or {}).get("width", 64)
        features, choices = (self.observation_space[key].shape[0] for key in ("observation", "action_mask"))
        self.actor, self.critic = perceptron(features, width, choices), perceptron(features, width, 1)
        heads = getattr(self.action_space, "nvec", None)
        self.action_dist_cls = (
            TorchCategorical
            if heads is None
            else TorchMultiCategorical.get_partial_dist_cls(input_lens=heads.tolist())
        )

    def _forward(self, batch: Json, **kwargs: Any) -> Json:
        seen = batch[Columns.OBS]
        logits = self.actor(seen["observation"]) + mask_logits(seen["action_mask"])
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: Json, embeddings: Any = None) -> Tensor:
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def ppo_config(scenario: str | Path | Json, **options: Any) -> Any:
    """PPO by self-play, with one policy in every seat and no remote workers. Change it as any PPOConfig."""
    return (
        PPOConfig()
        .environment(TableEnv, env_config={"scenario": scenario, **options})
        .env_runners(num_env_runners=0)
        .multi_agent(policies={POLICY}, policy_mapping_fn=lambda *arguments, **keywords: POLICY)
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule, model_config={"width": 64}))
    )

"""Self-play PPO with TorchRL. Needs `starseat[torchrl]`. Arguments: SCENARIO ITERATIONS."""

import sys

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.modules import MLP
from torchrl.objectives import ClipPPOLoss

from starseat.training.adapters.torchrl import MASK, OBSERVATION, make_actor, make_env

scenario, iterations = sys.argv[1:] or ["isis/four", "20"]
env = make_env(scenario)
features, choices = (env.observation_spec[key].shape[-1] for key in (OBSERVATION, MASK))
actor = make_actor(env, MLP(features, choices, num_cells=[64, 64]))
critic = TensorDictModule(MLP(features, 1, num_cells=[64, 64]), [OBSERVATION], [("player", "state_value")])
ppo = ClipPPOLoss(actor, critic, normalize_advantage=False)
own = {"done": ("player", "done"), "terminated": ("player", "terminated"), "value": critic.out_keys[0]}
ppo.set_keys(reward=env.reward_key, action=env.action_key, **own)
optimiser = torch.optim.Adam(ppo.parameters(), 3e-4)
frames = {"frames_per_batch": 128, "total_frames": 128 * int(iterations)}
for rollout in Collector(env, actor, auto_register_policy_transforms=False, **frames):
    losses = ppo(rollout)
    loss = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    print("loss", loss.item())

"""Self-play with Stable-Baselines3, and a checkpoint that sits in any seat. Arguments: SCENARIO SAMPLES."""

import sys

from starseat.agents import make_agent
from starseat.arena import play_match
from starseat.training.sb3 import SeatVecEnv, SelfPlay, export, make_model

scenario, samples = sys.argv[1:] or ["isis/skirmish", "300000"]
model = make_model(SeatVecEnv(scenario, num_envs=256), seed=0, tensorboard_log="runs/sb3")
model.learn(int(samples), callback=SelfPlay(opponents=["random", "scripted"]))
export(model, scenario, "runs/sb3/policy.safetensors")
result = play_match(scenario, make_agent("runs/sb3"), make_agent("random"), games=200)
print(f"Wins {result.win_share:.0%} against random. For the learning curve: tensorboard --logdir runs/sb3")

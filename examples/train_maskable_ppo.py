"""An unmodified MaskablePPO on the Gymnasium environment. Argument: SAMPLES."""

import sys

import gymnasium
from sb3_contrib import MaskablePPO

from starseat.training.sb3 import export  # also registers the ids, as `import starseat.envs` does

env = gymnasium.make("starseat/JaeHadar-v0", scenario="skirmish", opponents="random")
model = MaskablePPO("MultiInputPolicy", env, n_steps=256, verbose=1)
model.learn(int(sys.argv[1]) if sys.argv[1:] else 50_000)
export(model, "jaehadar/skirmish", "runs/plain.safetensors")
print("Try it: starseat match jaehadar/skirmish runs/plain.safetensors random")

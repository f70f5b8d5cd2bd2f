"""Self-play PPO with RLlib, in one process. Needs `starseat[rllib]`. Arguments: SCENARIO ITERATIONS."""

import sys

from starseat.training.adapters.rllib import ppo_config

scenario, iterations = sys.argv[1:] or ["isis/four", "20"]
config = ppo_config(scenario).training(train_batch_size_per_learner=512, num_epochs=1, lr=3e-4)
algorithm = config.build_algo()
for _ in range(int(iterations)):
    result = algorithm.train()
    print(result["num_env_steps_sampled_lifetime"], "steps, loss", result["learners"]["shared"]["total_loss"])
algorithm.stop()

"""Our Stable-Baselines3 route against stock MaskablePPO on a DummyVecEnv, on one core.

Both have the same scenario, opponent, rollout size, minibatch size and epochs, and take turns, so that
whatever else the machine does slows both. A sample is one decision, collected and trained on.
"""

import statistics
import time
from functools import partial
from typing import Annotated, Any

import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from starseat.arena.gym_env import SeatEnv
from starseat.engine.games import load_scenario
from starseat.training.sb3 import SeatVecEnv, make_model


def samples_per_second(model: MaskablePPO) -> float:
    """Of one rollout and the learning from it, in processor time."""
    samples, start = model.n_steps * model.n_envs, time.process_time()
    model.learn(samples, reset_num_timesteps=False)
    return samples / (time.process_time() - start)


def main(
    scenarios: Annotated[list[str] | None, typer.Argument(help="[default: each game's duel]")] = None,
    games: Annotated[int, typer.Option(help="Played at once by our route.")] = 256,
    stock_games: Annotated[int | None, typer.Option(help="And by stock. [default: as many]")] = None,
    rollout: int = 4096,
    minibatch: int = 256,
    epochs: int = 1,
    repeats: int = 3,
) -> None:
    torch.set_num_threads(1)
    shared: dict[str, Any] = {"batch_size": minibatch, "n_epochs": epochs, "seed": 0, "device": "cpu"}
    for name in scenarios or ["isis/duel", "jaehadar/duel"]:
        scenario = load_scenario(name)
        copies = DummyVecEnv([partial(SeatEnv, scenario.game, scenario=scenario)] * (stock_games or games))
        models = (
            make_model(SeatVecEnv(scenario, games), n_steps=rollout // games, **shared),
            MaskablePPO("MultiInputPolicy", copies, n_steps=rollout // copies.num_envs, **shared),
        )
        _warm_up, *rounds = ([samples_per_second(model) for model in models] for _ in range(repeats + 1))
        ours, stock = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name}: ours {ours:,.0f} samples/s, stock {stock:,.0f}, ratio {ours / stock:.1f}", flush=True)


if __name__ == "__main__":
    typer.run(main)

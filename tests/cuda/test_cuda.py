import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from starseat.engine import GAMES, InputError
from starseat.envs import make_batch

STEPS = {"isis": 32, "jaehadar": 150}
has_gpu = torch.cuda.is_available()


def compare(game, games, names, **environment):
    command = [sys.executable, Path(__file__).with_name("same_games.py"), str(games), str(STEPS[game])]
    scenarios = [f"{game}/{name}" for name in names]
    subprocess.run([*command, *scenarios], env=os.environ | environment, check=True)


@pytest.mark.parametrize("game", GAMES)
def test_the_simulator_plays_the_cpu_s_games(game):
    compare(game, 3, ["skirmish"], NUMBA_ENABLE_CUDASIM="1")


@pytest.mark.skipif(not has_gpu, reason="needs a GPU")
@pytest.mark.parametrize("game", GAMES)
def test_a_gpu_plays_the_cpu_s_games(game):
    compare(game, 512, ["duel", "random", "varied-3-1"], NUMBA_BOUNDSCHECK="0")


@pytest.mark.skipif(has_gpu, reason="needs no GPU")
def test_asking_for_a_gpu_where_there_is_none_is_a_clear_error():
    with pytest.raises(InputError, match="'cuda' cannot be used, as torch"):
        make_batch("isis/duel", device="cuda")


def test_an_unknown_device_is_refused():
    with pytest.raises(InputError, match="must be 'cpu', 'cuda' or 'cuda:N'"):
        make_batch("isis/duel", device="tpu")

"""These tests need the optional extras; `make test-adapters` runs them."""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from starseat.envs.batch import Batch

# Read when Ray is imported: it starts no processes unasked, and takes the loopback address for its own.
os.environ |= {
    "RAY_ENABLE_AUTO_CONNECT": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
}


@pytest.fixture
def steps(monkeypatch):
    """For each step of any batch: the masked choices made, and the seats put out of a game that goes on."""
    found, step = SimpleNamespace(masked=[], eliminated=[]), Batch.step

    def watched(*arguments, **options):
        seen = step(*arguments, **options)
        found.masked.append(seen.masked_choices.sum())
        found.eliminated.append(seen.done[~seen.over].sum())
        return seen

    monkeypatch.setattr(Batch, "step", watched)
    return found


@pytest.fixture
def run_example(monkeypatch, capsys):
    """Returns the example's variables, and the loss that it printed after each iteration."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        variables = runpy.run_path(str(Path(__file__).parents[2] / "examples" / name))
        lines = capsys.readouterr().out.splitlines()
        return variables, [float(line.split()[-1]) for line in lines if "loss" in line]

    return run

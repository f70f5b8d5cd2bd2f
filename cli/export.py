"""`starseat export`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .common import ScenarioArgument


def export(
    scenario: ScenarioArgument,
    model: Annotated[Path, typer.Argument(metavar="MODEL.zip", help="Saved by MaskablePPO.")],
    out: Annotated[Path | None, typer.Option(help="[default: MODEL.safetensors]")] = None,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Unpickle the model, which can run any code in it.")
    ] = False,
) -> None:
    """Turn a Stable-Baselines3 model into a checkpoint, which is an agent and is safe to share."""
    from ..engine.games import load_scenario
    from ..engine.inputs import InputError, blame
    from ..training import sb3

    trained_on, loaded = load_scenario(scenario), sb3.load_model(model, allow_code)
    out = out or model.with_suffix(".safetensors")
    if out.exists() and out.samefile(model):
        raise InputError(f"{out}: is the model itself; choose another file with --out")
    with blame(model):
        sb3.export(loaded, trained_on, out)
    print(f"Try it: starseat match {shlex.quote(scenario)} {shlex.quote(str(out))} scripted")

"""`starseat adjudicate`"""

import json
from pathlib import Path
from typing import Annotated

import typer


def adjudicate(case: Annotated[Path, typer.Argument(help="A JSON file with a position and orders.")]) -> None:
    """Play one month or turn, and print the result as JSON."""
    from ..engine import games, inputs

    content = inputs.read_file(case)
    with inputs.blame(case):
        print(json.dumps(games.adjudicate(content)))

"""`starseat replay`"""

from pathlib import Path
from typing import Annotated

import typer


def replay(
    file: Annotated[Path, typer.Argument(help="A replay, or a viewer that Starseat wrote.")],
    out: Annotated[
        Path | None,
        typer.Option(help="Write it as a viewer (.html), a picture (.png), JSON (.json) or a replay."),
    ] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Play every turn again, and compare.")] = False,
    turn: Annotated[
        int | None, typer.Option(help="Of a picture; 0 is the opening. [default: the last]")
    ] = None,
    seat: Annotated[str | None, typer.Option(help="Show in a picture only what this seat knew.")] = None,
) -> None:
    """Describe, convert or verify a recorded game."""
    from ..arena.replay import Replay
    from ..display.style import counted
    from ..engine.inputs import InputError, blame

    as_picture = out is not None and out.suffix.lower() == ".png"
    if not as_picture and (turn, seat) != (None, None):
        raise InputError("--turn and --seat are for a picture: add --out FILE.png")
    loaded = Replay.load(file)
    ranks, turns = loaded.history.ranks, counted(len(loaded.history.turns), "turn")
    print(
        f"{loaded.scenario}: {turns}{'' if ranks else ', unfinished'}, {counted(len(loaded.faults), 'fault')}"
    )
    for name, agent in zip(loaded.seat_names, loaded.agents, strict=True):
        print(f"  {name} ({agent}){f': rank {ranks[name]}' if ranks else ''}")
    if verify:
        with blame(file):
            loaded.verify()
        print("Verified: the rules give every turn.")
    if out is not None:
        if as_picture:
            loaded.save_picture(out, turn, seat)
        else:
            loaded.save(out)
        print(f"Wrote {out}")

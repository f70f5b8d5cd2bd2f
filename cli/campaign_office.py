"""`starseat campaign`: changing seats, correcting, checking and exporting."""

import json
import secrets
from copy import deepcopy
from pathlib import Path
from typing import Annotated

import typer

from .campaign import DateOption, FileArgument, FormatOption, SeatArgument, TableOption, ToPlayOption, app
from .common import AGENT_HELP, ScenarioArgument

campaign_app = app


@app.command()
def seat(
    file: FileArgument,
    seat: SeatArgument,
    player: Annotated[str, typer.Argument(help=f"human, {AGENT_HELP}")],
    keep_orders: Annotated[
        bool, typer.Option("--keep-orders", help="Play the orders already sent for this turn.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(help="Where a human's catch-up pack goes. [default: FILE-reports, beside FILE]"),
    ] = None,
    format_name: FormatOption = "text",
) -> None:
    """Give a seat to a human or to a bot."""
    from ..campaign.campaign import open_campaign
    from ..campaign.formats import format_named
    from ..campaign.post import write_catch_up

    form = format_named(format_name)
    with open_campaign(file, "write") as campaign:
        seat = campaign.seat_names.find(seat)
        told = campaign.hand_over(seat, player, keep_orders)
        if campaign.player(seat).is_human:
            folder = write_catch_up(campaign, out or file.with_name(f"{file.stem}-reports"), form, seat)
            told.append(f"Send the new player the catch-up pack in {folder}")
    print(*told, sep="\n")


@app.command()
def undo(
    file: FileArgument,
    turn: Annotated[int | None, typer.Option(help="Refuse unless this turn is the one to take back.")] = None,
) -> None:
    """Take back the last resolve or edit."""
    from ..campaign import turns
    from ..campaign.campaign import open_campaign

    with open_campaign(file, "write") as campaign:
        told = turns.undo(campaign, turn)
    print(*told, sep="\n")


@app.command()
def edit(
    file: FileArgument,
    reason: Annotated[str, typer.Option(help="Why; it is logged.")],
    piece: Annotated[
        str | None, typer.Argument(help="A system, an empire or `EMPIRE fleet N`; a province or a faction.")
    ] = None,
    values: Annotated[
        list[str] | None, typer.Argument(help="Such as hp=20, owner=Xi or divisions=4.")
    ] = None,
    table: TableOption = None,
    position: Annotated[
        Path | None, typer.Option(help="A whole position, as `export --position` writes.")
    ] = None,
) -> None:
    """Correct the position. The edit is checked and logged."""
    from ..campaign import oversight
    from ..campaign.campaign import open_campaign
    from ..campaign.desk import Books
    from ..engine.inputs import InputError, read_file, refuse_repeats

    pairs = [(name, value) for name, _, value in (text.partition("=") for text in values or [])]
    if sum(map(bool, (piece, table, position))) != 1 or (
        piece and not (pairs and all(value for _, value in pairs))
    ):
        raise InputError(
            "give a piece and its new values, such as `Ash divisions=4`, or --table, or --position"
        )
    refuse_repeats("value", [name for name, _ in pairs])
    with open_campaign(file, "write") as campaign:
        if position:
            edited = read_file(position)
        elif table:
            edited = campaign.desk.from_books(deepcopy(campaign.now.position), Books(table))
        else:
            edited = campaign.desk.amended(campaign.now, piece or "", dict(pairs))
        changes = oversight.edit(campaign, edited, reason, position or "the edit")
        written = [seat for seat in campaign.seats if campaign.whole_set(seat) is not None]
    print("Edited:", *changes, sep="\n  ")
    if written:
        print(f"The orders of {', '.join(written)} were written before this edit, and still count.")


@app.command()
def verify(
    file: FileArgument,
    published: Annotated[
        str | None, typer.Option("--hash", help="The hash that was published at the start.")
    ] = None,
) -> None:
    """Play the whole campaign again, and list its edits, undos and entered dice."""
    from ..campaign import oversight
    from ..campaign.campaign import open_campaign
    from ..engine.inputs import blame

    with open_campaign(file) as campaign, blame(file):
        print(*oversight.verify(campaign, published), sep="\n")


@app.command()
def export(
    file: FileArgument,
    target: Annotated[
        Path | None, typer.Argument(help="A viewer (.html) or a replay. [default: FILE-replay.html]")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The same as TARGET.")] = None,
    position: Annotated[bool, typer.Option("--position", help="Write only the position, as JSON.")] = False,
) -> None:
    """Write the campaign as a replay. It shows every seat's secrets."""
    from ..campaign.campaign import open_campaign
    from ..campaign.oversight import as_replay
    from ..engine.inputs import InputError
    from ..engine.outputs import write_atomically

    target = target or out or file.with_name(file.stem + ("-position.json" if position else "-replay.html"))
    with open_campaign(file) as campaign:
        if target.exists() and target.samefile(file):
            raise InputError(f"{target}: is the campaign itself; choose another name")
        if position:
            write_atomically(target, json.dumps(campaign.now.position, indent=1, ensure_ascii=False).encode())
        else:
            as_replay(campaign).save(target)
        print(
            f"Wrote {target}"
            + ("" if campaign.now.ranks else ". It shows every secret of a game that is not over.")
        )


@app.command()
def advise(
    scenario: ScenarioArgument,
    seat: SeatArgument,
    bot: Annotated[str, typer.Argument(help=AGENT_HELP)] = "scripted",
    table: TableOption = None,
    date: DateOption = None,
    to_play: ToPlayOption = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The bot's luck. [default: new each time]")] = None,
) -> None:
    """Print one seat's orders from a bot, for a game whose books you keep yourself."""
    from ..campaign import turns
    from ..campaign.desk import Books

    luck = secrets.randbits(63) if seed is None else seed
    print(turns.advise(scenario, Books(table or (), date, to_play), seat, bot, luck))

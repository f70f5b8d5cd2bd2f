"""`starseat campaign`: the commands of every turn. `campaign_office.py` has the rarer ones."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import AGENT_HELP, JsonOption, ScenarioArgument

if TYPE_CHECKING:
    from ..campaign.campaign import Campaign
    from ..campaign.document import Document

app = typer.Typer(
    help="Run a forum campaign, with bots in the empty seats.", no_args_is_help=True, rich_markup_mode=None
)

FileArgument = Annotated[Path, typer.Argument(help="The campaign's file.")]
SeatArgument = Annotated[str, typer.Argument(help="A seat's name, or enough of it.")]
FormatOption = Annotated[str, typer.Option("--format", help="text, bbcode, discord or html.")]
TableOption = Annotated[
    list[Path] | None,
    typer.Option("--table", help="CSV or tab-separated tables of the game as it stands. May be repeated."),
]
DateOption = Annotated[
    int | None, typer.Option("--month", "--round", min=1, help="The one about to be played.")
]
ToPlayOption = Annotated[str | None, typer.Option(help="In Jae'Hadar, the faction whose turn it is.")]


def show(document: "Document", format_name: str = "text") -> None:
    from ..campaign.formats import format_named

    print(*format_named(format_name).render(document, None), sep="\n")


def status_document(campaign: "Campaign") -> "Document":
    from ..campaign.document import Document, Table
    from ..display.style import counted

    now, rows = campaign.now, []
    for entry in campaign.status()["seats"]:
        state = f"rank {now.ranks[entry['seat']]}" if now.ranks else entry["orders"]
        if entry["errors"]:
            state += f" (the latest message has {counted(entry['errors'], 'error')})"
        rows.append((entry["seat"], entry["player"], state))
    when = "the game is over" if now.ranks else campaign.address(now, "")
    table = Table(["Seat", "Player", "Result" if now.ranks else "Orders"], rows)
    return Document(f"{campaign.charter.scenario}: {when}", [table])


@app.command()
def new(
    file: FileArgument,
    scenario: ScenarioArgument,
    players: Annotated[
        list[str], typer.Argument(help=f"One for each seat, or one for all: human, {AGENT_HELP}")
    ],
    table: TableOption = None,
    date: DateOption = None,
    to_play: ToPlayOption = None,
) -> None:
    """Start a campaign, or bring in a game that is under way."""
    from ..campaign.campaign import new_campaign, open_campaign
    from ..campaign.desk import Books

    new_campaign(file, scenario, players, Books(table or (), date, to_play))
    with open_campaign(file) as campaign:
        show(status_document(campaign))
        print(f"Publish the hash of the secret seed now: {campaign.charter.fingerprint}")
    print(f"Keep {file} to yourself. `starseat campaign reports` writes the opening reports.")


@app.command()
def submit(
    file: FileArgument,
    seat: SeatArgument,
    orders: Annotated[
        Path, typer.Argument(help="The player's message as a text file; - reads it from input.")
    ],
    format_name: FormatOption = "text",
) -> None:
    """Enter a player's orders, and print a receipt to send back. The exit status is 2 if they have errors."""
    from ..campaign.campaign import open_campaign
    from ..campaign.formats import format_named
    from ..campaign.words import MAX_TEXT_BYTES, decode, read_text

    format_named(format_name)
    text = decode(sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)) if str(orders) == "-" else read_text(orders)
    with open_campaign(file, "write") as campaign:
        receipt = campaign.submit(campaign.seat_names.find(seat), text, orders)
    show(receipt.document(), format_name)
    raise typer.Exit(2 if receipt.errors else 0)


@app.command()
def status(file: FileArgument, as_json: JsonOption = False) -> None:
    """Show whose orders are in, missing or in error. It shows no orders."""
    from ..campaign.campaign import open_campaign

    with open_campaign(file) as campaign:
        if as_json:
            print(json.dumps(campaign.status()))
        else:
            show(status_document(campaign))


@app.command()
def resolve(
    file: FileArgument,
    turn: Annotated[int, typer.Option(help="The turn to resolve. Any other than the next is refused.")],
    missing: Annotated[
        list[str] | None,
        typer.Option(
            help="For a human without orders: wait, hold, bot, or an agent to stand in. "
            "SEAT=CHOICE is for one seat. May be repeated. [default: wait]"
        ),
    ] = None,
    to_human: Annotated[
        bool, typer.Option("--to-human", help="Then play the bots' turns, up to the next human's.")
    ] = False,
    dice: Annotated[
        Path | None,
        typer.Option(help="This turn's rolls, made elsewhere: the attacker's and the defender's sums."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print your own report, and change nothing.")
    ] = False,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Run the campaign's py: and cmd: bots.")
    ] = False,
) -> None:
    """Play the next turn."""
    from ..agents import names_code
    from ..campaign import turns
    from ..campaign.campaign import open_campaign
    from ..campaign.reports import Edition

    ruling = turns.Ruling(rolls=turns.read_rolls(dice) if dice else None, allow_code=allow_code)
    with open_campaign(file, "rehearse" if dry_run else "write") as campaign:
        for choice in missing or []:
            if "=" in choice and not names_code(choice):
                seat, _, choice = choice.partition("=")
                ruling.missing_by_seat[campaign.seat_names.find(seat)] = choice
            else:
                ruling.missing = choice
        steps = turns.resolve(campaign, turn, ruling, to_human)
        outcome = Edition(campaign).document(None) if dry_run else status_document(campaign)
    for step in steps:
        authors = ", ".join(f"{seat} ({author})" for seat, author in step.authors.items())
        print(f"{'Tried' if dry_run else 'Resolved'} turn {step.turn - 1}: {authors}")
        for seat, cause in step.faults.items():
            print(f"Fault: the bot of {seat} {cause}", file=sys.stderr)
        if step.rolls is not None and (unused := len(step.rolls) - len(step.record["dice"])):
            print(f"The last {unused} of the {len(step.rolls)} rolls were not needed.")
    print()
    show(outcome)
    if dry_run:
        print("That was a dry run: nothing was changed.")


@app.command()
def reports(
    file: FileArgument,
    out: Annotated[Path, typer.Option(help="Gets a folder for the public, for each seat, and for you.")],
    format_name: FormatOption = "text",
    turn: Annotated[
        int | None, typer.Option(min=0, help="Report on an earlier turn. [default: the last]")
    ] = None,
    since: Annotated[
        int | None,
        typer.Option(min=0, help="Tell every turn from this one. [default: the last resolve's first]"),
    ] = None,
) -> None:
    """Write the public post, each seat's private report and your own, each with its map."""
    from ..campaign.campaign import open_campaign
    from ..campaign.formats import format_named
    from ..campaign.post import write_reports
    from ..campaign.reports import Edition

    with open_campaign(file) as campaign:
        for folder in write_reports(campaign, out, format_named(format_name), Edition(campaign, turn, since)):
            print(f"Wrote {folder}")
